// A function is found by its name in C++, CUDA or Rust.
import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "passlens";
import { CompilerClient } from "passlens/worker-client";
import { cliPath, irFromCpp, irFromRust, runTool, scratchFile, tryTool } from "../support/index.mjs";

const compiler = await load();

const cpp = irFromCpp(`#include <functional>
  #include <map>
  #include <string>
  int twice(int x) { return 2 * x; }
  int scale(int x) { return 3 * x; }
  double scale(double x, const char*) { return 3 * x; }
  namespace shapes {
    int twice(int x) { return 20 * x; }
    struct Box {
      int side;
      int area() const;
      int area();
      bool operator<(const Box&) const;
      template <typename T, int N> T times(T (&)[N], int (*)(T), int Box::*) { return side; }
    };
    int Box::area() const { return 1; }
    int Box::area() { return 2; }
    bool Box::operator<(const Box& other) const { return side < other.side; }
    template long Box::times(long (&)[3], int (*)(long), int Box::*);
  }
  std::string label(std::map<std::string, int>& counts) { return std::function([&] { return std::to_string(++counts["a"]); })(); }`);

const found = (source, name) => compiler.trace(source, { function: name, passes: "", emit: "ir" });
const symbolsOf = (source) => compiler.compile(source, { passes: "", emit: "ir" }).functions.map(({ name }) => name);

test("scopes, template arguments and parameters may each be left out", () => {
  for (const [name, symbol] of [
    ["twice", "_Z5twicei"],
    ["shapes::twice", "_ZN6shapes5twiceEi"],
    ["scale(double, char const*)", "_Z5scaledPKc"],
    ["scale(int)", "_Z5scalei"],
    ["Box::area() const", "_ZNK6shapes3Box4areaEv"],
    ["shapes::Box::area()", "_ZN6shapes3Box4areaEv"],
    ["Box::area()", "_ZN6shapes3Box4areaEv"],
    ["Box::operator<", "_ZNK6shapes3BoxltERKS0_"],
    ["times", "_ZN6shapes3Box5timesIlLi3EEET_RAT0__S2_PFiS2_EMS0_i"],
    ["times<long, 3>", "_ZN6shapes3Box5timesIlLi3EEET_RAT0__S2_PFiS2_EMS0_i"],
    ["@_Z5scalei", "_Z5scalei"],
  ]) {
    assert.equal(found(cpp, name).function, symbol, name);
  }
  assert.match(found(cpp, "label").function, /^_Z5label/);
});

test("a name that fits several lists them, and one that fits none gets advice", () => {
  const { badOptions, diagnostics } = found(cpp, "scale");
  assert.equal(badOptions, true);
  assert.deepEqual(diagnostics[0].message.split("\n"), [
    "'scale' names 2 functions; give the signature or the symbol of one:",
    "  scale(int)  @_Z5scalei",
    "  scale(double, char const*)  @_Z5scaledPKc",
  ]);
  assert.match(found(cpp, "lable").diagnostics[0].message, /unknown function 'lable'; did you mean 'label'/);
});

/** Each function must be found by what c++filt calls it, or be listed among those that have that name. */
function assertFoundByTheirNames(symbols) {
  const names = runTool("c++filt", ["-i"], { input: symbols.join("\n") }).split("\n");
  const source = symbols.map((symbol) => `define void @"${symbol}"() { ret void }`).join("\n");
  for (const [index, symbol] of symbols.entries()) {
    const { function: chosen, diagnostics } = found(source, names[index]);
    assert.ok(chosen === symbol || / names \d+ functions/.test(diagnostics[0]?.message), `${symbol}: ${names[index]}`);
  }
}

test("the C++ library's functions are found by c++filt's names", () => {
  // This c++filt cannot read the declarations of template parameters either.
  const symbols = symbolsOf(cpp).filter((symbol) => !symbol.includes("Tn"));
  assert.ok(symbols.length > 100);
  assertFoundByTheirNames(symbols);
});

test("Rust's functions are found in both of its schemes", () => {
  const source = `pub mod maths {
      pub struct Pair<T>(pub T, pub T);
      impl Pair<u32> { #[inline(never)] pub fn sum(&self) -> u32 { self.0 + self.1 } }
      impl Default for Pair<u32> { #[inline(never)] fn default() -> Self { Pair(1, 2) } }
      #[inline(never)] pub fn square(x: u32) -> u32 { x * x + Pair::default().sum() }
    }
    pub fn words(text: &str) -> Vec<(usize, String)> { text.split(' ').map(|word| (word.len(), word.to_owned())).collect() }`;
  for (const scheme of [[], ["-Csymbol-mangling-version=v0"]]) {
    const { ir } = irFromRust(source, ["--crate-type=lib", "--crate-name=demo", ...scheme]);
    for (const name of ["square", "maths::square", "demo::maths::square"]) {
      assert.equal(compiler.run(ir, { function: name, arguments: [4] }).value, "19", name);
    }
    assert.match(found(ir, "Pair::sum").function, /Pair.*3sum/);
    assert.match(found(ir, "Pair::default").function, /Default.*7default/);
    assertFoundByTheirNames(symbolsOf(ir));
  }
});

test("a symbol that is damaged, or that refers to itself, is only a symbol", () => {
  const doubling = Array.from(
    { length: 30 },
    (_, index) => `S_IS${index.toString(36).toUpperCase()}_S${index.toString(36).toUpperCase()}_E`,
  );
  const symbols = [
    `_Z1f1aIiE${doubling.join("")}`,
    `_Z1g${"P".repeat(100_000)}i`,
    "_RNvB_1a",
    "_Z99999999999a",
    "_ZN17h",
    "_ZS_",
  ];
  const source = symbols.map((symbol) => `define void @"${symbol}"() { ret void }`).join("\n");
  assert.deepEqual(
    ["f", "g"].map((name) => found(source, name).function),
    symbols.slice(0, 2),
  );
  assert.equal(found(source, "absent").badOptions, true);
});

test("the C++ library's abbreviations, clones and thunks", () => {
  const symbols = ["_Z4showRSo", "_Z4showi", "_Z4showi.cold", "_ZN3Box4areaEv", "_ZThn8_N3Box4areaEv"];
  const source = symbols.map((symbol) => `define void @${symbol}() { ret void }`).join("\n");
  for (const [name, index] of [
    ["show(std::ostream&)", 0],
    ["show(std::basic_ostream<char, std::char_traits<char>>&)", 0],
    ["show(int)", 1],
    ["show(int) [clone .cold]", 2],
    ["area", 3],
    ["non-virtual thunk to Box::area()", 4],
  ]) {
    assert.equal(found(source, name).function, symbols[index], name);
  }
});

test("the command reads the demangler only for a name that is no symbol", () => {
  const listing = 'process.on("exit", () => console.error(Object.keys(require.cache).join()))';
  const modulesFor = (name) =>
    tryTool(process.execPath, ["-r", scratchFile("list.cjs", listing), cliPath, "-", "--function", name], {
      input: cpp,
    }).stderr;
  assert.doesNotMatch(modulesFor("_Z5twicei"), /lookup\.js/);
  assert.match(modulesFor("twice"), /lookup\.js/);
});

test("the command, the worker and every method take such names", async () => {
  const kernels = ["_Z5naivePf", "_Z5tiledILi16EEvPf", "_Z5tiledILi32EEvPf"]
    .map(
      (symbol, index) =>
        `define ptx_kernel void @${symbol}(ptr %out) {\n  store float ${index}.5, ptr %out\n  ret void\n}`,
    )
    .join("\n");
  const ptx = compiler.compile(kernels, { target: "ptx" }).output;
  for (const source of [kernels, ptx]) {
    const launch = (name) => compiler.launch(source, { function: name, arguments: ["f32[1]"] });
    assert.deepEqual([launch("naive").buffers[0][0], launch("tiled<32>").buffers[0][0]], [0.5, 2.5]);
    assert.match(launch("tiled").diagnostics[0].message, /names 2 kernels/);
  }
  assert.equal(compiler.snapshot(cpp, { function: "twice" }, 0).function, "_Z5twicei");
  const traced = await new CompilerClient().call("names", "trace", cpp, { function: "scale(int)", emit: "ir" });
  assert.equal(traced.function, "_Z5scalei");
  const passlens = (...args) => tryTool(process.execPath, [cliPath, ...args], { input: cpp });
  assert.match(passlens("-", "--function", "shapes::twice").stdout, /^_ZN6shapes5twiceEi:/m);
  assert.match(passlens("-", "--function", "twice", "--emit", "html").stdout, /_Z5twicei/);
  assert.equal(passlens("run", "-", "--function", "scale(int)", "--", "5").stdout, "15\n");
  assert.equal(passlens("-", "--function", "area").status, 2);
});
