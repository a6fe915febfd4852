#pragma once
#define __need_size_t
#include <stddef.h>

void *alloca(size_t);
#define alloca(size) __builtin_alloca(size)
