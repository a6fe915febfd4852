// Data races. Each kernel is right as it stands, and races once the statement in RACES_WITHOUT is taken out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compileOrThrow, describeDiagnostics, launch } from "../support/index.mjs";
import { kernelCases } from "./cases.mjs";
import { cudaIr, irFromCuda, llcPtx } from "./tools.mjs";

const lock = (acquire, release) => `
  if (t % 32 == 0) {
    while (atomicCAS(${acquire}, 0, 1) != 0) {}
    out[1] = *(volatile int*)&out[1] + 1;
    ${release};
    atomicExch(${acquire}, 0);
  }`;

/** By name: the blocks, and the body for 64 threads `t`, with `s` in shared memory and `out` in global. */
const kernels = {
  readAfterWrite: [1, "s[t] = t; RACES_WITHOUT(__syncthreads()); out[t] = s[63 - t];"],
  writeAfterRead: [
    1,
    "s[t] = t; __syncthreads(); out[t] = s[t % 32]; RACES_WITHOUT(__syncthreads()); if (t == 40) s[3] = 0; __syncthreads(); out[t] += s[t];",
  ],
  lastWarpWrites: [1, "out[64 + t] = out[0]; RACES_WITHOUT(__syncthreads()); if (t == 63) out[0] = 9;"],
  withinWarp: [1, "s[t] = t; RACES_WITHOUT(__syncwarp()); out[t] = s[t ^ 1];"],
  halfWarps: [1, "s[t] = t; RACES_WITHOUT(__syncwarp(t & 16 ? 0xffff0000 : 0xffff)); out[t] = s[t ^ 15];"],
  acrossHalves: [
    1,
    "s[t] = t; __syncwarp(t & 16 ? 0xffff0000 : 0xffff); RACES_WITHOUT(__syncwarp()); out[t] = s[t ^ 16];",
  ],
  acrossWarps: [1, "s[t] = t; __syncwarp(); RACES_WITHOUT(__syncthreads()); out[t] = s[t ^ 32];"],
  bytesOfOneWord: [1, "((char*)s)[t] = t; RACES_WITHOUT(__syncthreads()); out[t] = s[t / 4];"],
  oneValue: [2, "if (t < 20) s[0] = 7; RACES_WITHOUT(__syncthreads()); out[0] = s[0];"],
  atomicsThenRead: [
    1,
    "if (t == 0) s[0] = 0; __syncthreads(); atomicAdd(s, 1); RACES_WITHOUT(__syncthreads()); out[t] = s[0];",
  ],
  lastBlock: [
    150,
    `
    if (t == 5) out[64 + blockIdx.x] = blockIdx.x;
    __syncthreads();
    if (t == 0) { RACES_WITHOUT(__threadfence()); s[0] = atomicAdd(out, 1); }
    __syncthreads();
    if (s[0] == gridDim.x - 1) for (int block = t; block < gridDim.x; block += 64) atomicAdd(out + 1, out[64 + block]);`,
  ],
  fenceBeforeBarrier: [
    3,
    `
    out[64 + blockIdx.x * 64 + t] = t;
    RACES_WITHOUT(__threadfence());
    __syncthreads();
    if (t == 0 && atomicAdd(out, 1) == 2) out[1] = out[64 + 9];`,
  ],
  lockInGrid: [3, lock("out", "__threadfence_block(); RACES_WITHOUT(__threadfence())")],
  lockInBlock: [1, `if (t == 0) s[0] = 0; __syncthreads(); ${lock("s", "RACES_WITHOUT(__threadfence_block())")}`],
};

const others = {
  sameValueThenRead: [3, "s[0] = 5; out[0] = 6; out[1 + blockIdx.x * 64 + t] = *(volatile int*)s * 0 + s[t / 64];"],
  neighbouringBytes: [2, "((char*)out)[blockIdx.x * 64 + t] = t;"],
  swapLoop: [
    2,
    "int seen = *out, guess; do { guess = seen; seen = atomicCAS(out, guess, guess + 2); } while (seen != guess);",
  ],
  twoBlocks: [2, "if (t == 3) out[2] = blockIdx.x + 1;"],
  neverWritten: [1, "if (t < 63) s[t] = t; __syncthreads(); out[t] = s[t];"],
  trustsVolatile: [
    1,
    "volatile int* v = s; v[t] = t; __syncthreads(); if (t < 32) { v[t] += v[t + 32]; v[t] += v[t + 16]; }",
  ],
};

const source = Object.entries({ ...kernels, ...others })
  .map(
    ([name, [, body]]) =>
      `extern "C" __global__ void ${name}(int* out) { __shared__ int s[64]; int t = threadIdx.x; ${body} }`,
  )
  .join("\n");
const [right, wrong] = ["statement", ""].map((kept) =>
  irFromCuda(`#define RACES_WITHOUT(statement) ${kept}\n${source}`),
);
const run = (code, name, options) =>
  launch(code, {
    function: name,
    grid: { ...kernels, ...others }[name][0],
    block: 64,
    arguments: ["i32[400]"],
    ...options,
  });

for (const [compiler, compile] of [
  ["ours", (ir) => compileOrThrow(ir, { target: "ptx" })],
  ["llc's", llcPtx],
]) {
  const [withOrder, without] = [right, wrong].map(compile);
  test(`in ${compiler} PTX, a kernel races only without what orders it`, () => {
    for (const name of Object.keys(kernels)) {
      assert.equal(describeDiagnostics(run(withOrder, name)), "", name);
      const { status, error } = run(without, name);
      assert.deepEqual([status, error?.kind], ["invalid", "race"], name);
    }
  });

  test(`in ${compiler} PTX, writes of one value, neighbouring bytes and a loop of swaps do not race`, () => {
    for (const name of ["sameValueThenRead", "neighbouringBytes", "swapLoop"]) {
      assert.equal(describeDiagnostics(run(withOrder, name)), "", name);
    }
  });
}

test("a race names both threads, both lines and the address, and the kernel runs to its end", () => {
  const { error, buffers, ptx } = run(right, "twoBlocks");
  assert.deepEqual([error.block[0], error.thread[0], error.other.block[0], error.other.thread[0]], [1, 3, 0, 3]);
  assert.match(ptx.split("\n")[error.other.ptxLine - 1], /st\.global/);
  assert.match(right.split("\n")[error.other.line - 1], /store i32/);
  assert.match(
    error.message,
    RegExp(
      `offset 8 of 'argument 1' in global memory .* thread \\(3, 0, 0\\) of block \\(0, 0, 0\\) on line ${error.other.line} `,
    ),
  );
  assert.equal(buffers[0][2], 2);
  assert.equal(run(right, "twoBlocks", { allowRaces: true }).status, "ok");
});

test("shared memory that was never written, and trust in volatile, get warnings", () => {
  assert.match(
    describeDiagnostics(run(right, "neverWritten")),
    /^\S+ warning: .*thread \(63, .*offset 252 .*never written$/,
  );
  assert.match(
    describeDiagnostics(run(right, "trustsVolatile")),
    /^\S+ warning: .*volatile does not keep threads in step/,
  );
});

test("each test kernel that loses a barrier is reported", () => {
  let count = 0;
  for (const file of ["classic", "features"]) {
    const lines = compileOrThrow(cudaIr(file), { target: "ptx" }).split("\n");
    for (const [index, line] of lines.entries()) {
      if (/^\s*bar(?:rier)?\.sync/.test(line)) {
        const [, name] = /entry (\w+)/.exec(lines.findLast((text, at) => at < index && /\.entry /.test(text)));
        const kernel = kernelCases[file].find((known) => known.name === name);
        const result = launch(lines.with(index, "").join("\n"), kernel.options);
        assert.equal(result.error?.kind, "race", `${name} without PTX line ${index + 1}`);
        count++;
      }
    }
  }
  assert.ok(count >= 10, `${count}`);
});
