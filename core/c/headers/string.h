#pragma once
#define __need_size_t
#define __need_NULL
#include <stddef.h>

// CUDA's functions are in passlens.cuh.
#ifndef __CUDACC__
#include <strings.h>

void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t), *memset(void *, int, size_t);
void *memchr(const void *, int, size_t), *memccpy(void *, const void *, int, size_t);
int memcmp(const void *, const void *, size_t);
int strcmp(const char *, const char *), strncmp(const char *, const char *, size_t);
int strcoll(const char *, const char *);
size_t strlen(const char *), strnlen(const char *, size_t), strxfrm(char *, const char *, size_t);
size_t strspn(const char *, const char *), strcspn(const char *, const char *);
char *strcpy(char *, const char *), *strncpy(char *, const char *, size_t), *stpcpy(char *, const char *);
char *strcat(char *, const char *), *strncat(char *, const char *, size_t);
char *strchr(const char *, int), *strrchr(const char *, int);
char *strstr(const char *, const char *), *strpbrk(const char *, const char *);
char *strtok(char *, const char *), *strtok_r(char *, const char *, char **), *strsep(char **, const char *);
char *strdup(const char *), *strndup(const char *, size_t), *strerror(int);
#ifdef _GNU_SOURCE
void *memmem(const void *, size_t, const void *, size_t), *memrchr(const void *, int, size_t);
char *strcasestr(const char *, const char *);
#endif
#endif
