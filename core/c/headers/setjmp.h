#pragma once
typedef struct __jmp_buf_tag {
#ifdef __aarch64__
  long long __registers[22];
#elif defined __LP64__
  long long __registers[8];
#else
  long long __registers[32];
#endif
  int __has_mask;
  unsigned long __mask[128 / __SIZEOF_LONG__];
} jmp_buf[1], sigjmp_buf[1];

int setjmp(jmp_buf) __attribute__((__returns_twice__));
int _setjmp(jmp_buf) __attribute__((__returns_twice__));
int __sigsetjmp(sigjmp_buf, int) __attribute__((__returns_twice__));
void longjmp(jmp_buf, int) __attribute__((__noreturn__));
void _longjmp(jmp_buf, int) __attribute__((__noreturn__));
void siglongjmp(sigjmp_buf, int) __attribute__((__noreturn__));
#define setjmp(buffer) _setjmp(buffer)
#define sigsetjmp(buffer, saves_mask) __sigsetjmp(buffer, saves_mask)
