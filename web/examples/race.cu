constexpr int threads = 128;

extern "C" __global__ void reduce(
    const float *in, float *out) {
  __shared__ float part[threads];
  int t = threadIdx.x;
  part[t] = in[blockIdx.x * threads + t];
  for (int gap = threads / 2; gap > 0; gap /= 2) {
    // __syncthreads();
    if (t < gap)
      part[t] += part[t + gap];
  }
  if (t == 0)
    out[blockIdx.x] = part[0];
}
