import { compileOrThrow, link } from "../../support/index.mjs";
import { compareRunTimes, llvmAssembly, llvmOptimize } from "../measure.mjs";

export const title = "Run time of our -O2 code, beside that of opt-22 -O2 and llc-22 -O2; best of 5.";

export function measure() {
  return compareRunTimes(
    (ir) => link(compileOrThrow(ir), "x86-64"),
    (ir) => link(llvmAssembly(llvmOptimize(ir)), "x86-64"),
  );
}
