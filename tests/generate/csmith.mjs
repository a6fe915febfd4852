// Csmith's random C, and the one kind of undefined behaviour that it lets through.
import { dirname } from "node:path";
import { buildWithClang, runTool, scratchFile, scratchPath, tryExecutable } from "../support/index.mjs";

export const csmithHeaders = "/usr/include/csmith";

export function generateCsmith(seed, flags = []) {
  // It leaves a file in its working directory.
  const cwd = dirname(scratchPath(""));
  return runTool("csmith", ["--seed", `${seed}`, "--max-funcs", "4", "--no-argc", ...flags], { cwd });
}

/** Csmith may go through a pointer to a packed member, which some of ARMv7's instructions do not forgive. */
export function hasMisalignedAccess(source) {
  const flags = ["-O0", `-I${csmithHeaders}`, "-fsanitize=alignment", "-fsanitize-trap=alignment"];
  const executable = buildWithClang(scratchFile("random.c", source), "x86-64", { flags });
  return tryExecutable(executable, "x86-64").signal === "SIGILL";
}
