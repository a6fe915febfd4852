// Large input below the limits compiles to right code, and input past them is refused by name.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cliPath, compile, compileAndRun, compileOrThrow, describeDiagnostics, tryTool } from "../support/index.mjs";
import { longChains, pastLimits } from "./excess.mjs";
import { shapes } from "./shapes/index.mjs";

const main = `
  @format = constant [3 x i8] c"%d\\00"
  declare i32 @printf(ptr, ...)
  define i32 @main(i32 %count) {
    %seven = add i32 %count, 6
    %result = call i32 @f(i32 %seven) noinline
    call i32 (ptr, ...) @printf(ptr @format, i32 %result)
    ret i32 0
  }`;

for (const [index, [name, make]] of Object.entries(shapes).entries()) {
  const target = ["x86-64", "aarch64", "armv7"][index % 3];
  test(`${name} runs on ${target}`, () => {
    const { ir, expected } = make();
    assert.equal(compileAndRun(ir + main, { target, verifyEach: false }), `${expected}`);
  });
}

test("forced counts stop multiplying a nest of loops while it still compiles", () => {
  const { ir, expected } = shapes["nested loops"](14);
  const options = { passes: "loop-peel<count=3>,loop-unroll<count=3>", target: "armv7-soft", verifyEach: false };
  const { remarks, stats } = compile(ir, { ...options, emit: "ir", remarks: true, stats: true });
  assert.ok(remarks.some(({ message }) => /would grow too large/.test(message)));
  assert.ok(stats.find(({ name }) => name === "instructions after optimizing").value < 200_000);
  assert.equal(compileAndRun(ir + main, options), `${expected}`);
});

test("the allocation checker follows thousands of live values", () => {
  const { ir, expected } = shapes["values that all live at once"]();
  assert.equal(compileAndRun(ir + main, { verifyEach: true }), `${expected}`);
});

test("values that are too many to follow keep one place each, and the allocation checker agrees", () => {
  const { ir, expected } = shapes["values that live across many branches, in a loop"](700);
  const { remarks } = compile(ir, { remarks: true, verifyEach: false });
  assert.ok(remarks.some(({ message }) => /neither split nor coalesced/.test(message)));
  assert.equal(compileAndRun(ir + main, { verifyEach: true }), `${expected}`);
});

const copiesMade = (ir) =>
  compile(ir, { emit: "ir", disable: "globaldce", stats: true, verifyEach: false }).stats.find(
    ({ name }) => name === "instructions after optimizing",
  ).value;

for (const name of ["a chain of local functions", "a chain of alwaysinline functions"]) {
  test(`inlining ${name} makes code in proportion to its length`, () => {
    assert.ok(copiesMade(shapes[name](1000).ir) < 12 * copiesMade(shapes[name](100).ir));
  });
}

test("all of a long chain of alwaysinline functions is inlined, and a ring of them ends", () => {
  const { ir } = shapes["a chain of alwaysinline functions"](200);
  assert.doesNotMatch(compileOrThrow(ir, { emit: "ir" }), /@link/);
  const ring = ir.replace("@link0(i32 %x)\n", "@link200(i32 %x)\n");
  assert.ok(compileOrThrow(ring, { emit: "ir" }).split("\n").length < 5000);
});

test("a product or quotient of huge constants is left alone, and a huge constant prints so that it reads back", () => {
  const fold = (operation) =>
    compileOrThrow(`define i4000000 @f() {\n%y = ${operation}\nret i4000000 %y\n}`, { emit: "ir" });
  assert.match(fold("mul i4000000 -3, -5"), /mul i4000000/);
  assert.match(fold("udiv i4000000 -1, 1000000000000000000000000000"), /udiv i4000000/);
  assert.match(fold("mul i4000000 -3, 5"), /ret i4000000 -15$/m);
  const shifted = fold("shl i4000000 5, 3000000");
  assert.ok(shifted.includes(`ret i4000000 u0x5${"0".repeat(750_000)}\n`));
  assert.equal(compileOrThrow(shifted, { emit: "ir" }), shifted);
});

for (const [name, make] of Object.entries(longChains)) {
  test(`a long chain of ${name} compiles`, () => {
    const result = compile(make());
    assert.equal(result.status, "ok", describeDiagnostics(result));
  });
}

for (const [name, [make, message]] of Object.entries(pastLimits)) {
  test(`too much ${name} is refused`, () => {
    const result = compile(make());
    assert.equal(result.status, "unsupported", describeDiagnostics(result));
    assert.match(describeDiagnostics(result), message);
  });
}

test("an input that never ends is refused", () => {
  const { status, stderr } = tryTool(process.execPath, [cliPath, "/dev/zero"]);
  assert.equal(status, 3);
  assert.match(stderr, /64 MB/);
});
