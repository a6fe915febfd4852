import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findGccTests } from "../../../build-scripts/toolchain.mjs";
import { compileOrThrow, irFromC } from "../../support/index.mjs";
import { recordGoal } from "../goals.mjs";
import { llvmOptimize } from "../measure.mjs";

export const title = `Of the functions of TSVC, in gcc's copy, in which opt-22 -O2 vectorizes a loop: those in which we do.`;

/** All the kernels in one file, with the header's variables but only declarations of its functions. */
export function tsvcSource() {
  const folder = join(findGccTests(), "gcc.dg/vect/tsvc");
  const read = (name) => readFileSync(join(folder, name), "latin1");
  const header = read("tsvc.h");
  const kernels = readdirSync(folder)
    .filter((name) => name.endsWith(".c"))
    .map((name) => /#include "tsvc.h"(.*)^int main/ms.exec(read(name))[1]);
  const declarations = "void initialise_arrays(const char *); real_t calc_checksum(const char *);";
  return [header.slice(0, header.search(/^real_t sum1d.*\{/m)), declarations, ...kernels].join("\n");
}

function vectorizedIn(ir) {
  const functions = [...ir.matchAll(/^define .*?@(\w+)\(.*?^\}/gms)];
  const hasVectorLoop = ([text]) => /^vector\.body[\w.]*:.*\n(.+\n)*?.*<\d+ x /m.test(text);
  return functions.filter(hasVectorLoop).map(([, name]) => name);
}

export function measure() {
  const source = tsvcSource();
  const configurations = [
    ["x86-64", ["-march=x86-64"]],
    ["x86-64", ["-march=x86-64-v3"]],
    ["x86-64", ["-march=x86-64-v3", "-ffast-math"]],
    ["aarch64", []],
  ];
  return configurations.map(([target, flags]) => {
    const ir = irFromC(source, target, { flags });
    const [llvm, ours] = [llvmOptimize(ir), compileOrThrow(ir, { emit: "ir" })].map(vectorizedIn);
    const missed = llvm.filter((name) => !ours.includes(name));
    const name = [target, ...flags].join(" ");
    const format = (share) => `${Math.round(100 * share)}%`;
    const results = [{ name, value: 1 - missed.length / llvm.length }];
    recordGoal(`TSVC, ${name}`, results, { limit: 0.85, aim: 1, moreIsBetter: true, format });
    return { build: name, LLVM: llvm.length, ours: ours.length, missed: missed.join(" ") };
  });
}
