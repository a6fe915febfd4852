#pragma once
#define __need_size_t
#define __need_NULL
#include <stddef.h>

typedef struct _IO_FILE FILE;
typedef struct { long __offset; int __state[2]; } fpos_t;
typedef __PTRDIFF_TYPE__ ssize_t;
typedef long off_t;
typedef __builtin_va_list va_list;

#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define L_tmpnam 20
#define TMP_MAX 238328
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

// CUDA's functions are in passlens.cuh.
#ifndef __CUDACC__
extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

int printf(const char *, ...) __attribute__((__format__(__printf__, 1, 2)));
int fprintf(FILE *, const char *, ...) __attribute__((__format__(__printf__, 2, 3)));
int sprintf(char *, const char *, ...) __attribute__((__format__(__printf__, 2, 3)));
int snprintf(char *, size_t, const char *, ...) __attribute__((__format__(__printf__, 3, 4)));
int vprintf(const char *, va_list), vfprintf(FILE *, const char *, va_list);
int vsprintf(char *, const char *, va_list), vsnprintf(char *, size_t, const char *, va_list);
#ifdef _GNU_SOURCE
int asprintf(char **, const char *, ...) __attribute__((__format__(__printf__, 2, 3)));
int vasprintf(char **, const char *, va_list);
#endif
int scanf(const char *, ...) __asm__("__isoc99_scanf") __attribute__((__format__(__scanf__, 1, 2)));
int fscanf(FILE *, const char *, ...) __asm__("__isoc99_fscanf") __attribute__((__format__(__scanf__, 2, 3)));
int sscanf(const char *, const char *, ...) __asm__("__isoc99_sscanf") __attribute__((__format__(__scanf__, 2, 3)));
int vscanf(const char *, va_list) __asm__("__isoc99_vscanf");
int vfscanf(FILE *, const char *, va_list) __asm__("__isoc99_vfscanf");
int vsscanf(const char *, const char *, va_list) __asm__("__isoc99_vsscanf");

int getchar(void), getc(FILE *), fgetc(FILE *), ungetc(int, FILE *), getchar_unlocked(void);
int putchar(int), putc(int, FILE *), fputc(int, FILE *), putchar_unlocked(int);
int puts(const char *), fputs(const char *, FILE *);
char *fgets(char *, int, FILE *);
ssize_t getline(char **, size_t *, FILE *), getdelim(char **, size_t *, int, FILE *);
size_t fread(void *, size_t, size_t, FILE *), fwrite(const void *, size_t, size_t, FILE *);

FILE *fopen(const char *, const char *), *freopen(const char *, const char *, FILE *), *tmpfile(void);
FILE *fdopen(int, const char *), *popen(const char *, const char *);
int fclose(FILE *), pclose(FILE *), fflush(FILE *), feof(FILE *), ferror(FILE *), fileno(FILE *);
int fseek(FILE *, long, int), fgetpos(FILE *, fpos_t *), fsetpos(FILE *, const fpos_t *);
long ftell(FILE *);
void rewind(FILE *), clearerr(FILE *), perror(const char *), setbuf(FILE *, char *);
int setvbuf(FILE *, char *, int, size_t), remove(const char *), rename(const char *, const char *);
char *tmpnam(char *);
#endif
