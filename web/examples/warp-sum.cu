extern "C" __global__ void warp_sum(int *values) {
  int sum = values[threadIdx.x];
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_xor_sync(0xffffffff, sum, step);
  values[threadIdx.x] = sum;
}
