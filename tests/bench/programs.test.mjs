// Real C goes through clang's front end, our command line and gcc's linker, and prints what clang's own build prints.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildWithClang, command, cpuTargets, irFromFile, link, runExecutable, runTool } from "../support/index.mjs";
import { programFlags, programs } from "./programs.mjs";

test("x86-64 is among the targets that are run", () => {
  assert.ok(cpuTargets().includes("x86-64"));
});

for (const target of cpuTargets()) {
  for (const { name, path } of programs) {
    test(`${name} on ${target}`, async (context) => {
      const expected = runExecutable(buildWithClang(path, target, { flags: ["-O0", ...programFlags] }), target, ["2"]);
      const ir = irFromFile(path, target, { flags: programFlags });
      for (const level of ["-O0", "-O2"]) {
        await context.test(level, () => {
          const [program, ...args] = [...command, "-", "--target", target, level, "--verify-each"];
          const assembly = runTool(program, args, { input: ir });
          assert.equal(runExecutable(link(assembly, target), target, ["2"]), expected);
        });
      }
    });
  }
}
