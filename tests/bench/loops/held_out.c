// Array loops whose code is never looked at for tuning. They keep to the limits of tuned.c.
#include <math.h>
#include <stddef.h>
#include <stdint.h>

void threshold(uint8_t* out, const uint8_t* a, const uint8_t* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = a[i] > k ? 255 : 0;
  }
}

void multiply_pixels(uint8_t* out, const uint8_t* a, const uint8_t* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = a[i] * b[i] / 255;
  }
}

void blur_row(uint8_t* out, const uint8_t* a, const uint8_t* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = (a[i] + 4 * a[i + 1] + 6 * a[i + 2] + 4 * a[i + 3] + a[i + 4] + 8) >> 4;
  }
}

void count_lines(size_t* out, const char* a, const char* b, int n, int k) {
  size_t count = 0;
  for (const char* end = a + n; a != end; a++) {
    count += *a == '\n';
  }
  *out = count;
}

void squared_error(unsigned* out, const uint8_t* a, const uint8_t* b, int n, int k) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++) {
    const int error = a[i] - b[i];
    sum += error * error;
  }
  *out = sum;
}

void widen_text(uint16_t* out, const uint8_t* a, const uint8_t* b, int n, int k) {
  while (n-- > 0) {
    *out++ = *a++;
  }
}

void zip_channels(int16_t* out, const int16_t* a, const int16_t* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[2 * i] = a[i];
    out[2 * i + 1] = b[i];
  }
}

void span_of_shorts(int* out, const int16_t* a, const int16_t* b, int n, int k) {
  int16_t least = INT16_MAX;
  int16_t greatest = INT16_MIN;
  for (int i = 0; i < n; i++) {
    least = a[i] < least ? a[i] : least;
    greatest = a[i] > greatest ? a[i] : greatest;
  }
  *out = greatest - least;
}

void pack_colours(uint16_t* out, const uint32_t* a, const uint32_t* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = (a[i] >> 8 & 0xf800) | (a[i] >> 5 & 0x7e0) | (a[i] >> 3 & 0x1f);
  }
}

void scramble(uint32_t* out, const uint32_t* a, const uint32_t* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    uint32_t word = a[i] ^ a[i] >> 16;
    word *= 0x45d9f3bU;
    out[i] = word ^ word >> 13;
  }
}

void relax_paths(int* out, const int* a, const int* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    const int through = k + a[i];
    out[i] = through < b[i] ? through : b[i];
  }
}

void is_sorted(int* out, const int* a, const int* b, int n, int k) {
  int sorted = 1;
  for (int i = 0; i < n; i++) {
    if (a[i] > a[i + 1]) {
      sorted = 0;
    }
  }
  *out = sorted;
}

void floats_to_samples(int16_t* out, const float* a, const float* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    float value = a[i] * 8192;
    value = value > 32767 ? 32767 : value;
    out[i] = value < -32768 ? -32768 : value;
  }
}

void interpolate(float* out, const float* a, const float* b, int n, int k) {
  const float step = 1.0F / 4096;
  for (int i = 0; i < n; i++) {
    out[i] = a[i] + (b[i] - a[i]) * (i * step);
  }
}

void manhattan(double* out, const double* a, const double* b, int n, int k) {
#pragma clang fp reassociate(on)
  double sum = 0;
  for (int i = 0; i < n; i++) {
    sum += fabs(a[i] - b[i]);
  }
  *out = sum;
}

void heat_step(double* out, const double* a, const double* b, int n, int k) {
  for (int i = 1; i < n; i++) {
    out[i] = b[i] + 0.125 * (a[i - 1] + a[i + 1] + a[i + n] + a[i + 2 * n] - 4 * a[i]);
  }
}
