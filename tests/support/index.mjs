// All that a test needs to compile IR and run the result.
import assert from "node:assert/strict";
import { compile, compileOrThrow, describeDiagnostics, targetNames } from "./compiler.mjs";
import { link, machines, runExecutable } from "./machines.mjs";

export * from "./compiler.mjs";
export * from "./machines.mjs";
export * from "./tools.mjs";

/** The compiler's targets whose code can be run here. */
export function cpuTargets() {
  return targetNames().filter((name) => name in machines);
}

/** The IR must be refused as unsupported, by an error that matches and has a line. Gives the result. */
export function assertRefused(ir, pattern, options = {}) {
  const result = compile(ir, options);
  const found = result.diagnostics.find(({ severity, message }) => severity === "error" && pattern.test(message));
  assert.ok(result.status === "unsupported" && found?.line > 0, `${pattern}: ${describeDiagnostics(result)}`);
  return result;
}

/** Compiles IR, links it with `inputs`, runs it with `args`, and gives what it printed. Any failure throws. */
export function compileAndRun(ir, { target = "x86-64", inputs = [], args = [], ...options } = {}) {
  return runExecutable(link(compileOrThrow(ir, { target, ...options }), target, inputs), target, args);
}
