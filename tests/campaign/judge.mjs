// Compares what our code prints with what LLVM's prints. As a command, it is llvm-reduce's test:
// judge.mjs CASE-AS-JSON FILE exits with 0 while the file still shows a fault.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { assemble as assemblePtx, mainAsKernel } from "../ptx/tools.mjs";
import {
  assemble,
  compile,
  describeDiagnostics,
  interpret,
  launch,
  link,
  machines,
  tryExecutable,
  tryTool,
} from "../support/index.mjs";

const inputs = ["-l:libstdc++.so.6"];

/** What LLVM's build of the module prints, or nothing if it fails or runs too long. */
export function llvmOutput(ir, target, timeout = 20_000) {
  if (target === "x86-64") {
    const run = tryTool("lli-22", ["-jit-kind=mcjit", "-O0"], { input: ir, timeout });
    return run.status === 0 ? run.stdout : undefined;
  }
  const features = target === "armv7" ? ["-mattr=+neon"] : [];
  const flags = ["-O0", "-relocation-model=pic", `-mtriple=${machines[target].triple}`, ...features];
  const assembly = tryTool("llc-22", flags, { input: ir });
  const run = assembly.status === 0 && tryExecutable(link(assembly.stdout, target, inputs), target, [], { timeout });
  return run.status === 0 ? run.stdout : undefined;
}

/** `planted` is a word of the assembly and a wrong one to put in its place, which tests the campaign itself. */
function compileWith(ir, { planted, ...options }) {
  const result = compile(ir, options);
  return planted ? { ...result, output: result.output.replaceAll(`\t${planted[0]}\t`, `\t${planted[1]}\t`) } : result;
}

/** Says why a module neither assembles nor is refused, or gives nothing. */
export function assemblyFailure(ir, options) {
  const result = compileWith(ir, options);
  if (result.status !== "ok") {
    return result.status === "unsupported" ? undefined : `${result.status}: ${describeDiagnostics(result)}`;
  }
  try {
    if (options.target === "ptx") {
      assemblePtx(result.output, ["-arch=sm_80", "-c", "-O0"]);
    } else {
      assemble(result.output, options.target);
    }
    return undefined;
  } catch (error) {
    return `not assembled: ${error.message}`;
  }
}

/** Gives { output } or { failure }. */
export function ourOutput(ir, options) {
  const result = compileWith(options.target === "ptx" ? mainAsKernel(ir) : ir, options);
  if (result.status !== "ok") {
    return { failure: `${result.status}: ${describeDiagnostics(result)}` };
  }
  if (options.target === "ptx") {
    const run = launch(result.output, { stepLimit: 2 ** 30 });
    return run.status === "ok" ? { output: run.output } : { failure: `simulated: ${describeDiagnostics(run)}` };
  }
  try {
    const run = tryExecutable(link(result.output, options.target, inputs), options.target);
    return run.status === 0 ? { output: run.stdout } : { failure: `ended with ${run.signal ?? run.status}` };
  } catch (error) {
    return { failure: `not assembled: ${error.message}` };
  }
}

export function firstDifference(expected, output) {
  const lines = output.split("\n");
  return expected.split("\n").find((line, index) => line !== lines[index]) ?? "more than expected";
}

// Shrinking tends to bring in undefined behaviour, which the interpreter or LLVM's optimizer then shows.
export function stillFails(ir, { options, oracleTarget, failure }) {
  const kindOf = (message) => message?.split(/:| with /)[0];
  if (oracleTarget === undefined || kindOf(failure) === "internal") {
    return kindOf(assemblyFailure(ir, options)) === kindOf(failure);
  }
  const expected = llvmOutput(ir, oracleTarget, 2000);
  if (expected === undefined || /\b(undef|poison)\b/.test(ir)) {
    return false;
  }
  const ours = ourOutput(ir, options);
  if (ours.output === expected || kindOf(ours.failure) !== kindOf(failure)) {
    return false;
  }
  const optimized = tryTool("opt-22", ["-O2", "-S"], { input: ir }).stdout;
  return (
    llvmOutput(optimized, oracleTarget, 2000) === expected && interpret(ir, { optLevel: 0 }).ending !== "undefined"
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  process.exitCode = stillFails(readFileSync(process.argv[3], "utf8"), JSON.parse(process.argv[2])) ? 0 : 1;
}
