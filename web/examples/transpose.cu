constexpr int N = 32;

extern "C" __global__ void naive(
    const float *in, float *out) {
  int x = threadIdx.x, y = threadIdx.y;
  out[x * N + y] = in[y * N + x];
}

extern "C" __global__ void tiled(
    const float *in, float *out) {
  __shared__ float tile[N][N];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[y * N + x];
  __syncthreads();
  out[y * N + x] = tile[x][y];
}

extern "C" __global__ void padded(
    const float *in, float *out) {
  __shared__ float tile[N][N + 1];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[y * N + x];
  __syncthreads();
  out[y * N + x] = tile[x][y];
}
