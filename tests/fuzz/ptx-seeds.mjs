import { cudaIr, llcPtx } from "../ptx/tools.mjs";
import { compile, runTool } from "../support/index.mjs";

/** Each test kernel as a module of its own, in our spelling and in llc's. */
export function ptxSeeds() {
  return ["classic", "features"].flatMap((file) => {
    const ir = cudaIr(file);
    return [...ir.matchAll(/^define .*ptx_kernel .*?@(\w+)/gm)].flatMap(([, name]) => {
      const flags = ["-S", "-passes=internalize,globaldce", `-internalize-public-api-list=${name}`];
      const alone = runTool("opt-22", flags, { input: ir });
      return [compile(alone, { target: "ptx" }).output, llcPtx(alone).replace(/\/\/.*/g, "")];
    });
  });
}
