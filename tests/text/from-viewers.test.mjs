// IR as Compiler Explorer, a terminal or a pass's dump shows it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, describeDiagnostics, irFromC, irFromCpp, runTool } from "../support/index.mjs";

const mnemonicsOf = ({ output }) => output.match(/(?<=^\t)[a-z]\w*/gm);
const errorOf = (text) => compile(text).diagnostics.find(({ severity }) => severity === "error");

function compiled(text, options) {
  const result = compile(text, options);
  assert.equal(result.status, "ok", describeDiagnostics(result));
  return result;
}

const filters = {
  "debug information": (text) => text.replace(/^!\d+ = (distinct )?!DI.*\n|,? !dbg !\d+/gm, ""),
  "debug records": (text) => text.replace(/^ +#dbg_.*\n/gm, ""),
  metadata: (text) =>
    text.replace(/^(![\w.]+ = (distinct )?!\{.*|source_filename.*|target .*)\n|,? !(?!dbg)[\w.]+ !\d+/gm, ""),
  "attribute groups": (text) => text.replace(/^attributes .*\n| #\d+(?= )/gm, ""),
  comments: (text) => text.replace(/^;.*\n/gm, ""),
};

test("any choice of a viewer's filters leaves IR that compiles", () => {
  const whole = irFromC(
    `int report(const char *, int);
    static inline void scale(int *restrict to, int *restrict from, int n) { for (int i = 0; i < n; i++) to[i] = 3 * from[i]; }
    int work(int *a, int *b, int n) { scale(a, b, n); return report("done", n); }`,
    "x86-64",
    { flags: ["-g"] },
  );
  const inlined = runTool("opt-22", ["-S", "-passes=function(sroa),cgscc(inline)"], { input: whole });
  const all = Object.values(filters);
  for (const text of [whole, inlined]) {
    for (let choice = 0; choice < 2 ** all.length; choice++) {
      const filtered = all.reduce((left, filter, index) => (choice & (1 << index) ? filter(left) : left), text);
      assert.match(compiled(filtered).output, /^work:.*\breport\b/ms);
    }
  }
  const withoutDeclarations = whole.replace(/^(declare|attributes) .*\n/gm, "");
  assert.match(describeDiagnostics(compiled(withoutDeclarations)), /'@report' is not declared/);
  assert.match(errorOf(whole.replace(/^declare .*@report.*\n/m, "")).message, /needs a 'declare' line/);
});

const demangled = (ir) =>
  runTool("llvm-cxxfilt-22", [], { input: ir.replace(/\$(?=_Z)/g, "$ ") }).replace(/^\$ |(?<=\()\$ /gm, "$");

test("demangled names give the code that the symbols give", () => {
  const ir = irFromCpp(`namespace shapes {
      struct Box { virtual long area() const; int sides[2]; int &operator[](int i) { return sides[i]; } };
      long Box::area() const { return sides[0] * sides[1]; }
      int count;
    }
    template <class F> auto twice(F f, int x) -> decltype(f(x)) { return f(f(x)); }
    template <class T> struct Holder { T operator()(int) const &; };
    int operator%(shapes::Box &, shapes::Box &);
    int operator""_px(unsigned long long);
    int use(shapes::Box &box, int (*f)(int), Holder<int (*)(int)> &holder) {
      static int once = f(shapes::count);
      delete new long(box[1]);
      return twice(f, once) + box.area() + box % box + holder(1)(2) + 3_px;
    }`);
  assert.match(demangled(ir), /@shapes::Box::area\(\) const\(ptr/);
  const result = compiled(demangled(ir), { optLevel: 0 });
  assert.deepEqual(mnemonicsOf(result), mnemonicsOf(compiled(ir, { optLevel: 0 })));
  assert.match(describeDiagnostics(result), /demangled.*turn off 'Demangle Symbols'/);
  assert.ok(result.functions.some(({ name }) => name === "shapes::Box::area() const"));
});

test("names that demangling has made one are refused with the cure", () => {
  const ir = irFromCpp("struct Base { virtual ~Base(); int n; }; Base::~Base() { n = 0; }");
  assert.match(errorOf(demangled(ir)).message, /defined twice.*turn off 'Demangle Symbols'/);
});

const one = "define i32 @one() {\n  ret i32 1\n}\n";
for (const before of [
  "*** IR Dump After SROAPass on one ***\n",
  "julia> @code_llvm one()\n",
  "ready> def one() 1;\nready> Read function definition:",
  "$ clang -S -emit-llvm -o - one.c\n",
  "me@box:~/work$ cat one.ll\n",
  "(base) me@box work % cat one.ll\n",
  "PS C:\\work> type one.ll\n",
  ">>> print(module)\n",
]) {
  test(`${JSON.stringify(before)} is skipped`, () => {
    const result = compiled(`${before}${one}${before.split("\n")[0]}\n`);
    assert.equal(result.output, compiled(one).output);
    assert.match(describeDiagnostics(result), /banners and prompts/);
  });
}

for (const [name, text, line, message] of [
  ["a mistake behind a prompt", `julia> f\n${one.replace("ret", "retrun")}`, 3, /retrun/],
  [
    "a dump that lacks a struct",
    "define ptr @f(ptr %p) {\n  %at = getelementptr %struct.Pair, ptr %p, i32 0, i32 1\n  ret ptr %at\n}",
    2,
    /'%struct.Pair' is not a defined type.*-print-module-scope/,
  ],
  [
    "a sum with no type",
    "define i32 @f(i32 %x) {\n  %y = add %x, 2\n  ret i32 %y\n}",
    2,
    /type before the value '%x'.*'i32 %x'/,
  ],
  ["a result with no type", "define i32 @f(i32 %0) {\n  ret %0\n}", 2, /type before the value '%0'/],
  ["MLIR", "module {\n  func.func @one() -> i32 {\n  }\n}", 1, /MLIR.*mlir-translate/],
  ["MIR", runTool("llc-22", ["-stop-after=finalize-isel"], { input: one }), 1, /machine IR \(MIR\)/],
  ["Swift's convention", one.replace("define", "define swiftcc"), 1, /'swiftcc'/],
  ["Haskell's convention", one.replace("define", "define ghccc"), 1, /'ghccc'/],
]) {
  test(`${name} is named`, () => {
    assert.match(errorOf(text).message, message);
    assert.equal(errorOf(text).line, line);
  });
}

test("with no triple, kernels and intrinsics choose the target", () => {
  const calling = (name, type) => `define ${type} @f() {\n %v = call ${type} @llvm.${name}\n ret ${type} %v\n}`;
  for (const [text, target] of [
    [calling("nvvm.read.ptx.sreg.tid.x()", "i32"), "ptx"],
    ["define ptx_kernel void @f() {\n ret void\n}", "ptx"],
    ['define void @f() {\n ret void\n}\n!nvvm.annotations = !{!0}\n!0 = !{ptr @f, !"kernel", i32 1}', "ptx"],
    [calling("aarch64.neon.uaddv.i32.v4i32(<4 x i32> splat (i32 1))", "i32"), "aarch64"],
    [one, "x86-64"],
  ]) {
    assert.equal(compiled(text).target, target);
  }
});
