// The kernels that every CUDA course has.
#define KERNEL extern "C" __global__ void

KERNEL saxpy(int count, float scale, const float* __restrict__ x, float* y) {
  for (int index = blockIdx.x * blockDim.x + threadIdx.x; index < count; index += gridDim.x * blockDim.x) {
    y[index] = scale * x[index] + y[index];
  }
}

KERNEL __launch_bounds__(256, 2) tiledProduct(const float* a, const float* b, float* c, int size) {
  constexpr int kTile = 16;
  __shared__ float left[kTile][kTile];
  __shared__ float right[kTile][kTile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * kTile + y;
  const int column = blockIdx.x * kTile + x;
  float sum = 0;
  for (int start = 0; start < size; start += kTile) {
    left[y][x] = row < size && start + x < size ? a[row * size + start + x] : 0;
    right[y][x] = column < size && start + y < size ? b[(start + y) * size + column] : 0;
    __syncthreads();
    for (int step = 0; step < kTile; ++step) {
      sum += left[y][step] * right[step][x];
    }
    __syncthreads();
  }
  if (row < size && column < size) {
    c[row * size + column] = sum;
  }
}

static __device__ int sumOverWarp(int value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_down_sync(~0U, value, distance);
  }
  return value;
}

KERNEL shuffleReduction(const int* values, int* total, int count) {
  __shared__ int partial[32];
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = sumOverWarp(index < count ? values[index] : 0);
  if (threadIdx.x % 32 == 0) {
    partial[threadIdx.x / 32] = sum;
  }
  __syncthreads();
  if (threadIdx.x < 32) {
    sum = sumOverWarp(threadIdx.x < blockDim.x / 32 ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0) {
      atomicAdd(total, sum);
    }
  }
}

KERNEL histogram(const unsigned char* bytes, unsigned* bins, int count) {
  __shared__ unsigned own[256];
  for (int bin = threadIdx.x; bin < 256; bin += blockDim.x) {
    own[bin] = 0;
  }
  __syncthreads();
  for (int index = blockIdx.x * blockDim.x + threadIdx.x; index < count; index += gridDim.x * blockDim.x) {
    atomicAdd(&own[bytes[index]], 1U);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < 256; bin += blockDim.x) {
    atomicAdd(&bins[bin], own[bin]);
  }
}

__constant__ float weights[3][3] = {{1, 2, 1}, {2, -12, 2}, {1, 2, 1}};

KERNEL stencil(const float* in, float* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) {
    return;
  }
  float sum = 0;
  for (int down = -1; down <= 1; ++down) {
    for (int across = -1; across <= 1; ++across) {
      const int place = min(max(y + down, 0), height - 1) * width + min(max(x + across, 0), width - 1);
      sum += weights[down + 1][across + 1] * __ldg(&in[place]);
    }
  }
  out[y * width + x] = sum;
}

KERNEL scan(const int* in, int* out) {
  extern __shared__ int running[];
  const unsigned own = threadIdx.x;
  running[own] = in[blockIdx.x * blockDim.x + own];
  for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
    __syncthreads();
    const int earlier = own >= distance ? running[own - distance] : 0;
    __syncthreads();
    running[own] += earlier;
  }
  out[blockIdx.x * blockDim.x + own] = running[own];
}

KERNEL transpose(const double* in, double* out, int size) {
  __shared__ double tile[8][9];
  tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * 8 + threadIdx.y) * size + blockIdx.x * 8 + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * 8 + threadIdx.y) * size + blockIdx.y * 8 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

KERNEL bitonicSort(int* values) {
  __shared__ int keys[128];
  const unsigned own = threadIdx.x;
  keys[own] = values[own];
  __syncthreads();
  for (unsigned run = 2; run <= blockDim.x; run *= 2) {
    for (unsigned distance = run / 2; distance > 0; distance /= 2) {
      const unsigned other = own ^ distance;
      if (other > own && (keys[own] > keys[other]) == ((own & run) == 0)) {
        const int kept = keys[own];
        keys[own] = keys[other];
        keys[other] = kept;
      }
      __syncthreads();
    }
  }
  values[own] = keys[own];
}

KERNEL sparseProduct(const int* starts, const int* columns, const float* values, const float* x, float* y, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) {
    float sum = 0;
    for (int entry = starts[row]; entry < starts[row + 1]; ++entry) {
      sum += values[entry] * x[columns[entry]];
    }
    y[row] = sum;
  }
}

KERNEL collatz(unsigned* steps) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned count = 0;
  for (unsigned long long number = index + 1; number != 1; ++count) {
    number = number % 2 == 0 ? number / 2 : 3 * number + 1;
  }
  steps[index] = count;
}

KERNEL attraction(const float4* bodies, float4* pulls, int count) {
  const float4 own = bodies[threadIdx.x];
  float4 pull = make_float4(0, 0, 0, 0);
  for (int index = 0; index < count; ++index) {
    const float4 other = bodies[index];
    const float3 apart = make_float3(other.x - own.x, other.y - own.y, other.z - own.z);
    const float inverse = rsqrtf(apart.x * apart.x + apart.y * apart.y + apart.z * apart.z + 1);
    const float strength = other.w * inverse * inverse * inverse;
    pull = make_float4(pull.x + apart.x * strength, pull.y + apart.y * strength, pull.z + apart.z * strength, 0);
  }
  pulls[threadIdx.x] = pull;
}
