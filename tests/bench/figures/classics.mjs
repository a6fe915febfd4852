import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { compileOrThrow, findFiles, irFromFile, irFromRust, root } from "../../support/index.mjs";
import { recordGoal } from "../goals.mjs";
import { llvmAssembly, llvmOptimize, ratioTable, withoutOurVectorizers, withoutVectorization } from "../measure.mjs";

export const title = `Instructions in the listings of tests/files/classics, over those of opt-22 -O2 and llc-22 -O2. Neither side
vectorizes.`;

const countInstructions = (assembly) => assembly.match(/^\t[a-z]/gm).length;

export function measure() {
  const columns = {};
  for (const target of ["x86-64", "aarch64"]) {
    const paths = findFiles(["tests/files/classics"], target === "x86-64" ? /\.(c|cpp|rs)$/ : /\.(c|cpp)$/);
    columns[target] = paths.map((name) => {
      const path = join(root, name);
      const ir = name.endsWith(".rs")
        ? irFromRust(readFileSync(path, "utf8"), ["--crate-type=lib"]).ir
        : irFromFile(path, target);
      const ours = compileOrThrow(ir, { target, ...withoutOurVectorizers });
      const llvm = llvmAssembly(llvmOptimize(ir, withoutVectorization));
      return { name: basename(name), value: countInstructions(ours) / countInstructions(llvm) };
    });
    recordGoal(`Instructions in the classics' listings, ${target}`, columns[target], { limit: 1.05, aim: 1 });
  }
  return ratioTable(columns);
}
