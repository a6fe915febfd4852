// Other headers ask for single names, through the macros that start with __need_.
#if defined __need_size_t || defined __need_NULL || defined __need_wchar_t || defined __need_ptrdiff_t || \
    defined __need_wint_t
#ifdef __need_size_t
typedef __SIZE_TYPE__ size_t;
#undef __need_size_t
#endif
#ifdef __need_ptrdiff_t
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#undef __need_ptrdiff_t
#endif
#ifdef __need_wchar_t
typedef __WCHAR_TYPE__ wchar_t;
#undef __need_wchar_t
#endif
#ifdef __need_wint_t
typedef __WINT_TYPE__ wint_t;
#undef __need_wint_t
#endif
#ifdef __need_NULL
#ifdef __cplusplus
#define NULL nullptr
#else
#define NULL ((void *)0)
#endif
#undef __need_NULL
#endif

#elif !defined __STDDEF_H
#define __STDDEF_H
#define __need_size_t
#define __need_ptrdiff_t
#define __need_wchar_t
#define __need_NULL
#include "stddef.h"
typedef struct { long long __integer; long double __floating; } max_align_t;
#define offsetof(type, member) __builtin_offsetof(type, member)
#endif
