import { compileOrThrow, link } from "../../support/index.mjs";
import { compareRunTimes, llvmAssembly, llvmOptimize, withoutVectorization } from "../measure.mjs";

export const title = `The optimizer alone: run time after our -O2, beside opt-22 -O2 without vectorization.
llc-22 -O2 is the back end on both sides; best of 5.`;

export function measure() {
  return compareRunTimes(
    (ir) => link(llvmAssembly(compileOrThrow(ir, { emit: "ir" })), "x86-64"),
    (ir) => link(llvmAssembly(llvmOptimize(ir, withoutVectorization)), "x86-64"),
  );
}
