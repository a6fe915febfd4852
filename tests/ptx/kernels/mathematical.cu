// Kernels that need the runtime's mathematics, which `llc` cannot compile.
#define KERNEL extern "C" __global__ void

KERNEL softmax(const float* in, float* out, int width) {
  const float* row = in + blockIdx.x * width;
  float largest = -INFINITY;
  for (int index = threadIdx.x; index < width; index += 32) {
    largest = fmaxf(largest, row[index]);
  }
  for (int mask = 16; mask > 0; mask /= 2) {
    largest = fmaxf(largest, __shfl_xor_sync(~0U, largest, mask));
  }
  float sum = 0;
  for (int index = threadIdx.x; index < width; index += 32) {
    sum += expf(row[index] - largest);
  }
  for (int mask = 16; mask > 0; mask /= 2) {
    sum += __shfl_xor_sync(~0U, sum, mask);
  }
  for (int index = threadIdx.x; index < width; index += 32) {
    out[blockIdx.x * width + index] = expf(row[index] - largest) / sum;
  }
}

KERNEL activations(const float* in, float* out) {
  const float x = in[threadIdx.x];
  out[threadIdx.x] = 0.5F * x * (1 + tanhf(0.8F * x)) + logf(1 + powf(fabsf(x), 1.5F)) + sinf(x) * cos(x) + sqrtf(x * x + 1);
}
