// Real programs must print what their own compiler's build prints.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  buildWithClang,
  compileAndRun,
  compileOrThrow,
  cpuTargets,
  findRustc,
  irFromFile,
  irFromRust,
  root,
  runExecutable,
  runTool,
  scratchPath,
} from "../support/index.mjs";

const folder = join(root, "tests/execute/programs");

for (const target of cpuTargets()) {
  for (const [name, inputs] of [
    ["platform.c", []],
    ["threads.c", []],
    ["containers.cpp", ["-l:libstdc++.so.6"]],
  ]) {
    test(`${name} runs on ${target}`, () => {
      const path = join(folder, name);
      const expected = runExecutable(buildWithClang(path, target, { inputs }), target);
      const ir = irFromFile(path, target, { flags: ["-g"] });
      const other = target === "x86-64" ? { syntax: "att" } : {};
      for (const options of [{ optLevel: 0 }, { optLevel: 2 }, { registers: 6, ...other }]) {
        assert.equal(compileAndRun(ir, { target, inputs, ...options }), expected, JSON.stringify(options));
      }
    });
  }

  test(`two phis that swap read both values before writing either on ${target}`, () => {
    const ir = `
      @format = constant [7 x i8] c"%d %d\\0A\\00"
      declare i32 @printf(ptr, ...)
      define i32 @main(i32 %count) {
      entry:
        %rounds = add i32 %count, 3
        br label %loop
      loop:
        %left = phi i32 [ 1, %entry ], [ %right, %loop ]
        %right = phi i32 [ 2, %entry ], [ %left, %loop ]
        %round = phi i32 [ 1, %entry ], [ %next, %loop ]
        %next = add i32 %round, 1
        %again = icmp ult i32 %round, %rounds
        br i1 %again, label %loop, label %exit
      exit:
        call i32 (ptr, ...) @printf(ptr @format, i32 %left, i32 %right)
        ret i32 0
      }`;
    for (const options of [{ optLevel: 0 }, { passes: "dce" }, { optLevel: 2 }]) {
      assert.equal(compileAndRun(ir, { target, ...options }), "2 1\n");
    }
  });
}

test("collections.rs runs on x86-64", () => {
  const path = join(folder, "collections.rs");
  const oracle = scratchPath("oracle");
  runTool(findRustc(), ["--edition=2021", path, "-o", oracle]);
  const { ir, linkFlags } = irFromRust(readFileSync(path, "utf8"));
  for (const optLevel of [0, 2]) {
    assert.equal(compileAndRun(ir, { optLevel, inputs: linkFlags }), runExecutable(oracle, "x86-64"));
  }
});

test("debug information does not change the code", () => {
  const path = join(folder, "platform.c");
  const instructions = (flags) =>
    compileOrThrow(irFromFile(path, "x86-64", { flags }))
      .split("\n")
      .filter((line) => /^\t[a-z]/.test(line))
      .map((line) => line.replace(/\.L\w+/g, "label"));
  assert.deepEqual(instructions(["-g"]), instructions([]));
});
