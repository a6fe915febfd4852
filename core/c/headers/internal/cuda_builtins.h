// What clang has built in for CUDA, and what nvcc includes unasked. passlens.cuh stands on these.
#include <assert.h>
#include <iso646.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

struct dim3 { unsigned x, y, z; };
typedef int cudaError_t;
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;

#define CUDART_INF_F __builtin_inff()
#define CUDART_INF __builtin_inf()
#define CUDART_NAN_F __builtin_nanf("")
#define CUDART_PI_F 3.14159265F
#define CUDART_PI M_PI

extern const __device__ uint3 threadIdx __attribute__((fields_from("llvm.nvvm.read.ptx.sreg.tid")));
extern const __device__ uint3 blockIdx __attribute__((fields_from("llvm.nvvm.read.ptx.sreg.ctaid")));
extern const __device__ dim3 blockDim __attribute__((fields_from("llvm.nvvm.read.ptx.sreg.ntid")));
extern const __device__ dim3 gridDim __attribute__((fields_from("llvm.nvvm.read.ptx.sreg.nctaid")));
constexpr int warpSize = 32;

#define __NVVM(name) __asm__("llvm.nvvm." name)
#define __PURE_NVVM(name) __asm__("llvm.nvvm." name) __attribute__((const))

__device__ void __nvvm_bar_sync(int) __NVVM("barrier.cta.sync.aligned.all");
__device__ int __nvvm_bar_popc(int, bool) __NVVM("barrier.cta.red.popc.aligned.all");
__device__ bool __nvvm_bar_and(int, bool) __NVVM("barrier.cta.red.and.aligned.all");
__device__ bool __nvvm_bar_or(int, bool) __NVVM("barrier.cta.red.or.aligned.all");
#define __syncthreads() __nvvm_bar_sync(0)
#define __nvvm_bar0_popc(holds) __nvvm_bar_popc(0, holds)
#define __nvvm_bar0_and(holds) __nvvm_bar_and(0, holds)
#define __nvvm_bar0_or(holds) __nvvm_bar_or(0, holds)
#define __nvvm_atom_inc_gen_ui __builtin_uinc_wrap
#define __nvvm_atom_dec_gen_ui __builtin_udec_wrap

__device__ void __nvvm_bar_warp_sync(unsigned) __NVVM("bar.warp.sync");
__device__ void __nvvm_membar_cta() __NVVM("membar.cta");
__device__ void __nvvm_membar_gl() __NVVM("membar.gl");
__device__ void __nvvm_membar_sys() __NVVM("membar.sys");
__device__ long long __nvvm_read_ptx_sreg_clock64() __NVVM("read.ptx.sreg.clock64");
__device__ unsigned __nvvm_activemask() __NVVM("activemask");
__device__ unsigned __nvvm_vote_ballot_sync(unsigned, bool) __NVVM("vote.ballot.sync");
__device__ bool __nvvm_vote_all_sync(unsigned, bool) __NVVM("vote.all.sync");
__device__ bool __nvvm_vote_any_sync(unsigned, bool) __NVVM("vote.any.sync");
__device__ unsigned __nvvm_match_any_sync_i32(unsigned, int) __NVVM("match.any.sync.i32");
__device__ unsigned __nvvm_match_any_sync_i64(unsigned, long) __NVVM("match.any.sync.i64");
__device__ int __nvvm_redux_sync_add(int, unsigned) __NVVM("redux.sync.add");
__device__ int __nvvm_redux_sync_min(int, unsigned) __NVVM("redux.sync.min");
__device__ int __nvvm_redux_sync_max(int, unsigned) __NVVM("redux.sync.max");
__device__ int __nvvm_redux_sync_umin(int, unsigned) __NVVM("redux.sync.umin");
__device__ int __nvvm_redux_sync_umax(int, unsigned) __NVVM("redux.sync.umax");
__device__ int __nvvm_shfl_sync_idx_i32(unsigned, int, int, int) __NVVM("shfl.sync.idx.i32");
__device__ int __nvvm_shfl_sync_up_i32(unsigned, int, int, int) __NVVM("shfl.sync.up.i32");
__device__ int __nvvm_shfl_sync_down_i32(unsigned, int, int, int) __NVVM("shfl.sync.down.i32");
__device__ int __nvvm_shfl_sync_bfly_i32(unsigned, int, int, int) __NVVM("shfl.sync.bfly.i32");

__device__ int __nvvm_prmt(int, int, int) __PURE_NVVM("prmt");
__device__ int __nvvm_mul24_i(int, int) __PURE_NVVM("mul24.i");
__device__ int __nvvm_mul24_ui(int, int) __PURE_NVVM("mul24.ui");
__device__ int __nvvm_sad_i(int, int, int) __PURE_NVVM("sad.i");
__device__ double __nvvm_rsqrt_approx_d(double) __PURE_NVVM("rsqrt.approx.d");
__device__ float __nvvm_rsqrt_approx_f(float) __PURE_NVVM("rsqrt.approx.f");
__device__ float __nvvm_ex2_approx_f(float) __PURE_NVVM("ex2.approx.f32");
__device__ float __nvvm_lg2_approx_f(float) __PURE_NVVM("lg2.approx.f");
__device__ float __nvvm_sin_approx_f(float) __PURE_NVVM("sin.approx.f");
__device__ float __nvvm_cos_approx_f(float) __PURE_NVVM("cos.approx.f");
__device__ float __nvvm_saturate_f(float) __PURE_NVVM("saturate.f");
__device__ float __nvvm_div_approx_f(float, float) __PURE_NVVM("div.approx.f");
__device__ float __nvvm_add_rn_f(float, float) __PURE_NVVM("add.rn.f");
__device__ float __nvvm_mul_rn_f(float, float) __PURE_NVVM("mul.rn.f");
__device__ float __nvvm_div_rn_f(float, float) __PURE_NVVM("div.rn.f");
__device__ int __nvvm_f2i_rn(float) __PURE_NVVM("f2i.rn");
__device__ int __nvvm_f2i_rz(float) __PURE_NVVM("f2i.rz");
__device__ int __nvvm_f2i_rm(float) __PURE_NVVM("f2i.rm");
__device__ int __nvvm_f2i_rp(float) __PURE_NVVM("f2i.rp");
