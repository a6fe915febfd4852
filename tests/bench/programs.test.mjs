// Real programs go through their front end, our compiler and gcc's linker, and print what their own compiler's build
// prints.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compileAndRun, cpuTargets, runExecutable } from "../support/index.mjs";
import { programsFor } from "./programs.mjs";

test("x86-64 is among the targets that are run", () => {
  assert.ok(cpuTargets().includes("x86-64"));
});

for (const target of cpuTargets()) {
  for (const program of programsFor(target)) {
    test(`${program.name} on ${target}`, () => {
      const expected = runExecutable(program.buildOracle(target), target, ["2"]);
      const { ir, linkFlags } = program.frontEnd(target);
      for (const optLevel of [0, 2]) {
        assert.equal(
          compileAndRun(ir, { target, optLevel, inputs: linkFlags, args: ["2"] }),
          expected,
          `-O${optLevel}`,
        );
      }
    });
  }
}
