import { compileOrThrow } from "../../support/index.mjs";
import { recordGoal } from "../goals.mjs";
import { llvmAssembly, llvmOptimize, programsWithIr, ratioTable, runTimes, withoutVectorization } from "../measure.mjs";

export const title = `Run time of our x86-64 code over that of opt-22 -O2 and llc-22 -O2; best of 5.
"optimizer alone" has llc-22 as the back end of both sides, and no vectorization.`;

export function measure() {
  const [scalar, vectorized, optimizer] = [[], [], []];
  for (const program of programsWithIr()) {
    const [ours, ourOptimizer, llvm, llvmVectorized] = runTimes(program, [
      compileOrThrow(program.ir),
      llvmAssembly(compileOrThrow(program.ir, { emit: "ir" })),
      llvmAssembly(llvmOptimize(program.ir, withoutVectorization)),
      llvmAssembly(llvmOptimize(program.ir)),
    ]);
    scalar.push({ ...program, value: ours / llvm });
    vectorized.push({ ...program, value: ours / llvmVectorized });
    optimizer.push({ ...program, value: ourOptimizer / llvm });
  }
  recordGoal("Run time, x86-64", scalar, { limit: 1.15, worstLimit: 1.5, aim: 1 });
  recordGoal("Run time, x86-64, against vectorized code", vectorized, {});
  recordGoal("Run time, x86-64, of the optimizer alone", optimizer, { limit: 1.02, aim: 1 });
  return ratioTable({ "without vectorization": scalar, "with it": vectorized, "optimizer alone": optimizer });
}
