// A Csmith program through our own front end, on every CPU, against gcc's build.
import { dirname } from "node:path";
import {
  buildWithClang,
  compile,
  cpuTargets,
  describeDiagnostics,
  link,
  linkFiles,
  runTool,
  scratchFile,
  scratchPath,
  tryExecutable,
} from "../support/index.mjs";

const folder = "/usr/include/csmith";

function gccOutput(path, target, timeout) {
  const run = tryExecutable(linkFiles([path, `-I${folder}`], target), target, [], { timeout });
  return run.status === 0 ? run.stdout : undefined;
}

/** Csmith may go through a pointer to a packed member, which some of ARMv7's instructions do not forgive. */
function hasMisalignedAccess(path) {
  const flags = ["-O0", `-I${folder}`, "-fsanitize=alignment", "-fsanitize-trap=alignment"];
  return tryExecutable(buildWithClang(path, "x86-64", { flags }), "x86-64").signal === "SIGILL";
}

/** Gives the faults as texts, or nothing for a program that runs too long or is itself at fault. */
export function checkCsmith(seed) {
  // It leaves a file in its working directory.
  const cwd = dirname(scratchPath(""));
  const source = runTool("csmith", ["--seed", `${seed}`, "--max-funcs", "4", "--no-argc"], { cwd });
  const path = scratchFile("random.c", source);
  const usual = gccOutput(path, "x86-64", 300);
  if (usual === undefined) {
    return undefined;
  }
  let busErrorCount = 0;
  const faults = cpuTargets().flatMap((target, index) => {
    const optLevel = (seed + index) % 3 === 0 ? 0 : 2;
    const result = compile(source, { language: "c", includeDirectory: [folder], target, optLevel });
    const what = `seed ${seed} on ${target} at -O${optLevel}`;
    if (result.status !== "ok") {
      return [`${what}: ${describeDiagnostics(result)}`];
    }
    const { stdout, signal } = tryExecutable(link(result.output, target), target, [], { cwd });
    busErrorCount += signal === "SIGBUS" ? 1 : 0;
    // Most programs print the same checksum everywhere, which saves building them for the target.
    if (stdout === usual) {
      return [];
    }
    // Where gcc's build dies of a pointer to a packed member, clang's is asked.
    const expected =
      gccOutput(path, target, 20_000) ??
      tryExecutable(buildWithClang(path, target, { flags: ["-O2", `-I${folder}`] }), target).stdout;
    return stdout === expected ? [] : [`${what}: wrong result`];
  });
  return busErrorCount > 0 && busErrorCount === faults.length && hasMisalignedAccess(path) ? undefined : faults;
}
