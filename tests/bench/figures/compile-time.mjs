import assert from "node:assert/strict";
import { join } from "node:path";
import { load } from "passlens";
import { findRelease } from "../../../build-scripts/toolchain.mjs";
import { cudaIr, gpuFlags } from "../../ptx/tools.mjs";
import { scratchFile } from "../../support/index.mjs";
import { recordGoal } from "../goals.mjs";
import { bestTimes, llvmJob, programsWithIr, ratioTable, warmUp } from "../measure.mjs";

export const title = `LLVM's time over ours, from IR text to assembly; best of 3, or of 9 under 200 KB. Ours is a call to the API in a running Node.
LLVM's is opt-22 -O2 and llc-22 -O2, or llc-22 -O0 alone, less their time on an empty module.`;

const release = await import(join(findRelease(), "dist/api/index.node.js"));
const compilers = [await load(), await release.load()];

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

/** Each call has a text of its own, since the API keeps what it can of the last. */
function ourJob(compiler, ir, options) {
  let edits = 0;
  return () => assert.equal(compiler.compile(`${ir}; ${edits++}`, options).status, "ok");
}

/** Today's results, and the release's. */
function speeds(programs, options) {
  const jobs = compilers.map((compiler) => programs.map(({ ir }) => ourJob(compiler, ir, options)));
  jobs.forEach(warmUp);
  const results = compilers.map(() => []);
  for (const [index, program] of programs.entries()) {
    const peers = [llvmJob(program.irPath, options.optLevel, program.llcFlags), llvmJob("/dev/null", options.optLevel)];
    // The first call after other code has run finds the caches cold.
    const ours = jobs.flatMap((own) => [own[index], own[index]]);
    const [llvm, startUp, , today, , released] = bestTimes([...peers, ...ours], program.ir.length < 200_000 ? 9 : 3);
    results[0].push({ ...program, value: (llvm - startUp) / today });
    results[1].push({ ...program, value: (llvm - startUp) / released });
  }
  return results;
}

export function measure() {
  const columns = {};
  const measureColumn = (heading, figure, programs, options, bounds) => {
    const [results, release] = speeds(programs, options);
    columns[heading] = results;
    recordGoal(figure, results, { ...bounds, release, moreIsBetter: true });
  };
  const measureAtO2 = (heading, programs, target) =>
    measureColumn(
      heading,
      `Compile speed at -O2, ${heading}`,
      programs,
      { target, optLevel: 2 },
      { limit: 18, aim: 25 },
    );
  for (const target of ["x86-64", "aarch64", "armv7", "armv7-soft"]) {
    measureAtO2(target, programsWithIr(target), target);
  }
  measureAtO2("ptx", programsForGpu(), "ptx");
  measureAtO2("ptx kernels", kernelsWithIr(), "ptx");
  measureColumn(
    "x86-64 at -O0",
    "Compile speed at -O0, x86-64",
    programsWithIr(),
    { optLevel: 0 },
    { limit: 5, aim: 8 },
  );
  return ratioTable(columns);
}
