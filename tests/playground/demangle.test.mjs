// C++ names are what GNU's c++filt gives, on all the symbols of real code.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { randomSource } from "../generate/tangled.mjs";
import { root, runTool } from "../support/index.mjs";
import { importFromWeb } from "./modules.mjs";

const { demangleCpp } = await importFromWeb("demangle/cpp.ts");

const symbolsIn = (text) => [...new Set(text.match(/(?<![\w$.])_Z[\w$.]+/g))];
const filter = (tool, symbols) => runTool(tool, [], { input: symbols.join("\n") }).split("\n");
const compile = (standard) =>
  runTool("clang++-22", [standard, "-w", "-S", "-emit-llvm", join(root, "tests/playground/symbols.cpp"), "-o", "-"]);

const library = runTool("clang++-22", ["-print-file-name=libstdc++.so"]).trim();
const program = symbolsIn(compile("-std=c++20"));

const rare = `_Z1fPFPFivEiE _Z1fRA2_A3_Ki _Z1fPA3_PFvvE _Z1fM1AKFvvRE _Z1fM1Ai _Z1fRKM1AFivE _Z1fPDoFvvE _Z1fPrVKi _Z1fCd
  _Z1fDv4_f _Z1fDF16_ _Z1fPU3AS1i _Z1fiz _Z3foov.cold.1 _Z3foov.llvm.123 _ZZ1fvE1x_0 _ZZ1fvEs _ZGVZ1fvE1x _ZTW1x _ZN1AUt_1fEv
  _ZThn8_N1A1fEv _ZTv0_n24_N1AD0Ev _ZTC1B0_1A _ZN1AltIiEEbT_ _ZN1AnaEm _Zli2_ky _ZN1AcvT_IiEEv _ZN1BCI21AEi _ZDC1a1bE
  _Z1fILb1ELc97ELin5ELy7ELDnEEvv _Z1fILf40a00000EEvv _Z1fIXadL_Z1gvEEEvv _Z1fIXadL_ZN1A1gEvEEEvv _ZZ1fiEd_NKUlvE_clEv
  _Z1fIiEDTplfp_Li1EET_ _Z1fIiEDTgtfp_fp_ET_ _Z1fIiEDTquntfp_ixfp_Li0Ecvlfp_ET_ _Z1fIiEDTcldtfp_1gstT_EET_
  _Z1fIJiiEEv1AIXsZT_EE _Z1fIJiEEDTfrplfp_EDpT_ _Z1fIiEDTnw_T_piLi1EEEv _Z1fIiEDTscPT_tlT_EEv _Z1fIiEPFvvEv`;

for (const [origin, symbols, least] of [
  ["a program", program, 3000],
  ["the standard library", symbolsIn(runTool("nm", ["-D", library])), 3000],
  ["rarer forms", symbolsIn(rare), 40],
]) {
  test(`the names of ${origin} are c++filt's`, () => {
    const expected = filter("c++filt", symbols);
    const read = [...symbols.keys()].filter((index) => expected[index] !== symbols[index]);
    assert.ok(read.length > least);
    for (const index of read) {
      assert.equal(demangleCpp(symbols[index]), expected[index], symbols[index]);
    }
  });
}

test("symbols that are newer than c++filt name what LLVM's says that they do", () => {
  const [older, newer] = ["c++filt", "llvm-cxxfilt-22"].map((tool) => filter(tool, program));
  // The two spell types and expressions differently, so only the scopes around the first template are compared.
  const start = (name) => /[\w:]+(?=<)/.exec(name)?.[0];
  for (const [index, symbol] of program.entries()) {
    if (older[index] === symbol && newer[index] !== symbol) {
      assert.equal(start(demangleCpp(symbol) ?? ""), start(newer[index]), symbol);
    }
  }
  assert.equal(demangleCpp("_Z1fITnT_Li3EiEvT0_Qlsfp_fp_"), "void f<3, int>(int)");
});

test("what is no symbol, or names something vast, stays as it is", () => {
  const doubling = Array.from(
    { length: 60 },
    (_, at) => `S_IS${at.toString(36).toUpperCase()}_S${at.toString(36).toUpperCase()}_E`,
  );
  for (const text of [
    "_Z",
    "_ZERO",
    "_Z9f",
    "_Z1fT_",
    "_Z1fIT_EvT_",
    "_Z1fPf_param_0",
    `_Z1f${"P".repeat(1e5)}i`,
    `_Z1f1AIiE${doubling.join("")}`,
  ]) {
    assert.equal(demangleCpp(text), undefined, text.slice(0, 40));
  }
  const { below, pick } = randomSource(1);
  for (let count = 0; count < 3000; count++) {
    const [head, tail] = [pick(program), pick(program)];
    const name = demangleCpp(head.slice(0, below(head.length)) + tail.slice(below(tail.length)));
    assert.doesNotMatch(name ?? "", /undefined|\[object/);
  }
});
