// What the GPU's costs make of loops, calls and addresses, and that the results stay right.
import assert from "node:assert/strict";
import { test } from "node:test";
import { kernelFiles, ourPtx } from "../bench/kernels.mjs";
import { compileOrThrow, describeDiagnostics, launch } from "../support/index.mjs";
import { assemble } from "./tools.mjs";

const fromCuda = (source, options) => compileOrThrow(source, { language: "cuda", target: "ptx", ...options });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function run(ptx, args, options = {}) {
  const result = launch(ptx, { arguments: args, ...options });
  assert.equal(describeDiagnostics(result), "");
  return [...result.buffers[0]];
}

test("no kernel of the benchmark has local memory or a call, and only one has doubles", () => {
  const ptx = kernelFiles.map(ourPtx).join("\n");
  assert.doesNotMatch(ptx, /\.local|call/);
  assert.doesNotMatch(ptx.replace(/\.entry heat\b[\s\S]*?^\}/m, ""), /\.f64/);
});

test("an accumulator of 4 by 4 or 8 by 8 ends in registers, though a function fills it", () => {
  for (const size of [4, 8]) {
    const square = `for (int i = 0; i < ${size}; ++i) for (int j = 0; j < ${size}; ++j)`;
    const ptx = fromCuda(`
      __device__ void add(float sums[][${size}], const float* row) { ${square} sums[i][j] += row[i] * row[j + 1]; }
      __global__ void kernel(float* out, const float* in, int n) {
        float sums[${size}][${size}] = {};
        for (int k = 0; k < n; ++k) add(sums, in + k);
        ${square} out[i * ${size} + j] = sums[i][j];
      }`);
    assert.doesNotMatch(ptx, /\.local/);
    const cell = (i, j) => times(3, (k) => (k + i) * (k + j + 1)).reduce((sum, product) => sum + product);
    const expected = times(size * size, (at) => cell(Math.floor(at / size), at % size));
    assert.deepEqual(run(ptx, [new Float32Array(size * size), Float32Array.from(times(12, Number)), 3]), expected);
  }
});

test("a loop that halves or doubles its counter is replaced by its trips", () => {
  const loops = [
    ["int d = 16; d > 0; d /= 2", [16, 8, 4, 2, 1]],
    ["unsigned d = 1; d < 32; d <<= 1", [1, 2, 4, 8, 16]],
    ["int d = 27; d; d /= 3", [27, 9, 3, 1]],
  ];
  for (const [header, counters] of loops) {
    const source = `__global__ void kernel(int* out) { for (${header}) { out[0] = out[0] * 3 + out[d]; EXIT } }`;
    const whole = fromCuda(source.replace("EXIT", ""));
    assert.doesNotMatch(whole, /bra/, header);
    const fold = (some) => some.reduce((total, counter) => total * 3 + counter, 0);
    assert.equal(run(whole, [Int32Array.from(times(32, Number))])[0], fold(counters));
    const leaving = fromCuda(source.replace("EXIT", `if (out[d] == ${counters[2]}) break;`));
    assert.equal(run(leaving, [Int32Array.from(times(32, Number))])[0], fold(counters.slice(0, 3)));
  }
});

test("a short loop that loads is unrolled for any count, unless a pragma forbids it", () => {
  const sum = (pragma) =>
    fromCuda(`__global__ void kernel(int* out, const int* in, int n) {
      int sum = 0;
      ${pragma}
      for (int i = 0; i < n; ++i) sum = sum * 2 + in[i];
      *out = sum;
    }`);
  assert.equal(sum("#pragma unroll 1").match(/ld\.global/g).length, 1);
  const ptx = sum("");
  assert.equal(ptx.match(/ld\.global/g).length, 5);
  for (let count = 0; count < 10; ++count) {
    const expected = times(count, Number).reduce((total, value) => total * 2 + value, 0);
    assert.deepEqual(run(ptx, [new Int32Array(1), Int32Array.from(times(10, Number)), count]), [expected]);
  }
});

test("an address is an earlier one plus a constant only where its index cannot wrap", () => {
  const cases = [
    ["add nsw", "sext", 5, true],
    ["add nuw", "zext", 5, true],
    ["or disjoint", "sext", 5, true],
    ["add nuw", "sext", 127, false],
    ["add nsw", "zext", -1, false],
    ["add", "zext", -1, false],
    ["or", "zext", 7, false],
  ];
  for (const [operation, extension, index, isShared] of cases) {
    const load = (name) => `%${name}.wide = ${extension} i8 %${name} to i64
      %${name}.place = getelementptr i32, ptr %middle, i64 %${name}.wide
      %${name}.value = load i32, ptr %${name}.place`;
    const ir = `define ptx_kernel void @kernel(ptr %out, ptr %in, i8 %first) {
      %middle = getelementptr i32, ptr %in, i64 128
      %second = ${operation} i8 %first, 2
      ${load("first")}
      ${load("second")}
      %both = sub i32 %second.value, %first.value
      store i32 %both, ptr %out
      ret void
    }`;
    const ptx = compileOrThrow(ir, { target: "ptx", passes: "dce" });
    assert.equal(/\+8\]/.test(ptx), isShared, `${operation}, ${extension}`);
    const extend = (byte) => (extension === "sext" ? Int8Array : Uint8Array).of(byte)[0];
    const expected = extend(operation.startsWith("or") ? index | 2 : index + 2) - extend(index);
    assert.deepEqual(run(ptx, [new Int32Array(1), Int32Array.from(times(400, Number)), index]), [expected]);
  }
});

test("mathematics is copied into each kernel that uses it, and called for size, at -O0 and for vectors", () => {
  const kernel = (name, attributes = "", type = "float") => `define ptx_kernel void @${name}(ptr %place) ${attributes} {
    %x = load ${type}, ptr %place
    %sine = call ${type} @llvm.sin(${type} %x)
    store ${type} %sine, ptr %place
    %again = load float, ptr %place
    %result = call float @log1pf(float %again)
    store float %result, ptr %place
    ret void
  }`;
  const [a, b, small, wide] = [kernel("a"), kernel("b"), kernel("small", "optsize"), kernel("wide", "", "<2 x float>")];
  const modules = [
    [[a, b], {}, false],
    [[a, b], { optLevel: 0 }, true],
    [[a, small, b], {}, true],
    [[wide, a], {}, true],
  ];
  for (const [kernels, options, hasCalls] of modules) {
    const ir = kernels.join("\n").replace("<2 x float> @llvm.sin", "$&.v2f32").replaceAll("sin(", "sin.f32(");
    const ptx = compileOrThrow(`${ir}\ndeclare float @log1pf(float)`, { target: "ptx", ...options });
    assert.equal(/\.func/.test(ptx), hasCalls);
    assert.equal(/call/.test(/\.entry a\b[\s\S]*?^\}/m.exec(ptx)[0]), options.optLevel === 0);
    for (const name of assemble(ptx, ["-arch=sm_80", "-O0"]).keys()) {
      const [found] = run(ptx, [Float32Array.of(1e6, 0)], { function: name });
      assert.ok(Math.abs(found - Math.log1p(Math.sin(1e6))) < 1e-6, name);
    }
  }
});
