// What the figures share: timing, ratios, and the programs' IR.
import assert from "node:assert/strict";
import { irFromFile, runExecutable, runTool, scratchFile } from "../support/index.mjs";
import { programFlags, programs } from "./programs.mjs";

export const withoutVectorization = ["-vectorize-loops=false", "-vectorize-slp=false"];

/** The programs, each with the front end's x86-64 IR as text and as a file. */
export function programsWithIr() {
  return programs.map((program) => {
    const ir = irFromFile(program.path, "x86-64", { flags: programFlags });
    return { ...program, ir, irPath: scratchFile(`${program.name}.ll`, ir) };
  });
}

export function llvmOptimize(ir, flags = []) {
  return runTool("opt-22", ["-O2", ...flags, "-S"], { input: ir });
}

export function llvmAssembly(ir) {
  return runTool("llc-22", ["-O2", "-relocation-model=pic"], { input: ir });
}

/** The least time in milliseconds of each job. They take turns, so that a busy spell slows all of them alike. */
export function bestTimes(jobs, turns = 5) {
  const best = jobs.map(() => Number.POSITIVE_INFINITY);
  for (let turn = 0; turn < turns; turn++) {
    for (const [index, job] of jobs.entries()) {
      const start = performance.now();
      job();
      best[index] = Math.min(best[index], performance.now() - start);
    }
  }
  return best;
}

export const milliseconds = (time) => `${time.toFixed(1)} ms`;
export const ratio = (value) => `${value.toFixed(2)}x`;

export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** A table of each program's run time as `buildOurs` and `buildPeer` link it. Both must print the same. */
export function compareRunTimes(buildOurs, buildPeer) {
  const ratios = [];
  const rows = programsWithIr().map(({ name, ir, rounds }) => {
    const jobs = [buildOurs(ir), buildPeer(ir)].map((path) => () => runExecutable(path, "x86-64", [String(rounds)]));
    assert.equal(jobs[0](), jobs[1](), `${name} prints something else`);
    const [ours, peer] = bestTimes(jobs);
    ratios.push(ours / peer);
    return { program: name, ours: milliseconds(ours), LLVM: milliseconds(peer), "ours / LLVM": ratio(ours / peer) };
  });
  return [...rows, { program: "geometric mean", "ours / LLVM": ratio(geometricMean(ratios)) }];
}
