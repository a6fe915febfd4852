// Each campaign takes a seed and settings, tries some programs, and gives { programs, fault }.
// A fault has what shrinking needs.
import { csmithHeaders, generateCsmith, hasMisalignedAccess } from "../generate/csmith.mjs";
import { generateMixed } from "../generate/mixed.mjs";
import { generateTangled, randomSource } from "../generate/tangled.mjs";
import { irFromC, runTool, targetNames } from "../support/index.mjs";
import { randomOptions } from "./configuration.mjs";
import { assemblyFailure, firstDifference, llvmOutput, ourOutput } from "./judge.mjs";

const programsPerModule = 20;

const allTargets = targetNames();

function optionsFor(seed, { targets = allTargets, planted } = {}) {
  return { ...randomOptions(randomSource(seed), targets[seed % targets.length]), planted };
}

/** `expected` is from LLVM's x86-64 build. Only where ours differs is LLVM's build for `secondTarget` asked too. */
function judge(ir, options, expected, secondTarget) {
  const { output, failure } = ourOutput(ir, options);
  if (output === expected) {
    return undefined;
  }
  const second = llvmOutput(ir, secondTarget);
  if (second !== undefined && output === second) {
    return undefined;
  }
  const message = failure ?? `it lacks '${firstDifference(second ?? expected, output)}'`;
  return { ir, options, oracleTarget: secondTarget, failure, message };
}

function csmith(seed, settings) {
  const options = optionsFor(seed, settings);
  // A GPU forgives no access through a pointer to a packed member.
  const source = generateCsmith(seed, options.target === "ptx" ? ["--no-packed-struct"] : []);
  const irFor = (target) => irFromC(source, target, { flags: [`-I${csmithHeaders}`, ...(seed % 7 ? [] : ["-g"])] });
  const native = irFor("x86-64");
  const expected = llvmOutput(native, "x86-64", 1000);
  if (expected === undefined) {
    return { programs: 0 };
  }
  // PTX lays memory out as x86-64 does.
  const oracleTarget = options.target === "ptx" ? "x86-64" : options.target;
  const ir = oracleTarget === "x86-64" ? native : irFor(oracleTarget);
  // Most programs print the same checksum everywhere, which saves running LLVM's build for the target.
  const fault = judge(ir, options, expected, oracleTarget);
  if (fault?.failure === "ended with SIGBUS" && hasMisalignedAccess(source)) {
    return { programs: 0 };
  }
  return { programs: 1, fault };
}

function generated(seed, settings) {
  const options = optionsFor(seed, settings);
  const generate = seed % 3 === 0 ? generateTangled : generateMixed;
  const check = (first, count) => {
    const ir = generate(first, { count, invokes: options.target !== "ptx" });
    const expected = llvmOutput(ir, "x86-64");
    // LLVM's back ends do not always agree: its x86-64 build of program 9228 is alone in what it prints.
    return expected === undefined
      ? { programs: 0 }
      : { programs: count, fault: judge(ir, options, expected, "aarch64") };
  };
  const whole = check(seed * programsPerModule, programsPerModule);
  for (let index = 0; whole.fault && index < programsPerModule; index++) {
    const { fault } = check(seed * programsPerModule + index, 1);
    if (fault) {
      return { ...whole, fault };
    }
  }
  return whole;
}

/** These programs cannot be run, so they must only assemble or be refused. */
function stress(seed, settings) {
  const options = optionsFor(seed, settings);
  const ir = runTool("llvm-stress-22", [`-seed=${seed}`, `-size=${50 + (seed % 7) * 50}`]);
  const failure = assemblyFailure(ir, options);
  return { programs: 1, fault: failure && { ir, options, failure, message: failure } };
}

export const campaigns = { csmith, generated, stress };
