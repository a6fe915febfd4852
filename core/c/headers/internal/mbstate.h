#pragma once
#define __need_size_t
#include <stddef.h>

typedef struct { int __count, __value; } mbstate_t;
