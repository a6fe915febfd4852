#pragma once
#define __need_size_t
#define __need_NULL
#include <stddef.h>

typedef __PTRDIFF_TYPE__ ssize_t, intptr_t;
typedef long off_t;
typedef int pid_t;
typedef unsigned useconds_t;

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _SC_PAGESIZE 30
#define _SC_NPROCESSORS_ONLN 84

ssize_t read(int, void *, size_t), write(int, const void *, size_t);
off_t lseek(int, off_t, int);
int close(int), dup(int), dup2(int, int), pipe(int[2]), isatty(int), unlink(const char *);
pid_t fork(void), getpid(void), getppid(void);
int execv(const char *, char *const[]), execvp(const char *, char *const[]);
int execl(const char *, const char *, ...), execlp(const char *, const char *, ...);
void _exit(int) __attribute__((__noreturn__));
unsigned sleep(unsigned), alarm(unsigned);
int usleep(useconds_t), pause(void);
void *sbrk(intptr_t);
long sysconf(int);

extern char *optarg;
extern int optind, opterr, optopt;
int getopt(int, char *const *, const char *);
