// Accesses of each width at a stride and an offset, one of a kind in each kernel, so that none can be joined.

#define ACCESSES(Type)                                                                                \
  extern "C" __global__ void global_##Type(const Type* in, Type* out, int stride, int offset) {       \
    out[threadIdx.x * stride + offset + 1] = in[threadIdx.x * stride + offset];                       \
  }                                                                                                   \
  extern "C" __global__ void shared_##Type(const Type* in, Type* out, int stride, int offset) {       \
    __shared__ Type staged[1100];                                                                     \
    staged[threadIdx.x * stride + offset] = in[0];                                                    \
    __syncthreads();                                                                                  \
    out[threadIdx.x] = staged[(31 - threadIdx.x) * stride + offset];                                  \
  }

ACCESSES(char)
ACCESSES(float)
ACCESSES(double)
ACCESSES(float4)
