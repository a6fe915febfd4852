// Conversions and operators, on values that no compiler can see through.
#include <complex.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#define SHOW(expression) printf("%s = %lld (%d)\n", #expression, (long long)(expression), (int)sizeof(expression))
#define SHOW_FLOAT(expression) printf("%s = %La\n", #expression, (long double)(expression))
#define SHOW_COMPLEX(expression) \
  printf("%s = %g %g\n", #expression, (double)__real__(expression), (double)__imag__(expression))

volatile signed char tiny = -100;
volatile unsigned char octet = 200;
volatile int negative = -7;
volatile unsigned natural = 3000000000;
volatile long long huge = LLONG_MIN + 5;
volatile float single = 2.75f;
volatile double precise = -1e10;
volatile _Bool truth = 1;
struct bits {
  unsigned three : 3;
  int five : 5;
  unsigned whole : 32;
  long long forty : 40;
  _Bool flag : 1;
} bits;
struct big {
  long items[5];
};
typedef int four __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));

static int trace;
static int mark(int digit) {
  return trace = trace * 10 + digit;
}
static struct big makeBig(long seed) {
  return (struct big){{seed, seed + 1}};
}
static double sum(const char* kinds, ...) {
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  double total = 0;
  for (; *kinds; kinds++) {
    total += *kinds == 'i'   ? va_arg(copy, int)
             : *kinds == 'd' ? va_arg(copy, double)
             : *kinds == 'L' ? va_arg(copy, long double)
             : *kinds == 'c' ? cimag(va_arg(copy, double complex))
                             : va_arg(copy, struct big).items[1];
  }
  va_end(copy);
  va_end(list);
  return total;
}

int main(void) {
  SHOW(tiny + octet);
  SHOW(negative / 2);
  SHOW(negative % 4);
  SHOW(negative >> 1);
  SHOW(negative < natural);
  SHOW(natural + huge);
  SHOW(natural >> octet / 50);
  SHOW(-natural);
  SHOW(~octet);
  SHOW(!single);
  SHOW((short)natural);
  SHOW((unsigned char)single);
  SHOW((long long)precise);
  SHOW(truth + truth);
  SHOW(negative ? natural : -1L);
  SHOW(1LL << tiny / -2);
  SHOW_FLOAT(single / 3);
  SHOW_FLOAT(single / 3.0L);
  SHOW_FLOAT((float)natural);
  SHOW_FLOAT(-precise + huge);
  SHOW_FLOAT(0.1f + 0.2);
  SHOW(octet += 100);
  SHOW(tiny *= 2.5f - 2);
  SHOW(truth--);
  SHOW(--truth);
  SHOW(octet <<= 3);
  SHOW(negative /= 2u);
  SHOW(single++);
  SHOW(bits.three = 13);
  SHOW(bits.five = 17);
  SHOW(bits.three - 6 < 0);
  SHOW(bits.whole - 1 < 0);
  SHOW(bits.forty = huge);
  SHOW(bits.five--);
  SHOW(bits.five -= 20);
  SHOW(bits.flag = 2);
  SHOW(++bits.three);
  SHOW(mark(1) || mark(2));
  SHOW(!mark(3) && mark(4));
  SHOW((mark(5), 0) ?: mark(6));
  SHOW(mark(7) ?: 0);
  SHOW(trace);
  trace = 1;
  trace += mark(2);
  SHOW(trace);

  int grid[3][4] = {{0, 1, 2, 3}, {4, 5, 6, 7}}, (*row)[4] = grid, *cell = &grid[1][2];
  SHOW(cell - *grid);
  SHOW(row[1][-1 + 2]);
  SHOW(1 [cell]);
  SHOW(*--cell);
  SHOW((*++row)[3]);
  SHOW(cell > *grid);
  SHOW((char*)cell - (char*)grid);
  struct big kept = makeBig(4), other = truth ? kept : makeBig(8);
  SHOW(makeBig(2).items[1]);
  SHOW((other = kept).items[0]);
  SHOW(({
         struct big inner = other;
         inner.items[0]++;
         inner;
       }).items[0]);
  SHOW_FLOAT(sum("idLcb", 1, 2.5f, 3.25L, 1 + 4.0 * I, makeBig(6)));

  double complex z = single + 2.0 * I, w = __builtin_complex((double)INFINITY, 1.0);
  _Complex int gauss = 3 + 4i;
  SHOW_COMPLEX(z * z);
  SHOW_COMPLEX(z / (1 - I));
  SHOW_COMPLEX(2 - z);
  SHOW_COMPLEX(~z * 0.5f);
  SHOW(isinf(creal(w * z)) != 0);
  SHOW_COMPLEX(gauss * gauss / 2);
  SHOW(z == conj(z));
  SHOW(gauss != 3);
  SHOW_COMPLEX((float complex)gauss);

  four lanes = {1, negative, 3}, mask = lanes > 2;
  floats halves = __builtin_convertvector(lanes, floats) * 0.5f;
  lanes[3] = 9;
  lanes = __builtin_shufflevector(lanes + 1, ~mask << 1, 3, 0, 5, 7);
  SHOW(lanes[0]);
  SHOW(lanes[2]);
  SHOW(lanes[3]);
  SHOW_FLOAT(halves[2]);
  SHOW(((four)halves)[0]);

  int result;
  unsigned char small;
  SHOW(__builtin_mul_overflow(natural, 2, &result));
  SHOW(result);
  SHOW(__builtin_sub_overflow(tiny, tiny + 1, &small));
  SHOW(small);
  SHOW(__builtin_clz(natural >> 3));
  SHOW(__builtin_ctzll(huge - 5));
  SHOW(__builtin_popcount(natural));
  SHOW(__builtin_ffs(0 * natural));
  SHOW(__builtin_parity(natural));
  SHOW(__builtin_clrsb(tiny));
  SHOW(__builtin_bswap32(natural));
  SHOW(__builtin_expect(tiny, 0));
  SHOW(fpclassify(single * 1e-42f) == FP_SUBNORMAL);
  SHOW(!!signbit(precise));
  SHOW(isless(single, NAN));
  SHOW(isfinite(precise) != 0);
  _BitInt(37) odd = natural;
  unsigned _BitInt(100) vast = 1;
  SHOW(odd * -16 / 3);
  SHOW((vast << 99) / 3 >> 50);
}
