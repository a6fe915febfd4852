import { cudaIr, gpuFlags } from "../../ptx/tools.mjs";
import { compileOrThrow, runTool, scratchFile, scratchPath } from "../../support/index.mjs";
import { recordGoal } from "../goals.mjs";
import { bestTimes, programsWithIr, ratioTable, withoutVectorization } from "../measure.mjs";

export const title = `LLVM's time over ours, from IR text to assembly; best of 3. Ours is a call to the API in a running Node.
LLVM's is opt-22 -O2 without vectorization and llc-22 -O2, or llc-22 -O0 alone, less their time on an empty module.`;

function llvmJob(irPath, optLevel, flags = []) {
  const bitcode = optLevel === 0 ? irPath : scratchPath("optimized.bc");
  return () => {
    if (optLevel !== 0) {
      runTool("opt-22", ["-O2", ...withoutVectorization, irPath, "-o", bitcode]);
    }
    runTool("llc-22", [`-O${optLevel}`, "-relocation-model=pic", ...flags, bitcode, "-o", "/dev/null"]);
  };
}

function kernelsWithIr() {
  return ["classic", "features"].map((name) => {
    const ir = cudaIr(name, "-O2", "-Xclang", "-disable-llvm-passes");
    return { name: `${name}.cu`, ir, irPath: scratchFile(`${name}.ll`, ir), llcFlags: gpuFlags };
  });
}

function speeds(target, optLevel) {
  const programs = target === "ptx" ? kernelsWithIr() : programsWithIr(target);
  const calls = programs.map(({ ir }) => compileOrThrow.bind(undefined, ir, { target, optLevel, verifyEach: false }));
  bestTimes(calls, 4);
  return programs.map((program, index) => {
    // The first call after another process has run finds the caches cold.
    const peers = [llvmJob(program.irPath, optLevel, program.llcFlags), llvmJob("/dev/null", optLevel)];
    const [, ours, llvm, startUp] = bestTimes([calls[index], calls[index], ...peers], 3);
    return { ...program, value: (llvm - startUp) / ours };
  });
}

export function measure() {
  const columns = {};
  for (const target of ["x86-64", "aarch64", "armv7", "armv7-soft", "ptx"]) {
    columns[target] = speeds(target, 2);
    recordGoal(`Compile speed at -O2, ${target}`, columns[target], { limit: 10, aim: 20, moreIsBetter: true });
  }
  columns["x86-64 at -O0"] = speeds("x86-64", 0);
  recordGoal("Compile speed at -O0, x86-64", columns["x86-64 at -O0"], { limit: 2, aim: 4, moreIsBetter: true });
  return ratioTable(columns);
}
