// The C library's own headers ask for the type alone, under a name that is not the user's.
typedef __builtin_va_list __gnuc_va_list;
#define __GNUC_VA_LIST 1

#ifndef __need___va_list
typedef __builtin_va_list va_list;
#define va_start(list, ...) __builtin_va_start(list __VA_OPT__(,) __VA_ARGS__)
#define va_arg(list, type) __builtin_va_arg(list, type)
#define va_end(list) __builtin_va_end(list)
#define va_copy(to, from) __builtin_va_copy(to, from)
#define __va_copy(to, from) __builtin_va_copy(to, from)
#endif
#undef __need___va_list
