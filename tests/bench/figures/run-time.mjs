import { compileOrThrow } from "../../support/index.mjs";
import { recordGoal } from "../goals.mjs";
import {
  llvmAssembly,
  llvmOptimize,
  programsWithIr,
  ratioTable,
  runTimes,
  withoutOurVectorizers,
  withoutVectorization,
} from "../measure.mjs";

export const title = `Run time of our x86-64 code over that of opt-22 -O2 and llc-22 -O2; best of 5.
"optimizer alone" has llc-22 as the back end of both sides, and no vectorizer on either.`;

export function measure() {
  const [whole, optimizer] = [[], []];
  for (const program of programsWithIr()) {
    const [ours, llvm, ourOptimizer, llvmScalar] = runTimes(program, [
      compileOrThrow(program.ir),
      llvmAssembly(llvmOptimize(program.ir)),
      llvmAssembly(compileOrThrow(program.ir, { emit: "ir", ...withoutOurVectorizers })),
      llvmAssembly(llvmOptimize(program.ir, withoutVectorization)),
    ]);
    whole.push({ ...program, value: ours / llvm });
    optimizer.push({ ...program, value: ourOptimizer / llvmScalar });
  }
  recordGoal("Run time, x86-64", whole, { limit: 1.05, worstLimit: 1.35, aim: 1 });
  recordGoal("Run time, x86-64, of the optimizer alone", optimizer, { limit: 1.02, aim: 1 });
  return ratioTable({ "whole compiler": whole, "optimizer alone": optimizer });
}
