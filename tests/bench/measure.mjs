// What the figures share: timing, ratios, LLVM's commands and the programs' IR.
import assert from "node:assert/strict";
import { join } from "node:path";
import { link, root, runExecutable, runTool, scratchFile, scratchPath } from "../support/index.mjs";
import { programsFor } from "./programs.mjs";

export const withoutVectorization = ["-vectorize-loops=false", "-vectorize-slp=false"];
export const withoutOurVectorizers = { disable: ["loop-vectorize", "slp-vectorizer"] };

const prepared = new Map();

/** The programs, each with its front end's IR as text and as a file, and a way to link its assembly. */
export function programsWithIr(target = "x86-64") {
  if (!prepared.has(target)) {
    const withIr = programsFor(target).map((program) => {
      const { ir, linkFlags } = program.frontEnd(target);
      const irPath = scratchFile(`${program.name}.ll`, ir);
      return { ...program, ir, irPath, link: (assembly) => link(assembly, target, linkFlags) };
    });
    prepared.set(target, withIr);
  }
  return prepared.get(target);
}

export function llvmOptimize(ir, flags = []) {
  return runTool("opt-22", ["-O2", ...flags, "-S"], { input: ir });
}

export function llvmAssembly(ir) {
  // The functions may use NEON, and the assembler goes by what the file's header names.
  const features = /^target triple = "armv7.*hf"/m.test(ir) ? ["-mattr=+neon"] : [];
  return runTool("llc-22", ["-O2", "-relocation-model=pic", ...features], { input: ir });
}

/** Each job's times in milliseconds, least first. They take turns, so that a busy spell slows all of them alike. */
function timeInTurns(jobs, turns) {
  const times = jobs.map(() => []);
  for (let turn = 0; turn < turns; turn++) {
    for (const [index, job] of jobs.entries()) {
      const start = performance.now();
      job();
      times[index].push(performance.now() - start);
    }
  }
  return times.map((list) => list.sort((left, right) => left - right));
}

export const bestTimes = (jobs, turns = 5) => timeInTurns(jobs, turns).map(([best]) => best);
export const medianTimes = (jobs, turns) => timeInTurns(jobs, turns).map((list) => list[turns >> 1]);

/** LLVM's way from a file of IR to assembly. */
export function llvmJob(irPath, optLevel, flags = []) {
  const bitcode = optLevel === 0 ? irPath : scratchPath("optimized.bc");
  return () => {
    if (optLevel !== 0) {
      runTool("opt-22", ["-O2", irPath, "-o", bitcode]);
    }
    runTool("llc-22", [`-O${optLevel}`, "-relocation-model=pic", ...flags, bitcode, "-o", "/dev/null"]);
  };
}

/** V8 optimizes a function in the background once it has run for a while, however small the inputs are. */
export function warmUp(calls) {
  for (const end = performance.now() + 4000; performance.now() < end; ) {
    bestTimes(calls, 1);
  }
}

/** The best run time of each build of a program. All must print the same. */
export function runTimes(program, assemblies) {
  const jobs = assemblies.map(program.link).map((path) => () => runExecutable(path, "x86-64", [`${program.rounds}`]));
  const [first, ...others] = jobs.map((job) => job());
  for (const output of others) {
    assert.equal(output, first, `${program.name} prints something else`);
  }
  return bestTimes(jobs);
}

/** The wasm memory that compiling this takes, in a process of its own. */
export function peakBytes(ir) {
  return Number(runTool(process.execPath, [join(root, "tests/bench/probe.mjs"), scratchFile("in.ll", ir)]));
}

export const milliseconds = (time) => `${time.toFixed(1)} ms`;
export const ratio = (value) => `${value.toFixed(2)}x`;

export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** The mean of a list of { name, isHeldOut, value }, that of the held-out programs, and the worst one. */
export function summarize(results, { moreIsBetter = false } = {}) {
  const meanOf = (some) => (some.length > 0 ? geometricMean(some.map(({ value }) => value)) : undefined);
  const ranked = results.toSorted((left, right) => left.value - right.value);
  return {
    mean: meanOf(results),
    tuned: meanOf(results.filter(({ isHeldOut }) => !isHeldOut)),
    heldOut: meanOf(results.filter(({ isHeldOut }) => isHeldOut)),
    worst: ranked.at(moreIsBetter ? 0 : -1),
  };
}

/** Rows for columns of ratios, given as { heading: results }: one for each program, and then the means. */
export function ratioTable(columns) {
  const rows = new Map();
  const put = (program, heading, value) => {
    rows.set(program, { program, ...rows.get(program), [heading]: value === undefined ? "" : ratio(value) });
  };
  for (const [heading, results] of Object.entries(columns)) {
    for (const { name, isHeldOut, value } of results) {
      put(isHeldOut ? `${name} (held out)` : name, heading, value);
    }
  }
  for (const [heading, results] of Object.entries(columns)) {
    const { mean, tuned, heldOut } = summarize(results);
    put("mean of those tuned on", heading, tuned);
    put("mean of those held out", heading, heldOut);
    put("mean of all", heading, mean);
  }
  return [...rows.values()];
}
