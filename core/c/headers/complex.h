#pragma once
#ifndef __cplusplus
#define complex _Complex
#define _Complex_I __builtin_complex(0.0F, 1.0F)
#define I _Complex_I
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))

#define __COMPLEX_FUNCTIONS(T, s) \
  T _Complex cacos##s(T _Complex), casin##s(T _Complex), catan##s(T _Complex), ccos##s(T _Complex), \
      csin##s(T _Complex), ctan##s(T _Complex), cacosh##s(T _Complex), casinh##s(T _Complex), catanh##s(T _Complex), \
      ccosh##s(T _Complex), csinh##s(T _Complex), ctanh##s(T _Complex), cexp##s(T _Complex), clog##s(T _Complex), \
      csqrt##s(T _Complex), conj##s(T _Complex), cproj##s(T _Complex), cpow##s(T _Complex, T _Complex); \
  T cabs##s(T _Complex), carg##s(T _Complex), creal##s(T _Complex), cimag##s(T _Complex);
__COMPLEX_FUNCTIONS(double, )
__COMPLEX_FUNCTIONS(float, f)
__COMPLEX_FUNCTIONS(long double, l)
#undef __COMPLEX_FUNCTIONS

// These need no call.
#define creal(z) (+__real__ (double _Complex)(z))
#define cimag(z) (+__imag__ (double _Complex)(z))
#define conj(z) (~(double _Complex)(z))
#define crealf(z) (+__real__ (float _Complex)(z))
#define cimagf(z) (+__imag__ (float _Complex)(z))
#define conjf(z) (~(float _Complex)(z))
#define creall(z) (+__real__ (long double _Complex)(z))
#define cimagl(z) (+__imag__ (long double _Complex)(z))
#define conjl(z) (~(long double _Complex)(z))
#endif
