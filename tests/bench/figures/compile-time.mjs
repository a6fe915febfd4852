import { cudaIr, gpuFlags } from "../../ptx/tools.mjs";
import { compileOrThrow, runTool, scratchFile, scratchPath } from "../../support/index.mjs";
import { recordGoal } from "../goals.mjs";
import { bestTimes, programsWithIr, ratioTable, warmUp, withoutVectorization } from "../measure.mjs";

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

/** The programs that a GPU can run, having no exceptions or thread-locals, as device functions. */
function programsForGpu() {
  return programsWithIr()
    .filter(({ ir }) => !/ personality | thread_local /.test(ir))
    .map((program) => {
      const ir = program.ir
        .replace(/^target datalayout.*/m, "")
        .replace(/^target triple.*/m, 'target triple = "nvptx64-nvidia-cuda"')
        .replace(/ "(target-cpu|target-features|tune-cpu)"="[^"]*"/g, "");
      return { ...program, ir, irPath: scratchFile(`${program.name}.ll`, ir), llcFlags: gpuFlags };
    });
}

function speeds(programs, target, optLevel) {
  const calls = programs.map(({ ir }) => compileOrThrow.bind(undefined, ir, { target, optLevel, verifyEach: false }));
  warmUp(calls);
  return programs.map((program, index) => {
    // The first call after another process has run finds the caches cold.
    const peers = [llvmJob(program.irPath, optLevel, program.llcFlags), llvmJob("/dev/null", optLevel)];
    const [, ours, llvm, startUp] = bestTimes([calls[index], calls[index], ...peers], 3);
    return { ...program, value: (llvm - startUp) / ours };
  });
}

export function measure() {
  const columns = {};
  const measureAtO2 = (heading, programs, target) => {
    columns[heading] = speeds(programs, target, 2);
    recordGoal(`Compile speed at -O2, ${heading}`, columns[heading], { limit: 10, aim: 20, moreIsBetter: true });
  };
  for (const target of ["x86-64", "aarch64", "armv7", "armv7-soft"]) {
    measureAtO2(target, programsWithIr(target), target);
  }
  measureAtO2("ptx", programsForGpu(), "ptx");
  measureAtO2("ptx kernels", kernelsWithIr(), "ptx");
  columns["x86-64 at -O0"] = speeds(programsWithIr(), "x86-64", 0);
  recordGoal("Compile speed at -O0, x86-64", columns["x86-64 at -O0"], { limit: 2, aim: 4, moreIsBetter: true });
  return ratioTable(columns);
}
