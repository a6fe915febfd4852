#pragma once
#include "internal/mbstate.h"

typedef unsigned short char16_t;
typedef unsigned char32_t;

size_t mbrtoc16(char16_t *, const char *, size_t, mbstate_t *), c16rtomb(char *, char16_t, mbstate_t *);
size_t mbrtoc32(char32_t *, const char *, size_t, mbstate_t *), c32rtomb(char *, char32_t, mbstate_t *);
