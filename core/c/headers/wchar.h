#pragma once
#define __need_wchar_t
#define __need_wint_t
#define __need_NULL
#include <stddef.h>

#include "internal/mbstate.h"

typedef struct _IO_FILE FILE;
struct tm;

#define WEOF 0xffffffffU
#define WCHAR_MIN __WCHAR_MIN__
#define WCHAR_MAX __WCHAR_MAX__

int wprintf(const wchar_t *, ...), fwprintf(FILE *, const wchar_t *, ...);
int swprintf(wchar_t *, size_t, const wchar_t *, ...);
int vwprintf(const wchar_t *, __builtin_va_list), vfwprintf(FILE *, const wchar_t *, __builtin_va_list);
int vswprintf(wchar_t *, size_t, const wchar_t *, __builtin_va_list);
int wscanf(const wchar_t *, ...) __asm__("__isoc99_wscanf");
int fwscanf(FILE *, const wchar_t *, ...) __asm__("__isoc99_fwscanf");
int swscanf(const wchar_t *, const wchar_t *, ...) __asm__("__isoc99_swscanf");
int vwscanf(const wchar_t *, __builtin_va_list) __asm__("__isoc99_vwscanf");
int vfwscanf(FILE *, const wchar_t *, __builtin_va_list) __asm__("__isoc99_vfwscanf");
int vswscanf(const wchar_t *, const wchar_t *, __builtin_va_list) __asm__("__isoc99_vswscanf");
wint_t getwchar(void), getwc(FILE *), fgetwc(FILE *), ungetwc(wint_t, FILE *);
wint_t putwchar(wchar_t), putwc(wchar_t, FILE *), fputwc(wchar_t, FILE *);
wchar_t *fgetws(wchar_t *, int, FILE *);
int fputws(const wchar_t *, FILE *), fwide(FILE *, int);

float wcstof(const wchar_t *, wchar_t **);
double wcstod(const wchar_t *, wchar_t **);
long double wcstold(const wchar_t *, wchar_t **);
long wcstol(const wchar_t *, wchar_t **, int);
long long wcstoll(const wchar_t *, wchar_t **, int);
unsigned long wcstoul(const wchar_t *, wchar_t **, int);
unsigned long long wcstoull(const wchar_t *, wchar_t **, int);

wchar_t *wmemcpy(wchar_t *, const wchar_t *, size_t), *wmemmove(wchar_t *, const wchar_t *, size_t);
wchar_t *wmemset(wchar_t *, wchar_t, size_t), *wmemchr(const wchar_t *, wchar_t, size_t);
wchar_t *wcscpy(wchar_t *, const wchar_t *), *wcsncpy(wchar_t *, const wchar_t *, size_t);
wchar_t *wcscat(wchar_t *, const wchar_t *), *wcsncat(wchar_t *, const wchar_t *, size_t);
wchar_t *wcschr(const wchar_t *, wchar_t), *wcsrchr(const wchar_t *, wchar_t);
wchar_t *wcsstr(const wchar_t *, const wchar_t *), *wcspbrk(const wchar_t *, const wchar_t *);
wchar_t *wcstok(wchar_t *, const wchar_t *, wchar_t **);
int wcscmp(const wchar_t *, const wchar_t *), wcsncmp(const wchar_t *, const wchar_t *, size_t);
int wcscoll(const wchar_t *, const wchar_t *), wmemcmp(const wchar_t *, const wchar_t *, size_t);
size_t wcslen(const wchar_t *), wcsxfrm(wchar_t *, const wchar_t *, size_t);
size_t wcsspn(const wchar_t *, const wchar_t *), wcscspn(const wchar_t *, const wchar_t *);
size_t wcsftime(wchar_t *, size_t, const wchar_t *, const struct tm *);

wint_t btowc(int);
int wctob(wint_t), mbsinit(const mbstate_t *);
size_t mbrlen(const char *, size_t, mbstate_t *), mbrtowc(wchar_t *, const char *, size_t, mbstate_t *);
size_t wcrtomb(char *, wchar_t, mbstate_t *), mbsrtowcs(wchar_t *, const char **, size_t, mbstate_t *);
size_t wcsrtombs(char *, const wchar_t **, size_t, mbstate_t *);
