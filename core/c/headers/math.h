#pragma once
typedef float float_t;
typedef double double_t;

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#ifdef __x86_64__
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN (-2147483647 - 1)
#else
#define FP_ILOGB0 (-2147483647)
#define FP_ILOGBNAN 2147483647
#endif
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling 3

#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476

// CUDA's functions are in passlens.cuh.
#ifndef __CUDACC__
#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf_sign(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

double acos(double), asin(double), atan(double), cos(double), sin(double), tan(double), acosh(double), asinh(double);
double atanh(double), cosh(double), sinh(double), tanh(double), exp(double), exp2(double), expm1(double), log(double);
double log10(double), log1p(double), log2(double), logb(double), cbrt(double), fabs(double), sqrt(double), erf(double);
double erfc(double), lgamma(double), tgamma(double), ceil(double), floor(double), nearbyint(double), rint(double);
double round(double), trunc(double), atan2(double, double), hypot(double, double), pow(double, double);
double fmod(double, double), remainder(double, double), copysign(double, double), nextafter(double, double);
double fdim(double, double), fmax(double, double), fmin(double, double), frexp(double, int *), ldexp(double, int);
double modf(double, double *), scalbn(double, int), scalbln(double, long), remquo(double, double, int *);
double nan(const char *), nexttoward(double, long double), fma(double, double, double);
int ilogb(double);
long lrint(double), lround(double);
long long llrint(double), llround(double);

float acosf(float), asinf(float), atanf(float), cosf(float), sinf(float), tanf(float), acoshf(float), asinhf(float);
float atanhf(float), coshf(float), sinhf(float), tanhf(float), expf(float), exp2f(float), expm1f(float), logf(float);
float log10f(float), log1pf(float), log2f(float), logbf(float), cbrtf(float), fabsf(float), sqrtf(float), erff(float);
float erfcf(float), lgammaf(float), tgammaf(float), ceilf(float), floorf(float), nearbyintf(float), rintf(float);
float roundf(float), truncf(float), atan2f(float, float), hypotf(float, float), powf(float, float), fmodf(float, float);
float remainderf(float, float), copysignf(float, float), nextafterf(float, float), fdimf(float, float);
float fmaxf(float, float), fminf(float, float), frexpf(float, int *), ldexpf(float, int), modff(float, float *);
float scalbnf(float, int), scalblnf(float, long), remquof(float, float, int *), nanf(const char *);
float nexttowardf(float, long double), fmaf(float, float, float);
int ilogbf(float);
long lrintf(float), lroundf(float);
long long llrintf(float), llroundf(float);

long double acosl(long double), asinl(long double), atanl(long double), cosl(long double), sinl(long double);
long double tanl(long double), acoshl(long double), asinhl(long double), atanhl(long double), coshl(long double);
long double sinhl(long double), tanhl(long double), expl(long double), exp2l(long double), expm1l(long double);
long double logl(long double), log10l(long double), log1pl(long double), log2l(long double), logbl(long double);
long double cbrtl(long double), fabsl(long double), sqrtl(long double), erfl(long double), erfcl(long double);
long double lgammal(long double), tgammal(long double), ceill(long double), floorl(long double);
long double nearbyintl(long double), rintl(long double), roundl(long double), truncl(long double);
long double atan2l(long double, long double), hypotl(long double, long double), powl(long double, long double);
long double fmodl(long double, long double), remainderl(long double, long double), copysignl(long double, long double);
long double nextafterl(long double, long double), fdiml(long double, long double), fmaxl(long double, long double);
long double fminl(long double, long double), frexpl(long double, int *), ldexpl(long double, int);
long double modfl(long double, long double *), scalbnl(long double, int), scalblnl(long double, long);
long double remquol(long double, long double, int *), nanl(const char *), nexttowardl(long double, long double);
long double fmal(long double, long double, long double);
int ilogbl(long double);
long lrintl(long double), lroundl(long double);
long long llrintl(long double), llroundl(long double);
#endif
