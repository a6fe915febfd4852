// What a compiler gives never depends on the calls before, though it keeps the module and reads only what changed.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { load } from "passlens";
import { programsFor } from "../bench/programs.mjs";
import { irFromFile, root } from "../support/index.mjs";
import { checkAgainstWhole, checkEdits } from "./edits.mjs";

const compilers = { kept: await load(), fresh: await load() };
const programs = new Map(programsFor("x86-64").map((program) => [program.name, program]));
const irOf = (name) => programs.get(name).frontEnd("x86-64").ir;

for (const [seed, name] of ["json", "trees", "numerics", "rays"].entries()) {
  test(`random edits of ${name} give what a fresh compile gives`, () => {
    assert.ok(checkEdits(compilers, irOf(name), seed, 30) > 10);
  });
}

test("so do those of IR with debug information", () => {
  const ir = irFromFile(join(root, "tests/bench/programs/trees.c"), "x86-64", { flags: ["-g"] });
  assert.ok(checkEdits(compilers, ir, 9, 30) > 10);
});

test("a function alone has the code that it has in the whole module", () => {
  for (const [name, target] of [
    ["stb_image_write", "x86-64"],
    ["routes", "aarch64"],
    ["words", "x86-64"],
    ["xxhash", "armv7"],
    ["json", "ptx"],
  ]) {
    assert.ok(checkAgainstWhole(compilers.kept, irOf(name), { target }) > 1, name);
  }
});

test("a function that is fitted to its callers has that code alone too, in any order of the passes", () => {
  const source = `@limit = internal global i32 777
    define internal i32 @scale(i32 %unused, ptr %place, i32 %by) noinline {
      %value = load i32, ptr %place
      %limit = load i32, ptr @limit
      %product = mul i32 %value, %by
      %sum = add i32 %product, %limit
      ret i32 %sum
    }
    define internal i32 @pass(ptr %place, i32 %by) {
      %result = call i32 @scale(i32 1, ptr %place, i32 %by)
      ret i32 %result
    }
    define i32 @first(ptr %place) {
      %result = call i32 @pass(ptr %place, i32 555)
      ret i32 %result
    }
    define i32 @second(ptr %place) {
      %by = add i32 550, 5
      %result = call i32 @scale(i32 2, ptr %place, i32 %by)
      ret i32 %result
    }`;
  for (const passes of [undefined, "inline,instcombine,globaldce,ipsccp,globalopt,argpromotion,deadargelim,gvn"]) {
    assert.equal(checkAgainstWhole(compilers.kept, source, { target: "x86-64", passes }), 3);
    assert.match(compilers.kept.compile(source, { passes, function: "scale", emit: "ir" }).output, /777/);
  }
});

test("a function that its callers inline is kept when it is the one asked for", () => {
  const source = `define internal i32 @inner(i32 %x) {\n %y = mul i32 %x, 777\n ret i32 %y\n}
    define i32 @outer(i32 %x) {\n %y = call i32 @inner(i32 %x)\n ret i32 %y\n}`;
  assert.doesNotMatch(compilers.kept.compile(source).output, /inner/);
  assert.match(compilers.kept.compile(source, { function: "inner" }).output, /inner:[\s\S]*777/);
});

test("only what a function depends on is optimized for it", () => {
  const slot = (name, call = "") => `define void @${name}() {\n %slot = alloca i8\n ${call}\n ret void\n}\n`;
  const source =
    slot("leaf") + slot("middle", "call void @leaf()") + slot("top", "call void @middle()") + slot("apart");
  const runsIn = (passes) =>
    ["leaf", "middle", "top", "apart"].map((name) => {
      const { stats } = compilers.kept.compile(source, { function: name, passes, stats: true });
      return stats.find((row) => /dce/.test(row.name)).value;
    });
  assert.deepEqual(runsIn("dce,function-attrs"), [1, 2, 3, 1]);
  // No pass here carries anything from a callee to its caller.
  assert.deepEqual(runsIn("dce"), [1, 1, 1, 1]);
});

test("an outline has the module's target and its functions, however the text is spaced", () => {
  const source = `target triple="aarch64"\ndefine internal void @0() {\n ret void\n}\ndefine ptx_kernel void @"a b"() { ret void }`;
  assert.deepEqual(compilers.kept.outline(source), {
    status: "ok",
    diagnostics: [],
    target: "aarch64",
    functions: [
      { name: "0", line: 2, lastLine: 3, reach: "local", isKernel: false },
      { name: "a b", line: 5, lastLine: 5, reach: "exported", isKernel: true },
    ],
  });
  assert.equal(compilers.kept.outline("define").status, "invalid");
});
