#pragma once
#define __need_size_t
#include <stddef.h>

typedef __PTRDIFF_TYPE__ ssize_t;
typedef long off_t, time_t, clock_t, suseconds_t;
typedef int pid_t;
typedef unsigned mode_t, uid_t, gid_t, uint;
typedef unsigned short ushort;
typedef unsigned long ulong;
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef __INT64_TYPE__ int64_t;
