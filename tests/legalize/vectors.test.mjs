// A slice of tests/sweeps/vectors.mjs, and the loops that LLVM has vectorized.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { buildWithClang, compileOrThrow, interpret, irFromFile, root, runExecutable } from "../support/index.mjs";
import { check } from "./harness.mjs";
import { tryAssemblyOn, x86Processors } from "./processors.mjs";
import { scalarSuite } from "./scalars.mjs";
import { floatSuite, formatsOf, integerSuite, vectorSuite } from "./suites.mjs";
import { idiomSuite, maskSuite, shuffleSuite } from "./vectors.mjs";

function expectExact(operations, target, options) {
  const { trials, failures } = check(operations, target, { trials: 3, ...options });
  assert.deepEqual(failures, []);
  assert.ok(trials >= operations.length);
}

const wholeVectors = () => [...idiomSuite(4), ...shuffleSuite(1), ...maskSuite([4, 17])];

for (const target of ["aarch64", "armv7"]) {
  test(`${target}: idioms, shuffles and masks`, () => expectExact(wholeVectors(), target));
}

for (const [index, cpu] of Object.keys(x86Processors).entries()) {
  test(`${cpu}: idioms, shuffles, masks and operations, on a processor that has no more`, () => {
    const shapes = [
      ["i8", 32],
      ["i16", 16],
      ["i32", 8],
      ["i64", 4],
      ["float", 8],
      ["double", 4],
    ];
    const operations = shapes
      .filter((_, place) => cpu === "x86-64-v3" || place % 3 === index % 3)
      .flatMap(([name, lanes]) => vectorSuite(name, lanes, "x86-64"));
    expectExact([...wholeVectors(), ...operations], "x86-64", { cpu, syntax: index % 2 === 0 ? "intel" : "att" });
  });
}

test("x86-64-v3: scalars, by BMI, FMA, F16C and the VEX forms", () => {
  const floats = formatsOf("x86-64").filter(({ name }) => /^(half|float|double)$/.test(name));
  const operations = [
    ...scalarSuite(5),
    ...[32, 64].flatMap(integerSuite),
    ...floats.flatMap((format) => floatSuite(format, "x86-64")),
  ];
  expectExact(operations, "x86-64", { cpu: "x86-64-v3", trials: 8 });
});

const loops = join(root, "tests/legalize/array_loops.c");
let expected;

for (const cpu of ["x86-64", "x86-64-v2", "x86-64-v3"]) {
  test(`${cpu}: LLVM's vectorized loops give the scalar results, compiled and as interpreted legal IR`, () => {
    expected ??= runExecutable(buildWithClang(loops, "x86-64", { flags: ["-O0"] }), "x86-64");
    const ir = irFromFile(loops, "x86-64", { flags: [`-march=${cpu}`], optimized: true });
    const assembly = compileOrThrow(ir, { passes: "" });
    assert.equal(tryAssemblyOn(assembly, cpu).stdout, expected);
    for (const mnemonic of ["pmaddwd", "psadbw", "pavgb", "packuswb", "packssdw", "pmulhw", "pmuludq"]) {
      assert.match(assembly, new RegExp(`\\tv?${mnemonic}\\t`));
    }
    for (const name of [
      "blend",
      "average",
      "clamp_bytes",
      "bytes_to_floats",
      "zip",
      "reverse",
      "threshold",
      "digits",
    ]) {
      assert.doesNotMatch(assembly.match(new RegExp(`^${name}:[^]*?cfi_endproc`, "m"))[0], /pinsr|pextr/, name);
    }
    const legal = compileOrThrow(ir, { passes: "", emit: "legal-ir" });
    assert.equal(interpret(legal, { optLevel: 0, stepLimit: 50_000_000 }).output, expected);
  });
}
