import assert from "node:assert/strict";
import { join } from "node:path";
import { compileOrThrow, machines, root, runTool, scratchPath, tryTool } from "../../support/index.mjs";
import { recordGoal } from "../goals.mjs";
import { llvmAssembly, llvmOptimize, programsWithIr, ratioTable, withoutVectorization } from "../measure.mjs";

export const title = `Instructions that our code executes under qemu, over those of opt-22 -O2 without vectorization and llc-22 -O2.
The C library's are counted, but not those of a run with no rounds.`;

function countInstructions(plugin, target, executable, rounds) {
  const [emulator, ...flags] = machines[target].runner;
  const run = (count) => tryTool(emulator, [...flags, "-plugin", plugin, executable, String(count)]);
  const [full, idle] = [run(rounds), run(0)];
  const [total, setUp] = [full, idle].map(({ stderr }) => Number(/instructions: (\d+)/.exec(stderr)[1]));
  return { output: full.stdout, count: total - setUp };
}

export function measure() {
  const plugin = scratchPath("count.so");
  runTool("gcc", ["-std=c2x", "-O2", "-shared", "-fPIC", join(root, "tests/bench/count_instructions.c"), "-o", plugin]);
  const columns = {};
  for (const target of ["aarch64", "armv7"]) {
    columns[target] = programsWithIr(target).map((program) => {
      const builds = [
        compileOrThrow(program.ir, { target }),
        llvmAssembly(llvmOptimize(program.ir, withoutVectorization)),
      ];
      const [ours, llvm] = builds.map((assembly) =>
        countInstructions(plugin, target, program.link(assembly), Math.ceil(program.rounds / 20)),
      );
      assert.equal(ours.output, llvm.output, `${program.name} prints something else`);
      return { ...program, value: ours.count / llvm.count };
    });
    recordGoal(`Instructions executed, ${target}`, columns[target], { limit: 1.2, aim: 1.05 });
  }
  return ratioTable(columns);
}
