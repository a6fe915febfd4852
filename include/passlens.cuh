// Lets clang compile ordinary CUDA kernels to LLVM IR without the CUDA toolkit:
//
//   clang -x cuda --cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_80
//       -Xclang -target-feature -Xclang +ptx78 -include passlens.cuh -O2 -S -emit-llvm kernel.cu
//
// Passlens reads it too, before any CUDA C that it compiles itself. It takes no templates or members.
#pragma once

#include <stddef.h>

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

#define PASSLENS_DEVICE static __inline__ __attribute__((device, always_inline))

#ifdef __passlens__
#define __managed__ __attribute__((managed))
#define __noinline__ __attribute__((noinline))
#else
#define __managed__ __attribute__((device))
#include <__clang_cuda_builtin_vars.h>
#endif

// Vectors.

#define PASSLENS_VECTORS(name, type)                                                            \
  struct __align__(2 * sizeof(type)) name##2 { type x, y; };                                    \
  struct name##3 { type x, y, z; };                                                             \
  struct __align__(sizeof(type) < 4 ? 4 * sizeof(type) : 16) name##4 { type x, y, z, w; };      \
  __host__ PASSLENS_DEVICE name##2 make_##name##2(type x, type y) { return {x, y}; }            \
  __host__ PASSLENS_DEVICE name##3 make_##name##3(type x, type y, type z) { return {x, y, z}; } \
  __host__ PASSLENS_DEVICE name##4 make_##name##4(type x, type y, type z, type w) { return {x, y, z, w}; }
PASSLENS_VECTORS(char, signed char)
PASSLENS_VECTORS(uchar, unsigned char)
PASSLENS_VECTORS(short, short)
PASSLENS_VECTORS(ushort, unsigned short)
PASSLENS_VECTORS(int, int)
PASSLENS_VECTORS(uint, unsigned)
PASSLENS_VECTORS(longlong, long long)
PASSLENS_VECTORS(ulonglong, unsigned long long)
PASSLENS_VECTORS(float, float)
PASSLENS_VECTORS(double, double)

#ifdef __passlens__
#include "internal/cuda_builtins.h"
#else
struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

#define PASSLENS_COORDINATES(name)                                                             \
  __device__ inline __cuda_builtin_##name##_t::operator dim3() const { return dim3(x, y, z); } \
  __device__ inline __cuda_builtin_##name##_t::operator uint3() const { return {x, y, z}; }
PASSLENS_COORDINATES(threadIdx)
PASSLENS_COORDINATES(blockIdx)
PASSLENS_COORDINATES(blockDim)
PASSLENS_COORDINATES(gridDim)

// What clang needs to read a launch in host code.
extern "C" {
int cudaConfigureCall(dim3 grid, dim3 block, size_t sharedBytes = 0, void* stream = 0);
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0, void* stream = 0);
}
#endif

// The library.

extern "C" {
__device__ int printf(const char* format, ...) __attribute__((format(printf, 1, 2)));
__device__ void* malloc(size_t bytes);
__device__ void free(void* memory);
__device__ void __assertfail(const char* text, const char* file, unsigned line, const char* function, size_t charBytes);
}
PASSLENS_DEVICE void __assert_fail(const char* text, const char* file, unsigned line, const char* function) {
  __assertfail(text, file, line, function, 1);
}
PASSLENS_DEVICE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
PASSLENS_DEVICE void* memset(void* to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }
PASSLENS_DEVICE void __trap() { __builtin_trap(); }
PASSLENS_DEVICE void __nanosleep(unsigned nanoseconds) {
  __asm__ __volatile__("nanosleep.u32 %0;" : : "r"(nanoseconds));
}
PASSLENS_DEVICE long clock() { return __nvvm_read_ptx_sreg_clock64(); }
PASSLENS_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }

// Barriers, votes and shuffles. `__syncthreads` is the compiler's own.

PASSLENS_DEVICE int __syncthreads_count(int holds) { return __nvvm_bar0_popc(holds); }
PASSLENS_DEVICE int __syncthreads_and(int holds) { return __nvvm_bar0_and(holds); }
PASSLENS_DEVICE int __syncthreads_or(int holds) { return __nvvm_bar0_or(holds); }
PASSLENS_DEVICE void __syncwarp(unsigned mask = ~0U) { __nvvm_bar_warp_sync(mask); }
PASSLENS_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
PASSLENS_DEVICE void __threadfence() { __nvvm_membar_gl(); }
PASSLENS_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }
PASSLENS_DEVICE unsigned __activemask() { return __nvvm_activemask(); }
PASSLENS_DEVICE unsigned __ballot_sync(unsigned mask, int holds) { return __nvvm_vote_ballot_sync(mask, holds); }
PASSLENS_DEVICE int __all_sync(unsigned mask, int holds) { return __nvvm_vote_all_sync(mask, holds); }
PASSLENS_DEVICE int __any_sync(unsigned mask, int holds) { return __nvvm_vote_any_sync(mask, holds); }
#define PASSLENS_MATCH(type, width, bits)                                         \
  PASSLENS_DEVICE unsigned __match_any_sync(unsigned mask, type value) {          \
    return __nvvm_match_any_sync_i##width(mask, __builtin_bit_cast(bits, value)); \
  }
PASSLENS_MATCH(int, 32, int) PASSLENS_MATCH(unsigned, 32, int) PASSLENS_MATCH(float, 32, int)
PASSLENS_MATCH(long, 64, long) PASSLENS_MATCH(unsigned long, 64, long) PASSLENS_MATCH(double, 64, long)
PASSLENS_MATCH(long long, 64, long) PASSLENS_MATCH(unsigned long long, 64, long)
#if __CUDA_ARCH__ >= 800
#define PASSLENS_REDUCE(name, type, operation) \
  PASSLENS_DEVICE type __reduce_##name##_sync(unsigned mask, type value) { return __nvvm_redux_sync_##operation(value, mask); }
PASSLENS_REDUCE(add, int, add) PASSLENS_REDUCE(min, int, min) PASSLENS_REDUCE(max, int, max)
PASSLENS_REDUCE(add, unsigned, add) PASSLENS_REDUCE(min, unsigned, umin) PASSLENS_REDUCE(max, unsigned, umax)
#endif

#ifdef __passlens__
#define PASSLENS_SHUFFLE_AS(name, type, bits)                                                        \
  PASSLENS_DEVICE type name(unsigned mask, type value, int lane, int width = 32) {                   \
    return __builtin_bit_cast(type, (bits)name(mask, __builtin_bit_cast(bits, value), lane, width)); \
  }
#define PASSLENS_SHUFFLE(name, mode, limit)                                                      \
  PASSLENS_DEVICE int name(unsigned mask, int value, int lane, int width = 32) {                 \
    return __nvvm_shfl_sync_##mode##_i32(mask, value, lane, ((32 - width) << 8) | limit);        \
  }                                                                                              \
  PASSLENS_DEVICE long name(unsigned mask, long value, int lane, int width = 32) {               \
    const unsigned low = name(mask, (int)value, lane, width);                                    \
    return low | (unsigned long)name(mask, (int)(value >> 32), lane, width) << 32;               \
  }                                                                                              \
  PASSLENS_SHUFFLE_AS(name, unsigned, int) PASSLENS_SHUFFLE_AS(name, float, int)                 \
  PASSLENS_SHUFFLE_AS(name, unsigned long, long) PASSLENS_SHUFFLE_AS(name, double, long)         \
  PASSLENS_SHUFFLE_AS(name, long long, long) PASSLENS_SHUFFLE_AS(name, unsigned long long, long) \
  PASSLENS_SHUFFLE_AS(name, _Float16, short)
#else
#define PASSLENS_SHUFFLE(name, mode, limit)                                                \
  template <typename Value>                                                                \
  PASSLENS_DEVICE Value name(unsigned mask, Value value, int lane, int width = 32) {       \
    int words[(sizeof(Value) + 3) / 4] = {};                                               \
    __builtin_memcpy(words, &value, sizeof(Value));                                        \
    _Pragma("unroll") for (int& word : words) {                                            \
      word = __nvvm_shfl_sync_##mode##_i32(mask, word, lane, ((32 - width) << 8) | limit); \
    }                                                                                      \
    __builtin_memcpy(&value, words, sizeof(Value));                                        \
    return value;                                                                          \
  }
#endif
PASSLENS_SHUFFLE(__shfl_sync, idx, 31)
PASSLENS_SHUFFLE(__shfl_up_sync, up, 0)
PASSLENS_SHUFFLE(__shfl_down_sync, down, 31)
PASSLENS_SHUFFLE(__shfl_xor_sync, bfly, 31)

// Atomics, which are relaxed, as CUDA's are.

#define PASSLENS_ATOMIC(name, builtin, type) \
  PASSLENS_DEVICE type name(type* place, type value) { return builtin(place, value, __ATOMIC_RELAXED); }
#define PASSLENS_INTEGERS(type)                                                                      \
  PASSLENS_ATOMIC(atomicAdd, __atomic_fetch_add, type)                                               \
  PASSLENS_ATOMIC(atomicSub, __atomic_fetch_sub, type)                                               \
  PASSLENS_ATOMIC(atomicMin, __atomic_fetch_min, type)                                               \
  PASSLENS_ATOMIC(atomicMax, __atomic_fetch_max, type)                                               \
  PASSLENS_ATOMIC(atomicAnd, __atomic_fetch_and, type)                                               \
  PASSLENS_ATOMIC(atomicOr, __atomic_fetch_or, type)                                                 \
  PASSLENS_ATOMIC(atomicXor, __atomic_fetch_xor, type)                                               \
  PASSLENS_ATOMIC(atomicExch, __atomic_exchange_n, type)                                             \
  PASSLENS_DEVICE type atomicCAS(type* place, type expected, type value) {                           \
    __atomic_compare_exchange_n(place, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
    return expected;                                                                                 \
  }                                                                                                  \
  PASSLENS_DEVICE type min(type left, type right) { return left < right ? left : right; }            \
  PASSLENS_DEVICE type max(type left, type right) { return left > right ? left : right; }
PASSLENS_INTEGERS(int)
PASSLENS_INTEGERS(unsigned)
PASSLENS_INTEGERS(long)
PASSLENS_INTEGERS(unsigned long)
PASSLENS_INTEGERS(long long)
PASSLENS_INTEGERS(unsigned long long)
PASSLENS_ATOMIC(atomicAdd, __atomic_fetch_add, float)
PASSLENS_ATOMIC(atomicAdd, __atomic_fetch_add, double)
PASSLENS_ATOMIC(atomicAdd, __atomic_fetch_add, _Float16)
PASSLENS_DEVICE unsigned atomicInc(unsigned* place, unsigned limit) { return __nvvm_atom_inc_gen_ui(place, limit); }
PASSLENS_DEVICE unsigned atomicDec(unsigned* place, unsigned limit) { return __nvvm_atom_dec_gen_ui(place, limit); }
PASSLENS_DEVICE float atomicExch(float* place, float value) {
  return __builtin_bit_cast(float, atomicExch(reinterpret_cast<int*>(place), __builtin_bit_cast(int, value)));
}

// Loads through the read-only cache.

#ifdef __passlens__
#define PASSLENS_LOAD(type, builtin, carrier) \
  PASSLENS_DEVICE type __ldg(const type* place) { return __builtin_invariant_load(place); }
#else
#define PASSLENS_LOAD(type, builtin, carrier)                                          \
  PASSLENS_DEVICE type __ldg(const type* place) {                                      \
    return __builtin_bit_cast(type, builtin(reinterpret_cast<const carrier*>(place))); \
  }
typedef float PasslensFloat2 __attribute__((ext_vector_type(2)));
typedef float PasslensFloat4 __attribute__((ext_vector_type(4)));
#endif
PASSLENS_LOAD(signed char, __nvvm_ldg_c, char)
PASSLENS_LOAD(char, __nvvm_ldg_c, char)
PASSLENS_LOAD(unsigned char, __nvvm_ldg_c, char)
PASSLENS_LOAD(short, __nvvm_ldg_s, short)
PASSLENS_LOAD(unsigned short, __nvvm_ldg_s, short)
PASSLENS_LOAD(_Float16, __nvvm_ldg_s, short)
PASSLENS_LOAD(int, __nvvm_ldg_i, int)
PASSLENS_LOAD(unsigned, __nvvm_ldg_i, int)
PASSLENS_LOAD(long, __nvvm_ldg_l, long)
PASSLENS_LOAD(unsigned long, __nvvm_ldg_l, long)
PASSLENS_LOAD(long long, __nvvm_ldg_ll, long long)
PASSLENS_LOAD(unsigned long long, __nvvm_ldg_ll, long long)
PASSLENS_LOAD(float, __nvvm_ldg_f, float)
PASSLENS_LOAD(double, __nvvm_ldg_d, double)
PASSLENS_LOAD(float2, __nvvm_ldg_f2, PasslensFloat2)
PASSLENS_LOAD(float4, __nvvm_ldg_f4, PasslensFloat4)
PASSLENS_LOAD(uchar4, __nvvm_ldg_i, int)
PASSLENS_LOAD(int2, __nvvm_ldg_f2, PasslensFloat2)
PASSLENS_LOAD(int4, __nvvm_ldg_f4, PasslensFloat4)
PASSLENS_LOAD(uint4, __nvvm_ldg_f4, PasslensFloat4)
PASSLENS_LOAD(double2, __nvvm_ldg_f4, PasslensFloat4)

// Bits.

PASSLENS_DEVICE int abs(int value) { return __builtin_abs(value); }
PASSLENS_DEVICE long abs(long value) { return __builtin_labs(value); }
PASSLENS_DEVICE long long abs(long long value) { return __builtin_llabs(value); }
PASSLENS_DEVICE float abs(float value) { return __builtin_fabsf(value); }
PASSLENS_DEVICE double abs(double value) { return __builtin_fabs(value); }
PASSLENS_DEVICE long labs(long value) { return __builtin_labs(value); }
PASSLENS_DEVICE long long llabs(long long value) { return __builtin_llabs(value); }
#define PASSLENS_MIXED(name, type, other)                                                            \
  PASSLENS_DEVICE type name(type left, other right) { return name(left, static_cast<type>(right)); } \
  PASSLENS_DEVICE type name(other left, type right) { return name(static_cast<type>(left), right); }
PASSLENS_MIXED(min, unsigned, int) PASSLENS_MIXED(max, unsigned, int)
PASSLENS_MIXED(min, unsigned long, long) PASSLENS_MIXED(max, unsigned long, long)
PASSLENS_MIXED(min, unsigned long long, long long) PASSLENS_MIXED(max, unsigned long long, long long)
PASSLENS_DEVICE int __hadd(int left, int right) { return (static_cast<long long>(left) + right) >> 1; }
PASSLENS_DEVICE int __popc(unsigned value) { return __builtin_popcount(value); }
PASSLENS_DEVICE int __popcll(unsigned long long value) { return __builtin_popcountll(value); }
PASSLENS_DEVICE int __clz(int value) { return __builtin_clzg(static_cast<unsigned>(value), 32); }
PASSLENS_DEVICE int __clzll(long long value) { return __builtin_clzg(static_cast<unsigned long long>(value), 64); }
PASSLENS_DEVICE int __ffs(int value) { return __builtin_ffs(value); }
PASSLENS_DEVICE unsigned __brev(unsigned value) { return __builtin_bitreverse32(value); }
PASSLENS_DEVICE int __ffsll(long long value) { return __builtin_ffsll(value); }
PASSLENS_DEVICE unsigned long long __brevll(unsigned long long value) { return __builtin_bitreverse64(value); }
PASSLENS_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) {
  return ((unsigned long long)high << 32 | low) << (by & 31) >> 32;
}
PASSLENS_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) {
  return ((unsigned long long)high << 32 | low) >> (by & 31);
}
PASSLENS_DEVICE int __mul24(int left, int right) { return __nvvm_mul24_i(left, right); }
PASSLENS_DEVICE unsigned __umul24(unsigned left, unsigned right) { return __nvvm_mul24_ui(left, right); }
PASSLENS_DEVICE unsigned __sad(int left, int right, unsigned sum) { return __nvvm_sad_i(left, right, sum); }
PASSLENS_DEVICE unsigned long long __umul64hi(unsigned long long left, unsigned long long right) {
  return (unsigned __int128)left * right >> 64;
}
PASSLENS_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned picks) {
  return __nvvm_prmt(low, high, picks & 0x7777);
}
PASSLENS_DEVICE int __mulhi(int left, int right) { return static_cast<long long>(left) * right >> 32; }
PASSLENS_DEVICE unsigned __umulhi(unsigned left, unsigned right) {
  return static_cast<unsigned long long>(left) * right >> 32;
}
PASSLENS_DEVICE int __float_as_int(float value) { return __builtin_bit_cast(int, value); }
PASSLENS_DEVICE unsigned __float_as_uint(float value) { return __builtin_bit_cast(unsigned, value); }
PASSLENS_DEVICE float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
PASSLENS_DEVICE float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
PASSLENS_DEVICE long long __double_as_longlong(double value) { return __builtin_bit_cast(long long, value); }
PASSLENS_DEVICE double __longlong_as_double(long long bits) { return __builtin_bit_cast(double, bits); }

// Mathematics.

#ifndef INFINITY
#define INFINITY __builtin_inff()
#endif

// As in C++, floats alone are computed as floats, and any other arguments as doubles. Passlens needs no template for
// that, since it takes the overload for doubles where others tie.
#ifdef __passlens__
#define PASSLENS_TEMPLATE(...)
#define PASSLENS_ANY(Type) double
#else
#define PASSLENS_TEMPLATE(...) template <__VA_ARGS__>
#define PASSLENS_ANY(Type) Type
#endif
#define PASSLENS_UNARY(name)                                                \
  PASSLENS_DEVICE float name##f(float x) { return __builtin_##name##f(x); } \
  PASSLENS_DEVICE float name(float x) { return __builtin_##name##f(x); }    \
  PASSLENS_TEMPLATE(typename X)                                             \
  PASSLENS_DEVICE double name(PASSLENS_ANY(X) x) { return __builtin_##name(x); }
#define PASSLENS_BINARY(name)                                                           \
  PASSLENS_DEVICE float name##f(float x, float y) { return __builtin_##name##f(x, y); } \
  PASSLENS_DEVICE float name(float x, float y) { return __builtin_##name##f(x, y); }    \
  PASSLENS_TEMPLATE(typename X, typename Y)                                             \
  PASSLENS_DEVICE double name(PASSLENS_ANY(X) x, PASSLENS_ANY(Y) y) { return __builtin_##name(x, y); }
#define PASSLENS_TEST(name)                                          \
  PASSLENS_DEVICE bool name(float x) { return __builtin_##name(x); } \
  PASSLENS_DEVICE bool name(double x) { return __builtin_##name(x); }
PASSLENS_TEST(isnan) PASSLENS_TEST(isinf) PASSLENS_TEST(isfinite) PASSLENS_TEST(signbit)
PASSLENS_UNARY(sqrt) PASSLENS_UNARY(fabs) PASSLENS_UNARY(floor) PASSLENS_UNARY(ceil) PASSLENS_UNARY(trunc)
PASSLENS_UNARY(rint) PASSLENS_UNARY(round) PASSLENS_UNARY(exp) PASSLENS_UNARY(exp2) PASSLENS_UNARY(exp10)
PASSLENS_UNARY(log) PASSLENS_UNARY(log2) PASSLENS_UNARY(log10) PASSLENS_UNARY(sin) PASSLENS_UNARY(cos)
PASSLENS_UNARY(tan) PASSLENS_UNARY(asin) PASSLENS_UNARY(acos) PASSLENS_UNARY(atan) PASSLENS_UNARY(sinh)
PASSLENS_UNARY(cosh) PASSLENS_UNARY(tanh) PASSLENS_UNARY(nearbyint)
PASSLENS_BINARY(pow) PASSLENS_BINARY(atan2) PASSLENS_BINARY(fmod) PASSLENS_BINARY(fmin) PASSLENS_BINARY(fmax)
PASSLENS_BINARY(copysign)
PASSLENS_DEVICE float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
PASSLENS_DEVICE float fma(float x, float y, float z) { return fmaf(x, y, z); }
PASSLENS_TEMPLATE(typename X, typename Y, typename Z)
PASSLENS_DEVICE double fma(PASSLENS_ANY(X) x, PASSLENS_ANY(Y) y, PASSLENS_ANY(Z) z) { return __builtin_fma(x, y, z); }
PASSLENS_DEVICE float min(float left, float right) { return fminf(left, right); }
PASSLENS_DEVICE float max(float left, float right) { return fmaxf(left, right); }
PASSLENS_DEVICE double min(double left, double right) { return fmin(left, right); }
PASSLENS_DEVICE double max(double left, double right) { return fmax(left, right); }
PASSLENS_MIXED(min, double, float) PASSLENS_MIXED(max, double, float)
PASSLENS_DEVICE float ldexpf(float x, int power) { return __builtin_ldexpf(x, power); }
PASSLENS_DEVICE double ldexp(double x, int power) { return __builtin_ldexp(x, power); }
PASSLENS_DEVICE long lrintf(float x) { return rintf(x); }
PASSLENS_DEVICE long lroundf(float x) { return roundf(x); }
PASSLENS_DEVICE void sincosf(float x, float* sine, float* cosine) { *sine = sinf(x), *cosine = cosf(x); }
PASSLENS_DEVICE void sincos(double x, double* sine, double* cosine) { *sine = sin(x), *cosine = cos(x); }

// These go by libdevice's names, which Passlens takes.
#define PASSLENS_LIBDEVICE(name, parameters, ...)                            \
  extern "C" __device__ float __nv_##name parameters __attribute__((const)); \
  PASSLENS_DEVICE float name parameters { return __nv_##name(__VA_ARGS__); }
PASSLENS_LIBDEVICE(hypotf, (float x, float y), x, y)
PASSLENS_LIBDEVICE(cbrtf, (float x), x)
PASSLENS_LIBDEVICE(log1pf, (float x), x)
PASSLENS_LIBDEVICE(expm1f, (float x), x)
PASSLENS_LIBDEVICE(erff, (float x), x)

// What the hardware approximates.
PASSLENS_DEVICE float rsqrtf(float x) { return __nvvm_rsqrt_approx_f(x); }
PASSLENS_DEVICE float rsqrt(float x) { return __nvvm_rsqrt_approx_f(x); }
PASSLENS_TEMPLATE(typename X)
PASSLENS_DEVICE double rsqrt(PASSLENS_ANY(X) x) { return __nvvm_rsqrt_approx_d(x); }
PASSLENS_DEVICE float __log2f(float x) { return __nvvm_lg2_approx_f(x); }
PASSLENS_DEVICE float __powf(float x, float y) { return __nvvm_ex2_approx_f(y * __nvvm_lg2_approx_f(x)); }
PASSLENS_DEVICE float __expf(float x) { return __nvvm_ex2_approx_f(x * 1.44269504F); }
PASSLENS_DEVICE float __logf(float x) { return __nvvm_lg2_approx_f(x) * 0.693147181F; }
PASSLENS_DEVICE float __sinf(float x) { return __nvvm_sin_approx_f(x); }
PASSLENS_DEVICE float __cosf(float x) { return __nvvm_cos_approx_f(x); }
PASSLENS_DEVICE float __fdividef(float x, float y) { return __nvvm_div_approx_f(x, y); }
PASSLENS_DEVICE float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
PASSLENS_DEVICE void __sincosf(float x, float* sine, float* cosine) { *sine = __sinf(x), *cosine = __cosf(x); }

// One rounding, in the direction that the name gives. These are never fused with a neighbour.
PASSLENS_DEVICE float __fadd_rn(float x, float y) { return __nvvm_add_rn_f(x, y); }
PASSLENS_DEVICE float __fsub_rn(float x, float y) { return __nvvm_add_rn_f(x, -y); }
PASSLENS_DEVICE float __fmul_rn(float x, float y) { return __nvvm_mul_rn_f(x, y); }
PASSLENS_DEVICE float __fdiv_rn(float x, float y) { return __nvvm_div_rn_f(x, y); }
PASSLENS_DEVICE float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
PASSLENS_DEVICE float __frcp_rn(float x) { return __nvvm_div_rn_f(1, x); }
PASSLENS_DEVICE float __fsqrt_rn(float x) { return sqrtf(x); }
PASSLENS_DEVICE float __saturatef(float x) { return __nvvm_saturate_f(x); }
PASSLENS_DEVICE int __float2int_rn(float x) { return __nvvm_f2i_rn(x); }
PASSLENS_DEVICE int __float2int_rz(float x) { return __nvvm_f2i_rz(x); }
PASSLENS_DEVICE int __float2int_rd(float x) { return __nvvm_f2i_rm(x); }
PASSLENS_DEVICE int __float2int_ru(float x) { return __nvvm_f2i_rp(x); }
PASSLENS_DEVICE float __int2float_rn(int value) { return value; }

// Halves, as the compiler's own type, so that the operators work on them.

typedef _Float16 __half;
typedef _Float16 half;
PASSLENS_DEVICE half __float2half(float value) { return static_cast<half>(value); }
PASSLENS_DEVICE half __float2half_rn(float value) { return static_cast<half>(value); }
PASSLENS_DEVICE float __half2float(half value) { return value; }
PASSLENS_DEVICE half __hadd(half left, half right) { return left + right; }
PASSLENS_DEVICE half __hsub(half left, half right) { return left - right; }
PASSLENS_DEVICE half __hmul(half left, half right) { return left * right; }
PASSLENS_DEVICE half __hdiv(half left, half right) { return left / right; }
PASSLENS_DEVICE half __hneg(half value) { return -value; }
PASSLENS_DEVICE half __hfma(half x, half y, half z) { return __builtin_fmaf16(x, y, z); }

#undef PASSLENS_ANY
#undef PASSLENS_ATOMIC
#undef PASSLENS_BINARY
#undef PASSLENS_COORDINATES
#undef PASSLENS_DEVICE
#undef PASSLENS_INTEGERS
#undef PASSLENS_LIBDEVICE
#undef PASSLENS_LOAD
#undef PASSLENS_MATCH
#undef PASSLENS_MIXED
#undef PASSLENS_REDUCE
#undef PASSLENS_SHUFFLE
#undef PASSLENS_SHUFFLE_AS
#undef PASSLENS_TEMPLATE
#undef PASSLENS_TEST
#undef PASSLENS_UNARY
#undef PASSLENS_VECTORS
