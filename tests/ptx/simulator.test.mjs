// What the simulator reports, on PTX that is written by hand.
import assert from "node:assert/strict";
import { test } from "node:test";
import { randomSource } from "../generate/tangled.mjs";
import { compileOrThrow, describeDiagnostics, launch } from "../support/index.mjs";
import { kernelCases } from "./cases.mjs";
import { assemble, cudaIr } from "./tools.mjs";

// %r0 is the thread's number, %rd0 the buffer, and %rd1 the thread's word of it.
const kernel = (body) => `.version 7.8
.target sm_80
.address_size 64
.shared .align 4 .b8 tile[64];
.visible .entry probe(.param .u64 buffer) {
  .reg .b32 %r<9>; .reg .b64 %rd<9>; .reg .pred %p<4>; .reg .b16 %h<4>; .local .align 4 .b8 own[8];
  mov.u32 %r0, %tid.x; ld.param.u64 %rd0, [buffer]; mad.wide.u32 %rd1, %r0, 4, %rd0;
${body}
}`;
const markedLine = (text) => text.split("\n").findIndex((line) => line.includes("// here")) + 1;
const run = (body, options = {}) => launch(kernel(body), { block: 64, arguments: ["u32[64]"], ...options });
const split = "setp.lt.u32 %p0, %r0, 32;";
const odd = "and.b32 %r1, %r0, 1; setp.eq.u32 %p0, %r1, 1;";

for (const [name, body, kind, thread, message] of [
  [
    "a store past a buffer",
    "st.global.u32 [%rd1+4], 1; // here",
    "out-of-bounds",
    63,
    /offset 256 of 'argument 1', which has 256 bytes/,
  ],
  ["a load before a buffer", "ld.u32 %r1, [%rd1+-4]; // here", "out-of-bounds", 0, /offset -4 of 'argument 1'/],
  ["a null pointer", "mov.u64 %rd2, 0;\nld.u32 %r1, [%rd2+8]; // here", "out-of-bounds", 0, /null pointer/],
  [
    "a shared array's end",
    "mov.u32 %r1, tile; mad.lo.u32 %r1, %r0, 4, %r1;\nst.shared.u32 [%r1], 1; // here",
    "out-of-bounds",
    16,
    /offset 64 of 'tile'/,
  ],
  ["a local array's end", "ld.local.u32 %r1, [own+8]; // here", "out-of-bounds", 0, /local memory.*'own'/],
  ["an address of another space", "ld.shared.u32 %r1, [%rd1]; // here", "out-of-bounds", 0, /shared memory/],
  ["a misaligned vector", "ld.global.v2.u32 {%r1, %r2}, [%rd1]; // here", "misaligned", 1, /8 bytes/],
  [
    "warps at different barriers",
    `${split}\n@%p0 bar.sync 0; // here\n@!%p0 bar.sync 1;`,
    "deadlock",
    0,
    /32 wait on PTX line 9; 32 wait on PTX line 10/,
  ],
  ["one warp at two barriers", `${odd}\n@%p0 bar.sync 0;\n@!%p0 bar.sync 0; // here`, "deadlock", 0, /PTX line 9/],
  ["a barrier for too many", "bar.sync 1, 96; // here", "deadlock", 0, /64 wait/],
  [
    "a shuffle that some skip",
    `${odd}\n@%p0 shfl.sync.idx.b32 %r1, %r0, 0, 31, -1;\nbar.sync 0; // here`,
    "deadlock",
    0,
    /32 wait on PTX line 9/,
  ],
  ["a trap", "setp.eq.u32 %p0, %r0, 41;\n@%p0 trap; // here", "trap", 41, /trap/],
  ["an instruction that is not simulated", "fns.b32 %r1, %r0, 0, 1; // here", "unsupported", 0, /'fns.b32'/],
]) {
  test(`${name} is reported with its line and thread`, () => {
    assemble(kernel(body), ["-arch=sm_80", "-O0"]);
    const { error, diagnostics, status } = run(body);
    const line = markedLine(kernel(body));
    assert.deepEqual(
      [error.kind, error.ptxLine, error.thread, diagnostics.at(-1).line],
      [kind, line, [thread, 0, 0], line],
    );
    assert.match(error.message, message);
    assert.equal(status, kind === "unsupported" ? "unsupported" : "invalid");
  });
}

test("endless loops, stacks and grids meet a limit", () => {
  assert.equal(run("again: bra again;", { stepLimit: 1000 }).error.kind, "limit");
  assert.equal(run("ret;", { grid: [2 ** 31 - 1, 65535, 65535], stepLimit: 1000 }).error.kind, "limit");
  assert.match(run("again: alloca.u64 %rd2, 4096; bra again;", { memoryLimit: 1e6 }).error.message, /1000000 bytes/);
});

test("a barrier opens without the threads that have exited, with a warning", () => {
  const result = run(`${odd} @%p0 ret;\nbar.red.popc.u32 %r1, 0, !%p0; st.u32 [%rd1], %r1;`);
  assert.deepEqual([result.status, result.buffers[0][2], result.buffers[0][3]], ["ok", 32, 0]);
  assert.match(describeDiagnostics(result), /^9:0: warning: .* 32 threads of the block exit/);
});

test("a named barrier lets one warp hand a value to another", () => {
  const body = `${split} @!%p0 st.shared.u32 [tile], 7; @!%p0 bar.arrive 3, 64; @!%p0 ret;
    bar.sync 3, 64; ld.shared.u32 %r1, [tile]; st.u32 [%rd1], %r1;`;
  assert.deepEqual([...run(body).buffers[0]], [...Array(32).fill(7), ...Array(32).fill(0)]);
});

test("only a branch that splits a warp is divergent, and the warp meets again after it", () => {
  const body = `${split} @%p0 bra next;
next: ${odd}
  @%p0 bra aside; // here
back: activemask.b32 %r2; st.u32 [%rd1], %r2; ret;
aside: bra back;`;
  const { divergentBranches, buffers, counts } = run(body, { grid: 3 });
  const sample = { warp: 0, lanes: 0xffffffff, leaving: 0xaaaaaaaa };
  assert.deepEqual(divergentBranches, [
    { executions: 6, divergences: 6, ptxLine: markedLine(kernel(body)), line: 0, sample },
  ]);
  assert.deepEqual([...buffers[0]], Array(64).fill(2 ** 32 - 1));
  assert.deepEqual([counts.warpInstructions, counts.globalAccesses, counts.genericAccesses], [6 * 12, 192, 192]);
});

test("rounding modes, saturation and bit operations give what the PTX manual says", () => {
  for (const [instruction, expected] of [
    ["add.rz.f32 %r1, 0f3F800000, 0fA0000000", 0x3f7fffff],
    ["add.rp.f32 %r1, 0f3F800000, 0f00000001", 0x3f800001],
    ["add.rm.f32 %r1, 0f3F800000, 0fBF800000", 0x80000000],
    ["mul.rz.f32 %r1, 0f7F000000, 0f7F000000", 0x7f7fffff],
    ["div.rm.f32 %r1, 1.0, 3.0", 0x3eaaaaaa],
    ["div.rp.f64 %rd2, 1.0, 3.0; cvt.u32.u64 %r1, %rd2", 0x55555556],
    ["mul.ftz.f32 %r1, 0f00400000, 4.0", 0],
    ["cvt.rz.f32.u32 %r1, 0xffffffff", 0x4f7fffff],
    ["cvt.rni.s32.f32 %r1, 2.5", 2],
    ["cvt.rzi.s32.f32 %r1, -1e30", 0x80000000],
    ["cvt.sat.u8.s32 %r1, 300", 255],
    ["cvt.rn.f16x2.f32 %r1, 1.0, 65520.0", 0x3c007c00],
    ["min.f32 %r1, 0f7FC00000, 2.0", 0x40000000],
    ["shl.b32 %r1, 1, 32", 0],
    ["shr.s32 %r1, -8, 99", 0xffffffff],
    ["bfe.s32 %r1, 0x0f00, 8, 4", 0xffffffff],
    ["bfi.b32 %r1, 5, 0xffff, 4, 8", 0xf05f],
    ["prmt.b32 %r1, 0x03020180, 0x07060504, 0x8471", 0xff040701],
    ["lop3.b32 %r1, 12, 10, 9, 0xe8", 8],
    ["sub.cc.u32 %r2, 0, 1; subc.u32 %r1, 5, 2", 2],
  ]) {
    assert.equal(run(`${instruction}; st.u32 [%rd0], %r1;`, { block: 1 }).buffers[0]?.[0], expected, instruction);
  }
});

test("a fused product that underflows keeps its sign when zero is added", () => {
  const fused = "fma.rn.f64 %tiny, 0d0010000000000000, 0d8010000000000000, 0d0000000000000000;";
  const { buffers } = run(`.reg .f64 %tiny; ${fused} st.f64 [%rd0], %tiny;`, { block: 1 });
  assert.deepEqual([...buffers[0].slice(0, 2)], [0, 0x80000000]);
});

test("malformed PTX is refused with its line", () => {
  for (const [body, message] of [
    ["add.u32 %r1, %r9, 1;", /'%r9' is not declared/],
    ["add.u32 %r1, %r2;", /needs 3 operands/],
    ["bra nowhere;", /no label 'nowhere'/],
    ["mov.u32 %r1, 12z;", /expected a number/],
    ["{".repeat(100), /nest more than 64/],
    [".local .b8 huge[99999999][99999999];", /whole number up to/],
  ]) {
    const result = run(body);
    assert.notEqual(result.status, "ok");
    assert.match(describeDiagnostics(result), new RegExp(`^8:0: error: .*${message.source}`));
  }
});

test("PTX with words swapped, dropped or repeated is refused or run, within the limits", () => {
  const { below, pick } = randomSource(3);
  const words = compileOrThrow(cudaIr("features"), { target: "ptx" }).split(/(?=[\s,;[\]{}().])/);
  const statuses = new Set();
  for (let round = 0; round < Number(process.env.PASSLENS_MUTATIONS ?? 150); round++) {
    const changed = words.toSpliced(below(words.length), below(2), ...(below(4) === 0 ? [] : [pick(words)]));
    const { status } = launch(changed.join(""), { ...pick(kernelCases.features).options, stepLimit: 20000 });
    statuses.add(status);
  }
  assert.ok(statuses.has("ok") && statuses.has("invalid") && !statuses.has("internal"));
});

test("by default an endless block stops long before the limit of a whole grid", () => {
  const { error, counts } = run("again: bra again;", { block: 1024 });
  assert.equal(error.kind, "limit");
  assert.match(error.message, /block did not finish within 20000000 instructions/);
  assert.ok(counts.warpInstructions < 700_000);
  assert.ok(run("again: bra again;", { block: 1024, stepLimit: 800_000 }).counts.warpInstructions > 700_000);
});

test("a buffer that nearly fills the memory limit runs, beside the module's own variables", () => {
  const source = "__device__ int seven = 7; __global__ void last(int *all, int n) { all[n - 1] = seven; }";
  const { status, buffers } = launch(source, { language: "cuda", arguments: [new Int32Array(6e7), 6e7] });
  assert.deepEqual([status, buffers[0].at(-1)], ["ok", 7]);
});
