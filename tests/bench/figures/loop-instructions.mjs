import { compileOrThrow } from "../../support/index.mjs";
import { arrayLoops, buildArrayLoops, readTimes } from "../array-loops.mjs";
import { countInstructions } from "../counting.mjs";
import { recordGoal } from "../goals.mjs";
import { llvmAssembly, llvmOptimize, ratioTable } from "../measure.mjs";

export const title = `Instructions that array loops of 1,003 trips execute under qemu, over those of opt-22 -O2 and llc-22 -O2 with
their vectorizers.`;

export function measure() {
  const columns = {};
  for (const target of ["aarch64", "armv7"]) {
    const compilers = [(ir) => llvmAssembly(llvmOptimize(ir)), (ir) => compileOrThrow(ir, { target })];
    const builds = buildArrayLoops(target, [], compilers);
    columns[target] = arrayLoops.map((loop) => {
      const [llvm, ours] = builds.map((build) =>
        countInstructions(target, build, [loop.name, 101, 1], [loop.name, 1, 1]),
      );
      readTimes(loop.name, [llvm.output, ours.output]);
      return { ...loop, value: ours.count / llvm.count };
    });
    recordGoal(`Instructions of array loops, ${target}`, columns[target], { limit: 1.15, aim: 1 });
  }
  return ratioTable(columns);
}
