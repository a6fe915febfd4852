// The forms of C++ that our front end takes in kernels, against clang's reading of them; and those that it refuses.
import assert from "node:assert/strict";
import test from "node:test";
import { irFromCuda } from "../ptx/tools.mjs";
import { compile, describeDiagnostics, launch } from "../support/index.mjs";

const kernel = `
constexpr int kSize = 4;
const int kTwice = 2 * kSize;
using Index = unsigned;
struct Empty {};
struct Pair { int low, high; };
__constant__ float weights[kSize] = {0.5f, 1, 2};
__device__ int which(bool) { return 1; }
__device__ int which(int, int scale = 10) { return 2 * scale; }
__device__ int which(double) { return 3; }
__device__ int which(const int *) { return 4; }
__device__ void exchange(int &a, int &b) { int kept = a; a = b; b = kept; }
__device__ int &larger(Pair &pair) { if (pair.low > pair.high) return pair.low; return pair.high; }
__device__ Pair ordered(const Pair &pair) { return {min(pair.low, pair.high), max(pair.low, pair.high)}; }
__global__ void forms(int *out, int n) {
  __shared__ int cells[kTwice];
  Index next(0);
  auto half = n / 2.0f;
  Pair pair{n, -n};
  exchange(pair.low, pair.high);
  larger(pair) += 100;
  cells[threadIdx.x] = static_cast<int>(half * weights[2]) + int(half);
  auto &cell = cells[0];
  out[next++] = which(n < 3) + which('a') + which(half) + which(out) + which(n, 1000);
  out[next++] = ordered(pair).high + ordered(Pair{5, 4}).low;
  out[next++] = sizeof(Empty) + sizeof('a') + sizeof(n < 3) + (n > 1 and not false);
  out[next++] += next;
  out[next] = cell + reinterpret_cast<int &>(half) + (int)sqrt(n * 7);
}`;

test("a kernel in the subset of C++ computes what clang's does, under clang's name", () => {
  const options = { function: "_Z5formsPii", grid: 1, block: 1, arguments: [new Int32Array(5), 7] };
  const theirs = launch(irFromCuda(kernel), options);
  assert.equal(theirs.status, "ok", describeDiagnostics(theirs));
  for (const optLevel of [0, 2]) {
    const ours = launch(kernel, { ...options, language: "cuda", optLevel });
    assert.deepEqual(ours.buffers, theirs.buffers, describeDiagnostics(ours));
  }
});

test("the rest of C++ is refused with the way through clang", () => {
  const inKernel = (text) => `__global__ void k(int *p) { int a[2] = {}; ${text} }`;
  for (const source of [
    "template <int N> __global__ void k(int *p) { *p = N; }",
    "struct V { int x; __device__ int get() const { return x; } };\n__global__ void k(V *v) { v->get(); }",
    "class V { public: int x; };\n__global__ void k(V *v) { v->x = 1; }",
    "namespace n { __device__ int f() { return 1; } }",
    "constexpr int f(int x) { return x; }\n__global__ void k(int *p) { *p = f(2); }",
    inKernel("for (int x : a) *p += x;"),
    inKernel("auto f = [](int x) { return x; };"),
    inKernel("if (int x = *p) *p = x + 1;"),
    inKernel("(*p ? a[0] : a[1]) = 1;"),
    inKernel("p = new int;"),
  ]) {
    const result = compile(source, { language: "cuda" });
    assert.equal(result.status, "unsupported", `${source}\n${describeDiagnostics(result)}`);
    assert.match(result.diagnostics[0].message, /clang/);
  }
});

test("the uses of what is left to clang are no errors of their own", () => {
  const source = `__device__ float2 operator+(float2 a, float2 b) { return make_float2(a.x + b.x, a.y + b.y); }
    __global__ void add(float2 *p) { p[0] = p[1] + p[2]; }`;
  const { status, diagnostics } = compile(source, { language: "cuda" });
  assert.deepEqual([status, diagnostics.length], ["unsupported", 1]);
});
