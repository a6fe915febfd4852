// Array loops that the compiler is tuned on. Each has `n` trips, and no array is touched beyond 4 * n + 64 elements.
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

void blend_bytes(uint8_t* out, const uint8_t* a, const uint8_t* b, int n, int k) {
  const uint8_t alpha = k;
  for (int i = 0; i < n; i++) {
    out[i] = (a[i] * alpha + b[i] * (255 - alpha)) >> 8;
  }
}

void average_bytes(uint8_t* out, const uint8_t* a, const uint8_t* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = (a[i] + b[i] + 1) >> 1;
  }
}

void add_saturating(uint8_t* out, const uint8_t* a, const uint8_t* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    const int sum = a[i] + b[i];
    out[i] = sum > 255 ? 255 : sum;
  }
}

void brighten(uint8_t* out, const uint8_t* a, const uint8_t* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    const int value = a[i] * k >> 6;
    out[i] = value > 255 ? 255 : value < 0 ? 0 : value;
  }
}

void to_upper(char* out, const char* a, const char* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = a[i] >= 'a' && a[i] <= 'z' ? a[i] - 32 : a[i];
  }
}

void rgb_to_gray(uint8_t* out, const uint8_t* a, const uint8_t* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = (77 * a[3 * i] + 150 * a[3 * i + 1] + 29 * a[3 * i + 2]) >> 8;
  }
}

void sum_bytes(int* out, const uint8_t* a, const uint8_t* b, int n, int k) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    sum += a[i];
  }
  *out = sum;
}

void sum_differences(int* out, const uint8_t* a, const uint8_t* b, int n, int k) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    sum += abs(a[i] - b[i]);
  }
  *out = sum;
}

void count_equal(int* out, const int* a, const int* b, int n, int k) {
  int count = 0;
  for (int i = 0; i < n; i++) {
    if (a[i] == k) {
      count++;
    }
  }
  *out = count;
}

void dot_shorts(int* out, const int16_t* a, const int16_t* b, int n, int k) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    sum += a[i] * b[i];
  }
  *out = sum;
}

void dot_bytes(int* out, const int8_t* a, const int8_t* b, int n, int k) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    sum += a[i] * b[i];
  }
  *out = sum;
}

void mix_audio(int16_t* out, const int16_t* a, const int16_t* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    const int sum = a[i] + b[i];
    out[i] = sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;
  }
}

void scale_fixed(int16_t* out, const int16_t* a, const int16_t* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = a[i] * b[i] >> 16;
  }
}

void stereo_to_mono(int16_t* out, const int16_t* a, const int16_t* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = (a[2 * i] + a[2 * i + 1]) >> 1;
  }
}

void add_ints(int* out, const int* a, const int* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = a[i] + b[i];
  }
}

void multiply_add_ints(int* out, const int* a, const int* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = a[i] * k + b[i];
  }
}

void greatest_int(int* out, const int* a, const int* b, int n, int k) {
  int greatest = a[0];
  for (int i = 1; i < n; i++) {
    if (a[i] > greatest) {
      greatest = a[i];
    }
  }
  *out = greatest;
}

void sum_to_long(int64_t* out, const int* a, const int* b, int n, int k) {
  int64_t sum = 0;
  for (int i = 0; i < n; i++) {
    sum += a[i];
  }
  *out = sum;
}

void reverse_ints(int* out, const int* a, const int* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = a[n - 1 - i];
  }
}

void divide_by_ten(unsigned* out, const unsigned* a, const unsigned* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = a[i] / 10;
  }
}

void count_up(int* out, const int* a, const int* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = 3 * i + k;
  }
}

void keep_positive(int* out, const int* a, const int* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    if (a[i] > 0) {
      out[i] = a[i] + b[i];
    }
  }
}

void differences(int* out, const int* a, const int* b, int n, int k) {
  int previous = 0;
  for (int i = 0; i < n; i++) {
    const int value = a[i];
    out[i] = value - previous;
    previous = value;
  }
}

void xor_words(uint64_t* out, const uint64_t* a, const uint64_t* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = a[i] ^ (b[i] >> 7);
  }
}

void saxpy(float* out, const float* a, const float* b, int n, int k) {
  const float scale = k;
  for (int i = 0; i < n; i++) {
    out[i] = scale * a[i] + b[i];
  }
}

void dot_floats(float* out, const float* a, const float* b, int n, int k) {
#pragma clang fp reassociate(on)
  float sum = 0;
  for (int i = 0; i < n; i++) {
    sum += a[i] * b[i];
  }
  *out = sum;
}

void smooth(float* out, const float* a, const float* b, int n, int k) {
  for (int i = 1; i < n; i++) {
    out[i] = (a[i - 1] + 2 * a[i] + a[i + 1]) * 0.25F;
  }
}

void rectify(float* out, const float* a, const float* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = a[i] > 0 ? a[i] : 0;
  }
}

void multiply_complex(float* out, const float* a, const float* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    const float real = a[2 * i] * b[2 * i] - a[2 * i + 1] * b[2 * i + 1];
    const float imaginary = a[2 * i] * b[2 * i + 1] + a[2 * i + 1] * b[2 * i];
    out[2 * i] = real;
    out[2 * i + 1] = imaginary;
  }
}

void samples_to_floats(float* out, const int16_t* a, const int16_t* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = a[i] * (1.0F / 32768);
  }
}

void polynomial(double* out, const double* a, const double* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = ((0.5 * a[i] + 2) * a[i] - 3) * a[i] + b[i];
  }
}

void lengths(double* out, const double* a, const double* b, int n, int k) {
  for (int i = 0; i < n; i++) {
    out[i] = sqrt(a[i] * a[i] + b[i] * b[i]);
  }
}
