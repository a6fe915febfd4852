// All that a test needs to compile IR and run the result.
import { compileOrThrow, targetNames } from "./compiler.mjs";
import { link, machines, runExecutable } from "./machines.mjs";

export * from "./compiler.mjs";
export * from "./machines.mjs";
export * from "./tools.mjs";

/** The compiler's targets whose code can be run here. */
export function cpuTargets() {
  return targetNames().filter((name) => name in machines);
}

/** Compiles IR, links it with `inputs`, runs it with `args`, and gives what it printed. Any failure throws. */
export function compileAndRun(ir, { target = "x86-64", inputs = [], args = [], ...options } = {}) {
  return runExecutable(link(compileOrThrow(ir, { target, ...options }), target, inputs), target, args);
}
