// A slice of tests/sweeps/legalizer.mjs, and the inputs that other compilers have got wrong.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, compileAndRun, compileOrThrow, cpuTargets, interpret, runTool } from "../support/index.mjs";
import { formats } from "./floats.mjs";
import { acrossLanes, cast, check, fixed, instruction, integer, intrinsic, nameOf, vector } from "./harness.mjs";
import { integerOperations } from "./integers.mjs";
import { scalarSuite } from "./scalars.mjs";
import { floatSuite, formatsOf, integerSuite, vectorSuite } from "./suites.mjs";

function expectExact(operations, target, options) {
  const { trials, failures } = check(operations, target, options);
  assert.deepEqual(failures, []);
  assert.ok(trials >= operations.length);
}

const known = (name, operands, result, ir, inputs, expected) => ({
  name,
  operands,
  result,
  ir,
  trials: [{ inputs, expected }],
});

function knownTraps() {
  const [i6, i7, i15, i32] = [6, 7, 15, 32].map(integer);
  const { half, double } = formats;
  const traps = [
    known(
      "fshl by a sign-extended amount",
      [i7, i7, i6],
      i7,
      (a, b, c) => `%by = sext ${c} to i7\n%r = call i7 @llvm.fshl(${a}, ${b}, i7 %by)`,
      [8n, 0n, 39n],
      0n,
    ),
    known(
      "two rotations",
      [i15],
      i15,
      (a) => `%t = call i15 @llvm.fshr(${a}, ${a}, i15 12)\n%r = call i15 @llvm.fshl(i15 %t, i15 %t, i15 11)`,
      [3n],
      16385n,
    ),
    known("fma rounded once", [half, half, half], half, intrinsic("fma"), [0x520bn, 0x00e9n, 0x2ff6n], 0x3001n),
    known("fptrunc rounded once", [double], half, cast("fptrunc"), [0x3ff0020000400000n], 0x3c01n),
    known(
      "a chain rounded at each step",
      [half, half],
      half,
      (a, b) => `%t = fadd ${a}, ${nameOf(b)}\n%r = fadd half %t, ${nameOf(b)}`,
      [0x6800n, 0x3c00n],
      0x6800n,
    ),
    // The driver puts each operand and the result at the end of a page.
    known(
      "three divisions",
      [vector(i32, 3), vector(i32, 3)],
      vector(i32, 3),
      instruction("sdiv"),
      [
        [8n, 9n, 10n],
        [2n, 3n, 5n],
      ],
      [4n, 3n, 2n],
    ),
  ];
  for (const bits of [64, 65, 128, 131]) {
    for (const operation of integerOperations(bits).filter(
      ({ name, operands }) => /^(shl|[al]shr|fsh.*)$/.test(name) && operands.at(-1).value === undefined,
    )) {
      for (const amount of [0, 1, 31, 32, 33, 63, 64, 65, 127].filter((amount) => amount < bits).map(BigInt)) {
        for (const last of [fixed(integer(bits), amount), { ...integer(bits), draw: () => amount }]) {
          traps.push({ ...operation, operands: operation.operands.with(-1, last) });
        }
      }
    }
  }
  for (const name of ["float", "double", "fp128"]) {
    const format = formats[name];
    const values = [0n, 1n << BigInt(format.bits - 1), 1n, 2n, format.encode(Number.NaN)];
    for (const operation of floatSuite(format, "armv7-soft").filter(({ name }) => name.startsWith("fcmp"))) {
      traps.push({
        ...operation,
        trials: values.flatMap((a) => values.map((b) => ({ inputs: [a, b], expected: operation.exact(a, b) }))),
      });
    }
  }
  return traps;
}

const atomics = `@format = constant [11 x i8] c"%lld %g %d\\00"
  declare i32 @printf(ptr, ...)
  define i32 @main() {
    %wide = alloca i128, align 16
    %real = alloca double
    %byte = alloca i8
    store atomic i128 -1, ptr %wide seq_cst, align 16
    store atomic double 1.5, ptr %real release, align 8
    store i8 -7, ptr %byte
    atomicrmw add ptr %wide, i128 u0x50000000000000001 seq_cst, align 16
    atomicrmw fadd ptr %real, double 2.0 monotonic
    atomicrmw min ptr %byte, i8 3 acquire
    atomicrmw nand ptr %byte, i8 15 acq_rel
    %sum = load atomic i128, ptr %wide acquire, align 16
    %high = lshr i128 %sum, 64
    %first = trunc i128 %high to i64
    %second = load atomic double, ptr %real acquire, align 8
    %small = load i8, ptr %byte
    %third = sext i8 %small to i32
    call i32 (ptr, ...) @printf(ptr @format, i64 %first, double %second, i32 %third)
    ret i32 0
  }`;

for (const target of cpuTargets()) {
  test(`${target}: integers of odd and great widths`, () =>
    expectExact([1, 7, 33, 64, 128, 131].flatMap(integerSuite), target));
  test(`${target}: every float format`, () =>
    expectExact(
      formatsOf(target).flatMap((format) => floatSuite(format, target)),
      target,
      { trials: 8 },
    ));
  test(`${target}: vectors that are promoted, widened, split and scalarized`, () => {
    const shapes = [
      ["i1", 5],
      ["i7", 2],
      ["i32", 3],
      ["i16", 9],
      ["i64", 1],
      ["float", 5],
    ];
    expectExact(
      shapes.flatMap(([name, lanes]) => vectorSuite(name, lanes, target)),
      target,
      { trials: 3 },
    );
  });
  test(`${target}: scalar idioms`, () => expectExact(scalarSuite(30), target));
  test(`${target}: known traps`, () => expectExact(knownTraps(), target, { trials: 3 }));
  test(`${target}: 4,096 bits, and vectors of wide integers`, () => {
    const pick = (bits) =>
      integerOperations(bits).filter(
        ({ name, operands }) => /^(add|sdiv|ashr)$/.test(name) && operands[1].value === undefined,
      );
    expectExact([...pick(4096), ...pick(128).map((operation) => acrossLanes(operation, 3))], target, { trials: 3 });
  });
  test(`${target}: atomics that the hardware lacks, compiled and as interpreted legal IR`, () => {
    assert.equal(compileAndRun(atomics, { target, optLevel: 0, inputs: ["-latomic"] }), "5 3.5 -10");
    assert.equal(interpret(compileOrThrow(atomics, { target, optLevel: 0, emit: "legal-ir" })).output, "5 3.5 -10");
  });
}

test("the harness reports a wrong result", () => {
  const [add] = integerOperations(70);
  assert.equal(check([{ ...add, ir: instruction("sub") }], "x86-64").failures.length, 1);
});

test("each step is a remark", () => {
  const source = "define i128 @f(i128 %a, i128 %b) {\n%sum = add i128 %a, %b\nret i128 %sum\n}";
  const remarkOn = (target) =>
    compile(source, { target, optLevel: 0, remarks: true }).remarks.find(({ line }) => line === 2).message;
  assert.match(remarkOn("x86-64"), /^expand integer: add i128 %sum becomes add_pairs/);
  assert.match(remarkOn("ptx"), /^expand integer: add i128 %sum becomes add i64, add i64, icmp i1/);
});

test("legal IR with operations on pairs runs under lli, and compiles again", () => {
  const numbers = [0n, 1n, -1n, 2n ** 64n - 1n, 2n ** 64n, -(2n ** 127n), 2n ** 127n - 1n];
  const pairs = numbers.flatMap((left) => numbers.map((right) => [left, right]));
  const source = `declare i32 @printf(ptr, ...)
    @format = constant [22 x i8] c"%ld %ld %d %d %d %d;\\00\\00"
    define void @show(i128 %a, i128 %b) {
      ${["add", "sub"].map((name) => `%${name} = ${name} i128 %a, %b\n%${name}.high = lshr i128 %${name}, 64\n%${name}.word = trunc i128 %${name}.high to i64`).join("\n")}
      ${["ult", "ule", "slt", "sle"].map((name) => `%${name} = icmp ${name} i128 %a, %b\n%${name}.word = zext i1 %${name} to i32`).join("\n")}
      call i32 (ptr, ...) @printf(ptr @format, i64 %add.word, i64 %sub.word, i32 %ult.word, i32 %ule.word, i32 %slt.word, i32 %sle.word)
      ret void
    }
    define i32 @main() {\n${pairs.map(([a, b]) => `call void @show(i128 ${a}, i128 ${b})`).join("\n")}\nret i32 0\n}`;
  const high = (number) => BigInt.asIntN(64, number >> 64n);
  const expected = pairs.map(([a, b]) => {
    const [left, right] = [BigInt.asUintN(128, a), BigInt.asUintN(128, b)];
    return `${[high(a + b), high(a - b), +(left < right), +(left <= right), +(a < b), +(a <= b)].join(" ")};`;
  });
  const legal = compileOrThrow(source, { optLevel: 0, emit: "legal-ir" });
  assert.match(legal, /call i1 @__passlens_pair_sge/);
  assert.equal(runTool("lli-22", [], { input: legal }), expected.join(""));
  assert.equal(compileAndRun(legal, { optLevel: 0 }), expected.join(""));
});

test("what is past a limit, or has no helper, is refused with its line", () => {
  const refusals = [
    ["%r = load i20000, ptr %p", /wider than 16384 bits/],
    ["%r = load [70000 x i8], ptr %p", /more than 65536 elements/],
    ["%r = call fp128 @llvm.sin(fp128 %x)", /no instruction or helper for 'llvm.sin' on fp128/],
  ];
  for (const [line, message] of refusals) {
    const { status, diagnostics } = compile(`define void @f(ptr %p, fp128 %x) {\n${line}\nret void\n}`, {
      target: "armv7",
      optLevel: 0,
    });
    assert.equal(status, "unsupported");
    assert.match(diagnostics.at(-1).message, message);
    assert.equal(diagnostics.at(-1).line, 2);
  }
});
