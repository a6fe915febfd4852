// The PTX back end on IR that is written by hand: names, data, the ABI, intrinsics, and what the optimizer must respect.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compile, compileOrThrow, describeDiagnostics, launch, root } from "../support/index.mjs";
import { assemble, cudaIr, llcPtx } from "./tools.mjs";

const ptxOf = (ir, options) => compileOrThrow(ir, { target: "ptx", ...options });
const count = (text, pattern) => text.match(pattern)?.length ?? 0;

/** What a kernel of one buffer leaves there. ptxas must accept it too. */
function resultsOf(ptx, length, options = {}) {
  assemble(ptx, ["-arch=sm_80", "-O0"]);
  const result = launch(ptx, { arguments: [`i32[${length}]`], ...options });
  assert.equal(describeDiagnostics(result), "");
  return [...result.buffers[0]];
}

const storeAll = (values) =>
  values
    .map(
      (value, index) =>
        `%at${index} = getelementptr i32, ptr %out, i32 ${index}\nstore i32 ${value}, ptr %at${index}\n`,
    )
    .join("");

test("unique-def saves instructions and generic loads", () => {
  const example = readFileSync(join(root, "tests/ptx/near-or-far.ll"), "utf8");
  for (const [ir, name] of [
    [example, "near_or_far"],
    [cudaIr("features"), "nearOrFar"],
  ]) {
    const options = { function: name, block: 64, arguments: ["i32[64]=iota", "i32[64]", "i32[1]"] };
    const [on, off] = [[], ["unique-def"]].map((disable) => launch(ir, { ...options, disable }));
    assert.deepEqual(on.buffers, off.buffers);
    assert.deepEqual([on.counts.genericAccesses, off.counts.genericAccesses], [0, 64]);
    assert.ok(on.counts.warpInstructions < off.counts.warpInstructions);
  }
});

test("unique-def merges the constants of 300 successors", () => {
  const arms = Array.from({ length: 300 }, (_, index) => index);
  const ir = `define ptx_kernel void @k(ptr %out) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %place = getelementptr i32, ptr %out, i32 %thread
  switch i32 %thread, label %never [ ${arms.map((arm) => `i32 ${arm}, label %arm${arm}`).join(" ")} ]
${arms.map((arm) => `arm${arm}:\n  store i32 ${arm}, ptr %place\n  br label %join`).join("\n")}
never:
  unreachable
join:
  %seven = phi i32 ${arms.map((arm) => `[ 7777, %arm${arm} ]`).join(", ")}
  atomicrmw add ptr %place, i32 %seven monotonic
  ret void
}`;
  const [on, off] = [[], ["unique-def"]].map((disable) => ptxOf(ir, { passes: "", disable }));
  assert.deepEqual([count(on, /7777/g), count(off, /7777/g)], [1, 300]);
  assert.deepEqual(
    resultsOf(on, 300, { block: 300 }),
    arms.map((arm) => arm + 7777),
  );
});

test("awkward names stay distinct, and a kernel is found by its name in the IR", () => {
  const names = [
    "a.b",
    "a_b",
    "a b",
    "a_b$0",
    "%r1",
    "$L1",
    "param0",
    "local0",
    "k_param_0",
    "WARP_SZ",
    "_",
    "1st",
    "é;\\0A",
  ];
  const ir = `${names.map((name, index) => `@"${name}" = global i32 ${index}`).join("\n")}
define void @"my.kernel"(ptr %out) {
${names.map((name, index) => `%v${index} = load volatile i32, ptr @"${name}"`).join("\n")}
${storeAll(names.map((_, index) => `%v${index}`))}ret void
}
!nvvm.annotations = !{!0}
!0 = !{ptr @"my.kernel", !"kernel", i32 1, !"maxntidx", i32 2}`;
  assert.deepEqual(resultsOf(ptxOf(ir), names.length), [...names.keys()]);
  assert.equal(launch(ir, { function: "my.kernel", arguments: ["i32[13]"] }).buffers[0][12], 12);
  assert.match(describeDiagnostics(launch(ir, { block: 3, arguments: ["i32[13]"] })), /from 1 to 2 threads/);
});

test("initializers hold addresses of every kind, at any alignment", () => {
  const ir = `@chain = global ptr @packed
@packed = global <{ i8, ptr, i64 }> <{ i8 1, ptr getelementptr (i32, ptr addrspacecast (ptr addrspace(4) @table to ptr), i32 2), i64 ptrtoint (ptr @five to i64) }>
@table = addrspace(4) constant [4 x i32] [i32 1, i32 2, i32 3, i32 0]
@bits = addrspace(1) global <8 x i4> <i4 1, i4 2, i4 3, i4 4, i4 5, i4 6, i4 7, i4 0>
@also = alias i32 (), ptr @five
define i32 @five() noinline { ret i32 5 }
define ptx_kernel void @k(ptr %out) {
  %packed = load volatile ptr, ptr @chain
  %fields = load <{ i8, ptr, ptr }>, ptr %packed, align 1
  %cell = extractvalue <{ i8, ptr, ptr }> %fields, 1
  %function = extractvalue <{ i8, ptr, ptr }> %fields, 2
  %a = load i32, ptr %cell
  %b = call i32 %function()
  %c = load i32, ptr addrspace(1) @bits
  %d = call i32 @also()
  ${storeAll(["%a", "%b", "%c", "%d"])}ret void
}`;
  assert.deepEqual(resultsOf(ptxOf(ir, { optLevel: 0 }), 4), [3, 5, 0x07654321, 5]);
});

test("our calls and llc's functions agree on the .param ABI, in both directions", () => {
  const values = {
    i1: "true",
    i8: "-3",
    i64: "-5000000000",
    i128: "1267650600228229401496703205381",
    half: "0xH4500",
    double: "2.5",
    "<3 x float>": "<float 1.0, float 2.0, float 3.0>",
    "<4 x i8>": "<i8 1, i8 2, i8 3, i8 4>",
    "{ i8, i64, [3 x i16] }": "{ i8 1, i64 2, [3 x i16] [i16 3, i16 4, i16 5] }",
    "<{ i8, i32 }>": "<{ i8 9, i32 123456789 }>",
  };
  const types = Object.keys(values);
  const heading = (type, index) => `${type} @second${index}(i8 signext %first, ${type} %value)`;
  const callees = types.map((type, index) => `define ${heading(type, index)} { ret ${type} %value }`).join("\n");
  const caller = (pass) => `${types.map((type, index) => `declare ${heading(type, index)}`).join("\n")}
define ptx_kernel void @k(ptr %out) {
${types
  .map(
    (
      type,
      index,
    ) => `%v${index} = ${pass ? `call ${type} @second${index}(i8 signext -1, ${type} ${values[type]})` : `freeze ${type} ${values[type]}`}
%at${index} = getelementptr [8 x i32], ptr %out, i32 ${index}
store ${type} %v${index}, ptr %at${index}, align 16`,
  )
  .join("\n")}
ret void
}`;
  const simulate = (ptx) => launch(ptx, { arguments: [`i32[${types.length * 8}]`] }).buffers[0];
  const expected = simulate(llcPtx(caller(false)));
  assert.ok(expected.includes(5));
  for (const [forCaller, forCallees] of [
    [ptxOf, llcPtx],
    [llcPtx, ptxOf],
  ]) {
    assert.deepEqual(simulate(forCaller(caller(true)) + forCallees(callees)), expected);
  }
});

test("varargs, dynamic allocas and stack marks work in device functions", () => {
  const ir = `define i32 @add(i32 %count, ...) noinline {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %list, double
  %mark = call ptr @llvm.stacksave.p0()
  %cells = alloca i32, i32 %count, align 64
  %last = getelementptr i32, ptr %cells, i32 %a
  %whole = fptosi double %b to i32
  store volatile i32 %whole, ptr %last
  %sum = load volatile i32, ptr %last
  call void @llvm.stackrestore.p0(ptr %mark)
  %result = add i32 %sum, %a
  ret i32 %result
}
define ptx_kernel void @k(ptr %out) {
  %v = call i32 (i32, ...) @add(i32 10, i32 9, double 30.5)
  ${storeAll(["%v"])}ret void
}`;
  assert.deepEqual(resultsOf(ptxOf(ir), 1), [39]);
});

test("NVVM's intrinsics, old and new, compute what llc's code for them does", () => {
  const calls = [
    ...["i32 @llvm.nvvm.read.ptx.sreg.lanemask.lt()", "i32 @llvm.nvvm.read.ptx.sreg.warpsize()"],
    ...["abs.i", "clz.i", "popc.i", "brev32", "barrier0.popc", "barrier0.and", "barrier0.or"].map(
      (name) => `i32 @llvm.nvvm.${name}(i32 %x)`,
    ),
    ...["max.i", "min.ui", "mulhi.i", "mulhi.ui", "mul24.i", "rotate.b32"].map(
      (name) => `i32 @llvm.nvvm.${name}(i32 %x, i32 %y)`,
    ),
    ...["sad.i", "prmt", "idp4a.s.u"].map((name) => `i32 @llvm.nvvm.${name}(i32 %x, i32 %y, i32 %thread)`),
    ...["rn", "rz", "rm", "rp"].flatMap((mode) => [
      `i32 @llvm.nvvm.f2i.${mode}(float %f)`,
      `float @llvm.nvvm.ui2f.${mode}(i32 %y)`,
      `float @llvm.nvvm.div.${mode}.f(float 1.0, float %f)`,
      `float @llvm.nvvm.fma.${mode}.ftz.f(float %f, float %f, float %f)`,
    ]),
    ...["floor.f", "fabs.f", "saturate.f", "sqrt.f", "ex2.approx.f", "rcp.rn.f"].map(
      (name) => `float @llvm.nvvm.${name}(float %f)`,
    ),
    "float @llvm.nvvm.fmin.f(float %f, float 0.5)",
    "float @llvm.nvvm.shfl.sync.bfly.f32(i32 -1, float %f, i32 3, i32 31)",
    "i32 @llvm.nvvm.redux.sync.umax(i32 %y, i32 -1)",
    "i32 @llvm.nvvm.ldg.global.i.i32.p0(ptr @cell, i32 4)",
    "i32 @llvm.nvvm.atomic.load.inc.32.p0(ptr @counter, i32 5)",
  ];
  const ir = `target triple = "nvptx64-nvidia-cuda"
@cell = global i32 42
@counter = global i32 0
define ptx_kernel void @k(ptr %rows) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %out = getelementptr [${calls.length} x i32], ptr %rows, i32 %thread
  %x = sub i32 9, %thread
  %y = mul i32 %x, 1640531527
  %whole = sitofp i32 %x to float
  %f = fdiv float %whole, 6.0
${calls.map((call, index) => `%r${index} = call ${call}\n%v${index} = bitcast ${call.split(" ")[0]} %r${index} to i32`).join("\n")}
${storeAll(calls.map((_, index) => `%v${index}`))}ret void
}
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
${calls.map((call) => `declare ${call.replace(/(\(|, )(\w+) [^,)]+/g, "$1$2")}`).join("\n")}`;
  const [peer, ours] = [llcPtx(ir), ptxOf(ir)].map((ptx) => resultsOf(ptx, calls.length * 32, { block: 32 }));
  assert.deepEqual(ours, peer);
});

test("libdevice's small functions need no library", () => {
  const calls = [
    ["i32 @__nv_ffs(i32 40)", 4],
    ["i32 @__nv_ffsll(i64 0)", 0],
    ["i32 @__nv_byte_perm(i32 66051, i32 0, i32 17544)", 0x0303],
    ["i32 @__nv_isnanf(float 0x7FF8000000000000)", 1],
    ["i32 @__nv_isinfd(double 1.0)", 0],
    ["i32 @__nv_finitef(float 1.0)", 1],
    ["i32 @__nv_signbitf(float -0.0)", 1],
    ["i32 @__nv_signbitd(double -2.0)", 1],
    ["i32 @__nv_umin(i32 -1, i32 7)", 7],
    ["i32 @__nv_float2int_rd(float -1.5)", -2],
    ["float @__nv_int2float_ru(i32 16777217)", 0x4b800001],
    ["float @__nv_frcp_rz(float 3.0)", 0x3eaaaaaa],
  ];
  const ir = `define ptx_kernel void @k(ptr %out) {
${calls.map(([call], index) => `%r${index} = call ${call}\n%v${index} = bitcast ${call.split(" ")[0]} %r${index} to i32`).join("\n")}
${storeAll(calls.map((_, index) => `%v${index}`))}%sine = getelementptr i32, ptr %out, i32 ${calls.length}
%cosine = getelementptr i32, ptr %sine, i32 1
call void @__nv_sincosf(float 0.0, ptr %sine, ptr %cosine)
ret void
}`;
  assert.deepEqual(resultsOf(ptxOf(ir), calls.length + 2), [...calls.map(([, expected]) => expected), 0, 0x3f800000]);
});

test("barriers order even restrict accesses, shuffles are kept apart, and special registers are read once", () => {
  const ptx = ptxOf(`declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.clock()
declare void @llvm.nvvm.barrier0()
declare i32 @llvm.nvvm.shfl.sync.idx.i32(i32, i32, i32, i32) memory(none) nounwind willreturn
define ptx_kernel void @k(ptr noalias %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %before = call i32 @llvm.nvvm.read.ptx.sreg.clock()
  %one = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %thread, i32 1, i32 31)
  store i32 %one, ptr %out
  call void @llvm.nvvm.barrier0()
  %seen = load i32, ptr %out
  %again = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %after = call i32 @llvm.nvvm.read.ptx.sreg.clock()
  %two = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %again, i32 1, i32 31)
  ${storeAll(["%before", "%after", "%seen", "%two"])}ret void
}`);
  const counts = [/%tid/g, /%clock/g, /shfl/g, /ld\.global\.u32/g, /st\.global/g].map((pattern) => count(ptx, pattern));
  assert.deepEqual(counts, [1, 2, 2, 1, 5]);
});

test("each GPU gets a version that ptxas accepts for it, and an unknown one is refused", () => {
  const ir = "define ptx_kernel void @k() { ret void }";
  for (const gpu of ["sm_75", "sm_80", "sm_90", "sm_100", "sm_120"]) {
    assert.ok(assemble(ptxOf(ir, { gpu }), [`-arch=${gpu}`]).has("k"));
  }
  assert.match(describeDiagnostics(compile(ir, { target: "ptx", gpu: "sm_35" })), /'sm_35' is not one of the GPUs/);
});

test("what PTX cannot express is refused with its line, and the other functions still compile", () => {
  for (const [line, message] of [
    ["call void @llvm.nvvm.wgmma.fence.sync.aligned()", /wgmma.* is not compiled for PTX/],
    ["call i64 @llvm.nvvm.activemask(i32 1)", /not declared with the type/],
    ['call void asm "pause", "~{dirflag}"()', /not for PTX/],
    ['call void asm "mov.u32 $1, $0;", "r"(i32 1)', /operand that it does not have/],
    ["store i32 1, ptr addrspace(2) null", /address space 2/],
    ["store atomic i128 1, ptr %p seq_cst, align 16", /__atomic_store, which a GPU does not have/],
    ["indirectbr ptr %p, [label %next]\nnext:", /'indirectbr' is not compiled for PTX/],
  ]) {
    const ir = `define void @bad(ptr %p) {\n${line}\nret void\n}\ndefine void @good(ptr %p) {\ncall void @bad(ptr %p)\nret void\n}`;
    const result = compile(ir, { target: "ptx", optLevel: 0 });
    assert.equal(result.status, "unsupported", line);
    assert.match(describeDiagnostics(result), new RegExp(`^2:\\d+: error: .*${message.source}`, "m"));
    assert.match(result.output, /\.extern \.func bad[\s\S]*\.visible \.func good/);
  }
});

test("debug information gives source lines, and the same code", () => {
  const [plain, described] = [cudaIr("classic"), cudaIr("classic", "-O2", "-gline-tables-only")].map((ir) => ptxOf(ir));
  assert.match(described, /\.file\t(\d) ".*classic\.cu"[\s\S]*\.loc\t\1 6 /);
  assert.equal(described.replace(/^\t\.(loc|file)\t.*\n/gm, ""), plain);
  assemble(described, ["-arch=sm_80", "-O0"]);
});
