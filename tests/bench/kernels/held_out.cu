// Kernels that no cost was chosen on. tests/bench/kernels.mjs has their launches.

__device__ static float normalBelow(float x) {
  return 0.5f + 0.5f * erff(x * 0.70710678f);
}

extern "C" __global__ void options(const float* prices, const float* years, float* calls) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float price = prices[i] + 1, time = years[i] + 0.25f;
  const float spread = 0.3f * sqrtf(time);
  const float above = (logf(price / 1.5f) + 0.065f * time) / spread;
  calls[i] = price * normalBelow(above) - 1.5f * expf(-0.02f * time) * normalBelow(above - spread);
}

extern "C" __global__ void histogram(int n, const float* in, unsigned* counts) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    atomicAdd(&own[(int)(in[i] * 256) & 255], 1U);
  }
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

extern "C" __global__ void mandelbrot(int n, unsigned* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const float real = 3.0f * x / n - 2, imaginary = 3.0f * y / n - 1.5f;
  float a = 0, b = 0;
  unsigned steps = 0;
  for (; steps < 100 && a * a + b * b < 4; ++steps) {
    const float next = a * a - b * b + real;
    b = 2 * a * b + imaginary;
    a = next;
  }
  out[y * n + x] = steps;
}

// The eight least distances to a row's points, kept in order.
extern "C" __global__ void nearest(int n, const float* points, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float least[8];
  for (int k = 0; k < 8; ++k) {
    least[k] = INFINITY;
  }
  for (int j = 0; j < n; ++j) {
    float distance = fabsf(points[j] - points[i]);
    for (int k = 0; k < 8; ++k) {
      const float kept = fminf(least[k], distance);
      distance = fmaxf(least[k], distance);
      least[k] = kept;
    }
  }
  for (int k = 0; k < 8; ++k) {
    out[i * 8 + k] = least[k];
  }
}

__device__ static void mix(unsigned* words, int a, int b, int c, int d) {
  const int turns[4] = {16, 12, 8, 7};
  for (int step = 0; step < 4; ++step) {
    const int sum = step % 2 ? c : a, added = step % 2 ? d : b, turned = step % 2 ? b : d;
    words[sum] += words[added];
    words[turned] ^= words[sum];
    words[turned] = words[turned] << turns[step] | words[turned] >> (32 - turns[step]);
  }
}

extern "C" __global__ void cipher(unsigned* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned words[16];
  for (int k = 0; k < 16; ++k) {
    words[k] = i * 16 + k;
  }
  for (int round = 0; round < 10; ++round) {
    for (int k = 0; k < 4; ++k) {
      mix(words, k, 4 + k, 8 + k, 12 + k);
    }
    for (int k = 0; k < 4; ++k) {
      mix(words, k, 4 + (k + 1) % 4, 8 + (k + 2) % 4, 12 + (k + 3) % 4);
    }
  }
  for (int k = 0; k < 16; ++k) {
    out[k * blockDim.x * gridDim.x + i] = words[k];
  }
}

extern "C" __global__ void heat(int n, const double* in, double* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1) {
    const int i = y * n + x;
    out[i] = in[i] + 0.2 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] - 4 * in[i]);
  }
}
