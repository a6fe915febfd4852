import { compileOrThrow, runExecutable } from "../../support/index.mjs";
import { arrayLoops, buildArrayLoops, readTimes } from "../array-loops.mjs";
import { recordGoal } from "../goals.mjs";
import { llvmAssembly, llvmOptimize, ratioTable } from "../measure.mjs";

export const title = `Run time of array loops of 1,003 trips, over that of opt-22 -O2 and llc-22 -O2 with their vectorizers; the
best of 150 spells of 100 runs. "back end" is ours on the IR that LLVM has vectorized.`;

export function measure() {
  const columns = {};
  for (const [label, cpu] of [
    ["SSE2", "x86-64"],
    ["AVX2", "x86-64-v3"],
  ]) {
    const builds = buildArrayLoops(
      "x86-64",
      [`-march=${cpu}`],
      [
        (ir) => llvmAssembly(llvmOptimize(ir)),
        (ir) => compileOrThrow(ir),
        (ir) => compileOrThrow(llvmOptimize(ir), { passes: "loop-reduce,dce" }),
      ],
    );
    const [whole, backEnd] = [[], []];
    for (const loop of arrayLoops) {
      const timeAll = () =>
        readTimes(
          loop.name,
          builds.map((build) => runExecutable(build, "x86-64", [loop.name, "100", "50"])),
        );
      const turns = [timeAll(), timeAll(), timeAll()];
      const [llvm, ours, ourBackEnd] = builds.map((_, index) => Math.min(...turns.map((times) => times[index])));
      whole.push({ ...loop, value: ours / llvm });
      backEnd.push({ ...loop, value: ourBackEnd / llvm });
    }
    recordGoal(`Run time of array loops, ${label}`, whole, { limit: 1.15, aim: 1 });
    recordGoal(`The same, of our back end on LLVM's IR, ${label}`, backEnd, { limit: 1.1, aim: 1 });
    Object.assign(columns, { [label]: whole, [`back end, ${label}`]: backEnd });
  }
  return ratioTable(columns);
}
