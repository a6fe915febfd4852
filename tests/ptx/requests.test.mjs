// What a CUDA module says of its GPU, its memory and its functions is honoured, or refused by name.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRefused, compile, compileOrThrow, launch } from "../support/index.mjs";
import { assemble, irFromCuda } from "./tools.mjs";

const kernel = (attributes, body = "", rest = "") => `target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @kernel(ptr %out) ${attributes} {\n${body}\n ret void\n}\n${rest}`;

function run(ir, block, args, options = {}) {
  const { status, diagnostics, buffers } = launch(ir, { grid: 1, block, arguments: args, ...options });
  assert.equal(status, "ok", JSON.stringify(diagnostics));
  return buffers.map((buffer) => [...buffer]);
}

test("the GPU is the option's, else the module's, else sm_80", () => {
  const gpuOf = (ir, options) => /^\.target (\w+)/m.exec(compileOrThrow(ir, options))[1];
  assert.equal(gpuOf(kernel("")), "sm_80");
  assert.equal(gpuOf(kernel('"target-cpu"="sm_90a"')), "sm_90");
  assert.equal(gpuOf(kernel('"target-cpu"="sm_75"'), { gpu: "sm_86" }), "sm_86");
  assert.match(
    compile(kernel('"target-cpu"="sm_52"')).diagnostics[0].message,
    /made for sm_52, but the PTX is for sm_70/,
  );
});

test("what the GPU lacks is refused", () => {
  const reduces = kernel(
    "",
    "%sum = call i32 @llvm.nvvm.redux.sync.add(i32 1, i32 -1)\n store i32 %sum, ptr %out",
    "declare i32 @llvm.nvvm.redux.sync.add(i32, i32)",
  );
  assertRefused(reduces, /redux\.sync\.add needs sm_80/, { gpu: "sm_75" });
  assertRefused(kernel('"nvvm.cluster_dim"="2,1,1"'), /nvvm\.cluster_dim/);
  assertRefused("declare void @next()\ndefine void @f() {\n musttail call void @next()\n ret void\n}", /musttail/, {
    target: "ptx",
  });
});

test("clusters and managed variables reach ptxas and the simulator", () => {
  const ir = kernel(
    '"target-cpu"="sm_90" "nvvm.cluster_dim"="1,1,1"',
    "%value = load i32, ptr addrspace(1) @both\n store i32 %value, ptr %out",
    '@both = addrspace(1) global i32 9\n!nvvm.annotations = !{!0}\n!0 = !{ptr addrspace(1) @both, !"managed", i32 1}',
  );
  const ptx = compileOrThrow(ir);
  assert.match(ptx, /\.attribute\(\.managed\)[\s\S]*\.reqnctapercluster 1,1,1/);
  assemble(ptx, ["-arch=sm_90"]);
  assert.deepEqual(run(ir, 1, [new Int32Array(1)]), [[9]]);
});

test("only the library's own names, where they are builtins, become operations", () => {
  const calls = (name, attribute) =>
    kernel(
      "",
      `%y = call double @${name}(double 2.0) ${attribute}\n store double %y, ptr %out`,
      `declare double @${name}(double)`,
    );
  assert.doesNotMatch(compileOrThrow(calls("floor", "")), /call/);
  assert.match(compileOrThrow(calls("floor", "nobuiltin")), /call.*floor/);
  assert.match(compileOrThrow(calls("canonicalize", "")), /call.*canonicalize/);
});

test("subnormals are flushed where the function says so", () => {
  const body = `%x = load float, ptr %out\n %half = fmul float %x, 0.5\n %wide = fpext float %half to double
    %back = fptrunc double %wide to float\n store float %back, ptr %out`;
  const least = 2 ** -126;
  const flushing = kernel('"denormal-fp-math-f32"="preserve-sign,preserve-sign"', body);
  assemble(compileOrThrow(flushing));
  assert.deepEqual(run(flushing, 1, [Float32Array.of(least)]), [[0]]);
  assert.deepEqual(run(kernel("", body), 1, [Float32Array.of(least)]), [[least / 2]]);
});

test("an atomic on a local variable works, whether or not the variable is in sight", () => {
  for (const inlining of ["always_inline", "noinline"]) {
    const ir = irFromCuda(`__attribute__((${inlining})) __device__ int swap(int* place, int by) {
        return atomicCAS(place, atomicMax(place, by) + by, 1) + atomicAdd(place, 2); }
      extern "C" __global__ void kernel(int* out) {
        int own[2] = {};
        out[1] = swap(&own[out[0]], 3) + 10 * own[0];
        out[2] = swap(&out[3], 3);
      }`);
    assemble(compileOrThrow(ir));
    for (const optLevel of [0, 2]) {
      assert.deepEqual(run(ir, 1, [new Int32Array(4)], { optLevel }), [[0, 34, 4, 3]]);
    }
  }
});

test("the header's overloads keep their arguments' types", () => {
  const ir = irFromCuda(`template <class A, class B> constexpr bool same = __is_same(A, B);
    extern "C" __global__ void kernel(double* real, long long* whole, unsigned* peers) {
      static_assert(same<decltype(exp(1.0f)), float> && same<decltype(exp(1)), double> && same<decltype(pow(2.0f, 2)), double>);
      static_assert(same<decltype(fma(1.0f, 1.0f, 1.0f)), float> && same<decltype(__reduce_add_sync(1, 1u)), unsigned>);
      int lane = threadIdx.x;
      peers[lane] = __match_any_sync(3, real[lane]) + 4 * __match_any_sync(3, whole[lane]);
      real[lane] = abs(real[lane]) + abs(-0.5f) + min(8.0f, 9.0);
      whole[lane] = abs(whole[lane]) + __hadd(4, 8);
    }`);
  const args = [Float64Array.of(-0.25, -0.75), BigInt64Array.of(-(2n ** 40n), -(2n ** 41n)), new Uint32Array(2)];
  assert.deepEqual(run(ir, 2, args), [
    [8.75, 9.25],
    [2n ** 40n + 6n, 2n ** 41n + 6n],
    [5, 10],
  ]);
});
