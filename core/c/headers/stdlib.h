#pragma once
#define __need_size_t
#define __need_wchar_t
#define __need_NULL
#include <stddef.h>
#include <sys/types.h>

typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t;
typedef struct { long long quot, rem; } lldiv_t;

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

// CUDA's functions are in passlens.cuh.
#ifndef __CUDACC__
#include <alloca.h>

#define MB_CUR_MAX (__ctype_get_mb_cur_max())
size_t __ctype_get_mb_cur_max(void);

void *malloc(size_t) __attribute__((__malloc__));
void *calloc(size_t, size_t) __attribute__((__malloc__));
void *aligned_alloc(size_t, size_t) __attribute__((__malloc__));
void *realloc(void *, size_t), *reallocarray(void *, size_t, size_t), free(void *);
int posix_memalign(void **, size_t, size_t);

void abort(void) __attribute__((__noreturn__));
void exit(int) __attribute__((__noreturn__));
void _Exit(int) __attribute__((__noreturn__));
void quick_exit(int) __attribute__((__noreturn__));
int atexit(void (*)(void)), at_quick_exit(void (*)(void)), system(const char *);
char *getenv(const char *);

int atoi(const char *), abs(int);
long atol(const char *), strtol(const char *, char **, int), labs(long);
long long atoll(const char *), strtoll(const char *, char **, int), llabs(long long);
unsigned long strtoul(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
float strtof(const char *, char **);
double atof(const char *), strtod(const char *, char **);
long double strtold(const char *, char **);
div_t div(int, int);
ldiv_t ldiv(long, long);
lldiv_t lldiv(long long, long long);

int rand(void), rand_r(unsigned *);
long random(void), lrand48(void), mrand48(void);
double drand48(void);
void srand(unsigned), srandom(unsigned), srand48(long);

void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
#ifdef _GNU_SOURCE
void qsort_r(void *, size_t, size_t, int (*)(const void *, const void *, void *), void *);
#endif
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));

int mblen(const char *, size_t), mbtowc(wchar_t *, const char *, size_t), wctomb(char *, wchar_t);
size_t mbstowcs(wchar_t *, const char *, size_t), wcstombs(char *, const wchar_t *, size_t);
#endif
