// Random C programs from Csmith, each checked against clang's own build of it.
import { dirname } from "node:path";
import { buildWithClang, compileAndRun, irFromFile, runTool, scratchPath, tryExecutable } from "../support/index.mjs";

const flags = ["-I/usr/include/csmith"];

/** Gives "same", or "endless" for a program that does not stop; throws if ours differs. */
export function checkCsmithProgram(seed, target, options = {}) {
  const path = scratchPath("random.c");
  runTool("csmith", ["--seed", String(seed), "--max-funcs", "4", "-o", path], { cwd: dirname(path) });
  const oracle = buildWithClang(path, target, { flags: ["-O0", ...flags] });
  const expected = tryExecutable(oracle, target, [], { timeout: 1000 });
  if (expected.status !== 0) {
    return "endless";
  }
  const printed = compileAndRun(irFromFile(path, target, { flags }), { target, ...options });
  if (printed !== expected.stdout) {
    throw new Error(`seed ${seed} on ${target} printed ${printed.trim()}, not ${expected.stdout.trim()}`);
  }
  return "same";
}
