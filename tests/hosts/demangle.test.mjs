// C++ names are what GNU's c++filt gives, and Rust's what it or LLVM's does, on all the symbols of real code.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { demangleCpp } from "../../dist/demangle/cpp.js";
import { demangleRust } from "../../dist/demangle/rust.js";
import { randomSource } from "../generate/tangled.mjs";
import { irFromRust, root, runTool } from "../support/index.mjs";

const symbolsIn = (text) => [...new Set(text.match(/(?<![\w$.])_Z[\w$.]+/g))];
const filter = (tool, symbols, flags = []) => runTool(tool, flags, { input: symbols.join("\n") }).split("\n");
const compile = (standard) =>
  runTool("clang++-22", [standard, "-w", "-S", "-emit-llvm", join(root, "tests/hosts/symbols.cpp"), "-o", "-"]);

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

const rustProgram = `use std::{collections::BTreeMap, fmt::Debug};
  pub struct Grid<const N: usize, const SHIFT: i32, const WRAPS: bool, const MARK: char>;
  #[inline(never)] pub fn name<T: ?Sized>() -> usize { std::any::type_name::<T>().len() }
  pub mod größen { #[inline(never)] pub fn 東京の面積(x: u8) -> u8 { x / 3 } #[inline(never)] pub fn fläche_über(x: u8) -> u8 { x / 5 } }
  pub fn all(text: &str) -> String {
    let lengths = [
      name::<Grid<3, -7, true, 'x'>>(), name::<(u8,)>(), name::<[(*const i128, *mut [f32]); 4]>(),
      name::<for<'a, 'b> fn(&'a str, &'b mut u16) -> &'a str>(), name::<unsafe extern "C" fn(i32, ...) -> !>(),
      name::<extern "C-unwind" fn()>(), name::<dyn for<'a> Fn(&'a u8) -> bool + Send>(), name::<Box<dyn Iterator<Item = &dyn Debug>>>(),
    ];
    let words: BTreeMap<_, _> = text.split(' ').map(|word| (word.to_owned(), lengths.to_vec())).collect();
    format!("{words:?}")
  }`;

const rustSymbols = (flags) => {
  const { ir } = irFromRust(rustProgram, ["--crate-type=lib", "--crate-name=demo", ...flags]);
  return [...new Set(ir.match(/(?<=^define [^@]*@"?)_[RZ][\w$.]+/gm))];
};
const newerRust = rustSymbols(["-Csymbol-mangling-version=v0"]);

test("Rust's names are LLVM's in the newer scheme, and c++filt's in the older", () => {
  const older = rustSymbols([]);
  assert.ok(newerRust.length > 100 && older.length > 100);
  assert.deepEqual(newerRust.map(demangleRust), filter("llvm-cxxfilt-22", newerRust).slice(0, newerRust.length));
  // This c++filt leaves the escapes of letters that are not ASCII.
  const ascii = older.filter((symbol) => symbol.startsWith("_ZN") && !symbol.includes("$uf6$"));
  assert.deepEqual(ascii.map(demangleRust), filter("c++filt", ascii, ["-i"]).slice(0, ascii.length));
  assert.ok(older.map(demangleRust).includes("demo::größen::東京の面積"));
});

test("a Rust symbol that is damaged, or names something vast, stays as it is", () => {
  const base62 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  const earlier = (place) => `B${base62[Math.floor((place - 1) / 62)]}${base62[(place - 1) % 62]}_`;
  const doubling = Array.from({ length: 60 }, (_, at) => `T${earlier(4 + 10 * at).repeat(2)}E`).join("");
  const units = `(${Array(8).fill("()").join(", ")})`;
  assert.equal(demangleRust(`_RIC1aTuuuuuuuuE${doubling.slice(0, 10)}E`), `a::<${units}, (${units}, ${units})>`);
  for (const text of [
    "_R",
    "_RNvB_1a",
    "_RNvC1a9b",
    "_RNvC1au3a_-",
    "_RIC1aFGzzzzzzzz_EuE",
    "_ZN17h0123456789abcdefE",
    `_RIC1a${"R".repeat(2e5)}uE`,
    `_RIC1aTuuuuuuuuE${doubling}E`,
  ]) {
    assert.equal(demangleRust(text), undefined, text.slice(0, 40));
  }
  const { below, pick } = randomSource(2);
  for (let count = 0; count < 3000; count++) {
    const [head, tail] = [pick(newerRust), pick(newerRust)];
    const name = demangleRust(head.slice(0, below(head.length)) + tail.slice(below(tail.length)));
    assert.doesNotMatch(name ?? "", /undefined|NaN/);
  }
});
