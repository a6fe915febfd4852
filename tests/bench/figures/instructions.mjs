import assert from "node:assert/strict";
import { compileOrThrow } from "../../support/index.mjs";
import { countInstructions } from "../counting.mjs";
import { recordGoal } from "../goals.mjs";
import { llvmAssembly, llvmOptimize, programsWithIr, ratioTable } from "../measure.mjs";

export const title = `Instructions that our code executes under qemu, over those of opt-22 -O2 and llc-22 -O2.
The C library's are counted, but not those of a run with no rounds.`;

export function measure() {
  const columns = {};
  for (const target of ["aarch64", "armv7"]) {
    columns[target] = programsWithIr(target).map((program) => {
      const builds = [compileOrThrow(program.ir, { target }), llvmAssembly(llvmOptimize(program.ir))];
      const [ours, llvm] = builds.map((assembly) =>
        countInstructions(target, program.link(assembly), [Math.ceil(program.rounds / 20)], [0]),
      );
      assert.equal(ours.output, llvm.output, `${program.name} prints something else`);
      return { ...program, value: ours.count / llvm.count };
    });
    recordGoal(`Instructions executed, ${target}`, columns[target], { limit: 1.2, aim: 1.05 });
  }
  return ratioTable(columns);
}
