#pragma once
#ifdef __aarch64__
#define __MUTEX_WORDS 6
#define __THREAD_ATTRIBUTE_WORDS 8
#define __LOCK_ATTRIBUTE_INTS 2
#elif defined __LP64__
#define __MUTEX_WORDS 5
#define __THREAD_ATTRIBUTE_WORDS 7
#define __LOCK_ATTRIBUTE_INTS 1
#else
#define __MUTEX_WORDS 6
#define __THREAD_ATTRIBUTE_WORDS 9
#define __LOCK_ATTRIBUTE_INTS 1
#endif
