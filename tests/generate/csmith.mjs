// Random C programs from Csmith, each checked against clang's own build of it.
import { dirname } from "node:path";
import { buildWithClang, compileAndRun, irFromFile, runTool, scratchPath, tryExecutable } from "../support/index.mjs";

const flags = ["-I/usr/include/csmith"];

/** Gives "same", or "endless" for a program that does not stop; throws if ours differs on any of the targets. */
export function checkCsmithProgram(seed, targets, options = {}) {
  const path = scratchPath("random.c");
  runTool("csmith", ["--seed", String(seed), "--max-funcs", "4", "-o", path], { cwd: dirname(path) });
  const runOracle = (target, timeout) =>
    tryExecutable(buildWithClang(path, target, { flags: ["-O0", ...flags] }), target, [], { timeout });
  const native = runOracle("x86-64", 500);
  if (native.status !== 0) {
    return "endless";
  }
  for (const target of targets) {
    // Most programs print the same checksum everywhere, which saves building them again for each target.
    const printed = compileAndRun(irFromFile(path, target, { flags }), { target, ...options });
    if (printed !== native.stdout && printed !== runOracle(target, 60_000).stdout) {
      throw new Error(`seed ${seed} on ${target} printed ${printed.trim()}, and clang's build does not`);
    }
  }
  return "same";
}
