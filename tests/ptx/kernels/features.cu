// A kernel for each part of the language that a back end has to do something about.
#define KERNEL extern "C" __global__ void

struct View {
  int* data;
  int strides[3];
  short bias;
};

struct Summary {
  char tag;
  double mean;
  int counts[5];
};

static __device__ __attribute__((noinline)) Summary bump(Summary summary, int which) {
  ++summary.counts[which];
  summary.mean *= 2;
  return summary;
}

KERNEL structs(View view, int* out) {
  const int own = threadIdx.x;
  const Summary first = {static_cast<char>(-own), 0.5 * own, {1, 2, 3, 4, 5}};
  const Summary second = bump(first, own % 5);
  out[own] = view.strides[own % 3] * view.bias + second.tag + static_cast<int>(second.mean) * 10 + second.counts[2] * 100 + first.counts[2];
}

KERNEL printing(long long large) {
  if (threadIdx.x == 1) {
    printf("%s %u: %5.2f %lld %c %#x %%\n", "block", blockIdx.x, 0.25F * blockIdx.x, large, 'a' + blockIdx.x, 255);
  }
}

KERNEL atomics(int* signs, unsigned* words, unsigned long long* longs, float* single, double* twice, unsigned char* bytes) {
  const int own = blockIdx.x * blockDim.x + threadIdx.x;
  atomicSub(&signs[0], own);
  atomicMin(&signs[1], 20 - own);
  atomicMax(&signs[2], own - 20);
  atomicOr(&signs[3], 1 << own % 20);
  atomicXor(&signs[4], own * own);
  atomicAnd(&signs[5], ~(1 << own % 7));
  atomicAdd(&signs[6], atomicExch(&signs[7], 5));
  atomicInc(&words[0], 9);
  atomicDec(&words[1], 9);
  for (unsigned seen = 0, expected = 1; seen != expected;) {
    expected = seen;
    seen = atomicCAS(&words[2], expected, expected * 3 + 1);
  }
  atomicAdd(&longs[0], 1ULL << (own % 50));
  atomicMax(&longs[1], ~0ULL - own);
  atomicAdd(single, 0.5F * own);
  atomicAdd(twice, 0.25 * own);
  __atomic_fetch_add(&bytes[own % 3], 7, __ATOMIC_SEQ_CST);
  __atomic_fetch_add(reinterpret_cast<unsigned short*>(bytes) + 3, 1000, __ATOMIC_RELAXED);
}

KERNEL spinLock(int* lock, volatile int* counter) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  *counter = *counter + 2;
  __threadfence();
  atomicExch(lock, 0);
}

KERNEL votes(unsigned* out) {
  const unsigned own = threadIdx.x;
  unsigned* row = out + own * 10;
  row[0] = __ballot_sync(~0U, own % 3 == 0);
  row[1] = __all_sync(~0U, own < 40) + 2 * __any_sync(~0U, own == 40);
  row[2] = __syncthreads_count(own % 5 == 0);
  row[3] = __syncthreads_and(own < 63) + 2 * __syncthreads_or(own == 63);
  row[4] = __shfl_sync(~0U, own * 7, 3, 8);
  row[5] = __shfl_up_sync(~0U, own, 2, 16);
  row[6] = static_cast<unsigned>(__shfl_xor_sync(~0U, 1.5 * own, 5) * 2);
  row[7] = __match_any_sync(~0U, own / 4);
  row[8] = __reduce_add_sync(~0U, own);
  if (own % 2 == 0) {
    row[9] = __shfl_down_sync(0x55555555, own, 2);
  }
}

KERNEL halves(const float* in, float* out, half* total) {
  const half x = __float2half(in[threadIdx.x]);
  const half y = __hfma(x, x, __float2half(0.5F));
  out[threadIdx.x] = __half2float(y > x ? y / __float2half(4) : -y);
  atomicAdd(total, __float2half(1));
}

KERNEL vectors(const float4* in, float4* out, const uchar4* pixels, int2* pairs) {
  const float4 value = __ldg(&in[threadIdx.x]);
  out[threadIdx.x] = make_float4(value.w, value.z * 2, value.y, value.x + 1);
  const uchar4 pixel = pixels[threadIdx.x];
  pairs[threadIdx.x] = make_int2(pixel.x + pixel.y, pixel.z - pixel.w);
}

static __device__ int fibonacci(int index) {
  return index < 2 ? index : fibonacci(index - 1) + fibonacci(index - 2);
}
static __device__ int twice(int value) {
  return value * 2;
}
static __device__ int square(int value) {
  return value * value;
}
__device__ int (*operations[])(int) = {fibonacci, twice, square};

KERNEL calls(int* out) {
  out[threadIdx.x] = operations[threadIdx.x % 3](threadIdx.x % 11) + fibonacci(threadIdx.x % 4);
}

KERNEL copies(const char* in, char* out, int length) {
  char own[40];
  memset(own, 7, sizeof own);
  memcpy(own + 1, in + threadIdx.x, length);
  __builtin_memmove(own + 3, own, 20);
  memcpy(out + threadIdx.x * 40, own, sizeof own);
}

KERNEL wideIntegers(const unsigned long long* in, unsigned long long* out) {
  const unsigned __int128 product = static_cast<unsigned __int128>(in[threadIdx.x]) * in[threadIdx.x + 1];
  const unsigned __int128 mixed = (product >> threadIdx.x * 4) + product % (in[0] | 1);
  out[threadIdx.x * 2] = static_cast<unsigned long long>(mixed);
  out[threadIdx.x * 2 + 1] = static_cast<unsigned long long>(mixed >> 64);
}

KERNEL switches(int* values) {
  int& own = values[threadIdx.x];
  switch (threadIdx.x % 9) {
    case 0: own = __popc(own); break;
    case 1: own = __clz(own); break;
    case 2: own = __brev(own); break;
    case 3: own /= 7; break;
    case 4: own = __mulhi(own, own); break;
    case 5: own = __builtin_bswap32(own); break;
    case 7: own = __ffs(own); break;
    default: own %= static_cast<int>(threadIdx.x);
  }
}

KERNEL assembly(unsigned* out) {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  unsigned sum = threadIdx.x;
  asm volatile("{\n\t.reg .pred odd;\n\tsetp.ne.u32 odd, %1, 0;\n\t@odd add.u32 %0, %0, %2;\n\t}" : "+r"(sum) : "r"(lane & 1), "n"(1000));
  out[threadIdx.x] = sum;
}

// Each arm has an effect, so the pointers meet in a phi, and only `unique-def` tells them apart again.
KERNEL nearOrFar(const int* far, int* out, int* misses) {
  __shared__ int near[32];
  const int own = threadIdx.x;
  const int* source;
  if (own < 32) {
    near[own] = -own;
    __syncwarp();
    source = &near[own ^ 1];
  } else {
    atomicAdd(misses, 1);
    source = &far[own];
  }
  out[own] = *source;
}
