// A made-up picture, and its encoding by stb_image_write in each format.
#pragma once

#include "driver.h"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb/stb_image_write.h>

enum { kWidth = 131, kHeight = 94, kValues = kWidth * kHeight * 4 };
enum Format { kPng, kPngGrey, kBmp, kTga, kJpegFine, kJpegCoarse, kHdr, kFormatCount };

static const char* const kFormatNames[kFormatCount] = {"png", "png-grey", "bmp", "tga", "jpeg-95", "jpeg-60", "hdr"};

typedef struct {
  unsigned char bytes[kValues];
  float light[kValues];
} Picture;

typedef struct {
  unsigned char* bytes;
  int size;
  int capacity;
} Buffer;

// Gradients, flat tiles and noise, so that every filter and both literal and run codes are used.
static void paint(Picture* picture) {
  uint32_t random = 1;
  for (int index = 0; index < kValues; ++index) {
    int channel = index % 4;
    int x = index / 4 % kWidth;
    int y = index / 4 / kWidth;
    int tile = (x / 16 + y / 12) % 3;
    int value = tile == 0 ? x * (channel + 1) + y : tile == 1 ? 60 * channel + y / 12 : x * y / 8;
    if (tile == 2) {
      value += nextRandom(&random) % 24;
    }
    picture->bytes[index] = (unsigned char)value;
    picture->light[index] = (float)value / 64.0F;
  }
}

static void append(void* context, void* data, int size) {
  Buffer* buffer = context;
  if (buffer->size + size > buffer->capacity) {
    buffer->capacity = 2 * (buffer->size + size);
    buffer->bytes = realloc(buffer->bytes, buffer->capacity);
  }
  memcpy(buffer->bytes + buffer->size, data, size);
  buffer->size += size;
}

static int encode(const Picture* picture, enum Format format, Buffer* buffer) {
  buffer->size = 0;
  switch (format) {
    case kPng:
      return stbi_write_png_to_func(append, buffer, kWidth, kHeight, 4, picture->bytes, 0);
    case kPngGrey:
      return stbi_write_png_to_func(append, buffer, kWidth, kHeight, 1, picture->bytes, kWidth * 4);
    case kBmp:
      return stbi_write_bmp_to_func(append, buffer, kWidth, kHeight, 4, picture->bytes);
    case kTga:
      return stbi_write_tga_to_func(append, buffer, kWidth, kHeight, 4, picture->bytes);
    case kJpegFine:
      return stbi_write_jpg_to_func(append, buffer, kWidth, kHeight, 4, picture->bytes, 95);
    case kJpegCoarse:
      return stbi_write_jpg_to_func(append, buffer, kWidth, kHeight, 4, picture->bytes, 60);
    default:
      return stbi_write_hdr_to_func(append, buffer, kWidth, kHeight, 4, picture->light);
  }
}
