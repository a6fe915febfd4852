// Kernels that the costs were chosen on. tests/bench/kernels.mjs has their launches.

extern "C" __global__ void saxpy(int n, float a, const float* x, float* y) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    y[i] += a * x[i];
  }
}

extern "C" __global__ void matmulNaive(int n, const float* a, const float* b, float* c) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    sum += a[row * n + k] * b[k * n + column];
  }
  c[row * n + column] = sum;
}

// A block of 16 by 16 threads makes 64 by 64 results.
extern "C" __global__ void matmulBlocked(int n, const float* a, const float* b, float* c) {
  __shared__ float left[16][64];
  __shared__ float right[16][64];
  const int x = threadIdx.x, y = threadIdx.y;
  float sums[4][4] = {};
  for (int start = 0; start < n; start += 16) {
    for (int i = 0; i < 4; ++i) {
      left[x][y * 4 + i] = a[(blockIdx.y * 64 + y * 4 + i) * n + start + x];
      right[y][x * 4 + i] = b[(start + y) * n + blockIdx.x * 64 + x * 4 + i];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k) {
      for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j) {
          sums[i][j] += left[k][y * 4 + i] * right[k][x * 4 + j];
        }
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      c[(blockIdx.y * 64 + y * 4 + i) * n + blockIdx.x * 64 + x * 4 + j] = sums[i][j];
    }
  }
}

extern "C" __global__ void transpose(int n, const float* in, float* out) {
  __shared__ float tile[32][33];
  for (int j = 0; j < 32; j += 8) {
    tile[threadIdx.y + j][threadIdx.x] = in[(blockIdx.y * 32 + threadIdx.y + j) * n + blockIdx.x * 32 + threadIdx.x];
  }
  __syncthreads();
  for (int j = 0; j < 32; j += 8) {
    out[(blockIdx.x * 32 + threadIdx.y + j) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y + j];
  }
}

extern "C" __global__ void reduce(const float* in, float* out) {
  __shared__ float partial[256];
  partial[threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x];
  __syncthreads();
  for (int step = 128; step > 0; step >>= 1) {
    if (threadIdx.x < step) {
      partial[threadIdx.x] += partial[threadIdx.x + step];
    }
    __syncthreads();
  }
  if (threadIdx.x == 0) {
    out[blockIdx.x] = partial[0];
  }
}

// A warp for each row.
extern "C" __global__ void softmax(int n, const float* in, float* out) {
  const float* row = in + blockIdx.x * n;
  float most = -INFINITY;
  for (int i = threadIdx.x; i < n; i += 32) {
    most = fmaxf(most, row[i]);
  }
  for (int distance = 16; distance > 0; distance /= 2) {
    most = fmaxf(most, __shfl_xor_sync(~0U, most, distance));
  }
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += 32) {
    sum += expf(row[i] - most);
  }
  for (int distance = 16; distance > 0; distance /= 2) {
    sum += __shfl_xor_sync(~0U, sum, distance);
  }
  for (int i = threadIdx.x; i < n; i += 32) {
    out[blockIdx.x * n + i] = expf(row[i] - most) / sum;
  }
}

extern "C" __global__ void gelu(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = in[i];
  out[i] = 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
}

extern "C" __global__ void rotary(const float2* in, float2* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float angle = blockIdx.x % 64 * powf(10000, threadIdx.x / -256.0f);
  const float2 pair = in[i];
  out[i] = make_float2(pair.x * cosf(angle) - pair.y * sinf(angle), pair.x * sinf(angle) + pair.y * cosf(angle));
}

extern "C" __global__ void bodies(int n, const float4* places, float4* forces) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 own = places[i];
  float4 force = make_float4(0, 0, 0, 0);
  for (int j = 0; j < n; ++j) {
    const float4 other = places[j];
    const float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
    const float inverse = rsqrtf(x * x + y * y + z * z + 0.01f);
    const float pull = other.w * inverse * inverse * inverse;
    force.x += x * pull;
    force.y += y * pull;
    force.z += z * pull;
  }
  forces[i] = force;
}

extern "C" __global__ void convolve(int n, const float* in, const float* weights, float* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x + 4 < n && y + 4 < n) {
    float sum = 0;
    for (int i = 0; i < 5; ++i) {
      for (int j = 0; j < 5; ++j) {
        sum += in[(y + i) * n + x + j] * weights[i * 5 + j];
      }
    }
    out[y * n + x] = sum;
  }
}
