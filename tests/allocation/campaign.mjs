// Tangled programs under register pressure. The checker proves each allocation, and the code must print what lli does.
import { generateTangled } from "../generate/tangled.mjs";
import { compileAndRun, cpuTargets, runTool } from "../support/index.mjs";

export const programsPerModule = 25;
const budgets = [6, 6, 7, 8, 10, undefined];

/** Throws if a program of this seed's module is compiled wrongly. */
export function checkAllocations(seed) {
  const targets = cpuTargets();
  const target = targets[seed % targets.length];
  const registers = budgets[Math.floor(seed / targets.length) % budgets.length];
  const ir = generateTangled(seed, { count: programsPerModule, liveValues: 6 + (seed % 13), calls: (seed % 3) * 15 });
  const expected = runTool("lli-22", ["-jit-kind=mcjit", "-O0"], { input: ir });
  const options = seed % 5 === 0 ? {} : { passes: "mem2reg", disable: seed % 7 === 0 ? ["coalesce"] : undefined };
  if (compileAndRun(ir, { target, registers, inputs: ["-l:libstdc++.so.6"], ...options }) !== expected) {
    throw new Error(`seed ${seed} on ${target} with ${registers ?? "all"} registers printed other values than lli`);
  }
}
