// A Csmith program through our own front end, on every CPU, against gcc's build.
import { dirname } from "node:path";
import { csmithHeaders, generateCsmith, hasMisalignedAccess } from "../generate/csmith.mjs";
import {
  buildWithClang,
  compile,
  cpuTargets,
  describeDiagnostics,
  link,
  linkFiles,
  scratchFile,
  tryExecutable,
} from "../support/index.mjs";

function gccOutput(path, target, timeout) {
  const run = tryExecutable(linkFiles([path, `-I${csmithHeaders}`], target), target, [], { timeout });
  return run.status === 0 ? run.stdout : undefined;
}

/** Gives the faults as texts, or nothing for a program that runs too long or is itself at fault. */
export function checkCsmith(seed) {
  const source = generateCsmith(seed);
  const path = scratchFile("random.c", source);
  const usual = gccOutput(path, "x86-64", 300);
  if (usual === undefined) {
    return undefined;
  }
  let busErrorCount = 0;
  const faults = cpuTargets().flatMap((target, index) => {
    const optLevel = (seed + index) % 3 === 0 ? 0 : 2;
    const result = compile(source, { language: "c", includeDirectory: [csmithHeaders], target, optLevel });
    const what = `seed ${seed} on ${target} at -O${optLevel}`;
    if (result.status !== "ok") {
      return [`${what}: ${describeDiagnostics(result)}`];
    }
    const { stdout, signal } = tryExecutable(link(result.output, target), target, [], { cwd: dirname(path) });
    busErrorCount += signal === "SIGBUS" ? 1 : 0;
    // Most programs print the same checksum everywhere, which saves building them for the target.
    if (stdout === usual) {
      return [];
    }
    // Where gcc's build dies of a pointer to a packed member, clang's is asked.
    const expected =
      gccOutput(path, target, 20_000) ??
      tryExecutable(buildWithClang(path, target, { flags: ["-O2", `-I${csmithHeaders}`] }), target).stdout;
    return stdout === expected ? [] : [`${what}: wrong result`];
  });
  return busErrorCount > 0 && busErrorCount === faults.length && hasMisalignedAccess(source) ? undefined : faults;
}
