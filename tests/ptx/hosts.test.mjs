// Launches and traces as the package's users make them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { load } from "passlens";
import { cliPath, root, runTool, tryTool } from "../support/index.mjs";

const compiler = await load();
const path = join(root, "tests/ptx/near-or-far.ll");
const source = readFileSync(path, "utf8");
const lineOf = (text) => source.split("\n").findIndex((line) => line.includes(text)) + 1;
const cli = (...args) => tryTool(process.execPath, [cliPath, "run", path, "--target", "ptx", ...args]);

test("a launch gives new buffers, and places its findings in the PTX and in the IR", () => {
  const out = new Int32Array(40);
  const result = compiler.launch(source, { block: [40], arguments: ["i32[39]=iota", out, "u64[]=0"] });
  assert.deepEqual([result.status, result.function, result.error.thread], ["invalid", "near_or_far", [39, 0, 0]]);
  assert.equal(result.error.line, lineOf("%value = load"));
  assert.match(result.ptx.split("\n")[result.error.ptxLine - 1], /ld\.global\.u32/);
  assert.deepEqual([result.buffers[1][31], result.buffers[2][0], out[31]], [90, 8n, 0]);
});

test("arguments take each parameter's type", () => {
  const ir = `define ptx_kernel void @k(i1 %a, i8 %b, i64 %c, float %d, ptr byval({ i8, double }) %e, ptr %out) {
  %wide = sext i8 %b to i64
  %sum = add i64 %wide, %c
  %signed = select i1 %a, i64 %sum, i64 0
  %whole = sitofp i64 %signed to double
  %fields = load { i8, double }, ptr %e
  %field = extractvalue { i8, double } %fields, 1
  %single = fpext float %d to double
  %part = fadd double %field, %single
  %total = fadd double %whole, %part
  store double %total, ptr %out
  ret void
}`;
  const good = [true, -1, 2n ** 40n, 0.25, "{i8=1,f64=0.5}", "f64[1]"];
  assert.equal(compiler.launch(ir, { arguments: good }).buffers[5][0], 2 ** 40 - 0.25);
  for (const [options, message] of [
    [{ arguments: good.with(1, 300) }, /argument 2 is '300', but its parameter is of type u8/],
    [{ arguments: good.with(2, 1.5) }, /argument 3 is '1.5'/],
    [{ arguments: good.with(3, "f32[1]") }, /argument 4 is a buffer/],
    [{ arguments: good.with(4, "{i32=1}") }, /a struct of 4 bytes, but its parameter is a struct of 16 bytes/],
    [{ arguments: good.with(5, "q8[1]") }, /unknown type 'q8'/],
    [{ arguments: good.with(5, "f64[99999999999]") }, /larger than the memory limit/],
    [{ arguments: good.with(5, null) }, /argument 6 must be/],
    [{ arguments: good.slice(0, 2) }, /takes 6 arguments, but it is given 2/],
    [{ arguments: good, block: [32, 33] }, /from 1 to 1024 threads/],
    [{ arguments: good, grid: -1 }, /whole numbers/],
    [{ arguments: good, function: "j" }, /unknown kernel 'j'/],
    [{ arguments: good, target: "aarch64" }, /only on the target ptx/],
  ]) {
    const { badOptions, diagnostics, buffers } = compiler.launch(ir, options);
    assert.deepEqual([badOptions, buffers], [true, []]);
    assert.match(diagnostics.at(-1).message, message);
  }
  assert.deepEqual(
    compiler.launch(ir).kernels[0].parameters.map(({ bytes }) => bytes),
    [1, 1, 8, 4, 16, 8],
  );
});

test("the command line prints the buffers, and gives a fault's line", () => {
  const good = cli("--grid", "1", "--block", "4,1", "--", "f32[]=0.1", "i32[4]", "i32[1]");
  assert.deepEqual([good.status, good.stdout], [0, "f32[1]=0.1\ni32[4]=3,0,9,6\ni32[1]=0\n"]);
  const bad = cli("--block", "4", "--", "null", "i32[3]", "null");
  assert.equal(bad.status, 1);
  assert.match(
    bad.stderr,
    new RegExp(`:${lineOf("store i32 %scaled")}:\\d+: error: PTX line \\d+: in thread \\(3, 0, 0\\).*out of bounds`),
  );
  assert.equal(cli("--block", "x").status, 2);
});

test("a trace has PTX's steps, with their derivations and both edges of a guarded branch", () => {
  const { steps } = compiler.trace(source, {});
  const names = compiler
    .targets()
    .find(({ name }) => name === "ptx")
    .steps.map(({ name }) => name);
  assert.deepEqual(
    steps.slice(-names.length).map(({ name }) => name),
    names,
  );
  const step = (wanted) => steps.findLast(({ name }) => name === wanted);
  assert.ok(step("select").derivations.some(({ kind }) => kind === "lowered"));
  assert.ok(step("duplicate-tails").derivations.some(({ kind }) => kind === "cloned"));
  assert.match(step("unique-def").remarks[0].message, /^renamed %source/);
  const { blocks } = compiler.snapshot(source, {}, step("unique-def").index);
  assert.deepEqual(
    blocks.map(({ edges }) => edges.map(({ to }) => blocks[to].name)),
    [["hit", "miss"], [], []],
  );
  assert.ok(blocks.every(({ instructions }) => instructions.every(({ line }) => line > 0)));
});

test("the package ships the CUDA prelude", () => {
  const [{ files }] = JSON.parse(runTool("npm", ["pack", "--dry-run", "--json", "--ignore-scripts"], { cwd: root }));
  assert.ok(files.some((file) => file.path === "include/passlens.cuh"));
});
