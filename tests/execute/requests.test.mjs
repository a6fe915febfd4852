// What a front end's flags ask for is done, or is refused by its own name.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  assemble,
  assertRefused,
  compile,
  compileAndRun,
  compileOrThrow,
  cpuTargets,
  irFromC,
  irFromRust,
  link,
  linkFiles,
  objectFromC,
  root,
  runExecutable,
  tryExecutable,
} from "../support/index.mjs";

const ordinary = `int other(char*); __thread int own; int (*hook)(char*);
int function(int n) {
  char text[40];
  switch (n) { case 1: return hook(text); case 2: own++; case 3: n *= own; case 4: other(0); case 5: __builtin_trap(); }
  return other(text);
}
int last(char* text) { return other(text); }`;

test("each flag is honoured or harmless without a word, or is refused by name", () => {
  const accepted = {
    "x86-64": {
      "-fno-plt": /call\tqword ptr \[rip \+ other@GOTPCREL\]/,
      "-fcf-protection": /function:\n.*\n\tendbr64[\s\S]*notrack jmp[\s\S]*note\.gnu\.property/,
      "-fstack-protector -mstack-protector-guard=global": /__stack_chk_guard/,
      "-fstack-protector": /qword ptr fs:40/,
      "-fno-jump-tables": /^(?![\s\S]*\.LJT)/,
      "-fno-optimize-sibling-calls": /last:[\s\S]*call\tother/,
      "-ftrap-function=stop": /call\tstop/,
      "-mstack-alignment=64": /and\trsp, -64/,
      "-ffast-math -flto=thin -g -fopenmp -march=haswell -mno-red-zone -mcmodel=kernel -fno-pic -mskip-rax-setup": /./,
    },
    aarch64: {
      "-mbranch-protection=pac-ret+leaf+b-key": /\.cfi_b_key_frame\n\tpacibsp/,
      "-ffixed-x9 -ffixed-x10 -mcmodel=tiny -mfix-cortex-a53-835769": /^(?![\s\S]*\b[wx](9|10)\b)/,
    },
    armv7: { "-fshort-enums -fshort-wchar -ffixed-r9 -funwind-tables": /eabi_attribute\t18, 2\n.*26, 1/ },
  };
  for (const [target, rows] of Object.entries(accepted)) {
    for (const [flags, pattern] of Object.entries(rows)) {
      const { diagnostics, output } = compile(irFromC(ordinary, target, { flags: flags.split(" ") }));
      assert.deepEqual(diagnostics, [], flags);
      assert.match(output, pattern, flags);
      assemble(output, target);
    }
  }
  const refused = {
    "x86-64": {
      "-mcmodel=large": "Code Model",
      "-mretpoline": "+retpoline-indirect-",
      "-mfunction-return=thunk-extern": "function_return_thunk_extern",
      "-mspeculative-load-hardening": "speculative_load_hardening",
      "-fzero-call-used-regs=used": "zero-call-used-regs",
      "-pg": "instrument-function-entry-inlined",
      "-fpatchable-function-entry=2": "patchable-function-entry",
      "-fsplit-stack": "split-stack",
      "-fsanitize=address": "sanitize_address",
      "-fsanitize=safe-stack": "safestack",
      "-fsanitize=kcfi": "kcfi",
      "-fstack-protector -mstack-protector-guard-reg=gs": "stack-protector-guard-reg",
    },
    aarch64: { "-mbranch-protection=pac-ret+pc": "branch-protection-pauth-lr", "-mharden-sls=all": "+harden-sls-" },
    armv7: { "-mlong-calls": "+long-calls" },
  };
  for (const [target, rows] of Object.entries(refused)) {
    for (const [flags, name] of Object.entries(rows)) {
      assertRefused(
        irFromC(ordinary, target, { flags: flags.split(" ") }),
        new RegExp(`["']${name.replace("+", "\\+")}`),
      );
    }
  }
});

test("code that a sanitizer's pass has instrumented compiles", () => {
  const ir = irFromC(ordinary, "x86-64", { flags: ["-fsanitize=address"], optimized: true });
  assert.deepEqual(compile(ir).diagnostics, []);
});

test("all that rustc writes is known", () => {
  const { ir } = irFromRust(readFileSync(join(root, "tests/execute/programs/collections.rs"), "utf8"));
  assert.deepEqual(compile(ir, { optLevel: 0 }).diagnostics, []);
});

test("conventions, bundles and properties are refused by the names that the input gives them", () => {
  for (const [ir, name] of [
    ["define swiftcc void @f() {\n ret void\n}", "'swiftcc'"],
    ["declare ghccc void @g()\ndefine void @f() {\n call ghccc void @g()\n ret void\n}", "'ghccc'"],
    ["define cc 777 void @f() {\n ret void\n}", "'cc 777'"],
    ["define void @f(ptr swiftself %self) {\n ret void\n}", "'swiftself'"],
    ['declare void @g()\ndefine void @f() {\n call void @g() ["deopt"(i32 1)]\n ret void\n}', '"deopt"'],
    ['declare void @g() "no_callee_saved_registers"\ndefine void @f() {\n call void @g()\n ret void\n}', "no_callee"],
    ['define void @f() "interrupt"="IRQ" {\n ret void\n}', '"interrupt"'],
    ['@big = global i32 0, code_model "large"', "'code_model'"],
    ["$big = comdat largest\n@big = global i32 0, comdat", "'largest'"],
    ["define i64 @f() {\n %v = load i64, ptr addrspace(257) null\n ret i64 %v\n}", "address space 257"],
  ]) {
    assertRefused(ir, new RegExp(name));
  }
});

test("inlining does not hide a request, and an unknown one is named", () => {
  const ir = (attribute) => `define internal i32 @inner(i32 %x) ${attribute} {\n ret i32 %x\n}
    define i32 @outer() {\n %y = call i32 @inner(i32 1)\n ret i32 %y\n}`;
  assertRefused(ir('"zero-call-used-regs"="all"'), /zero-call-used-regs/);
  const { status, diagnostics } = compile(ir('"made-up"'), { optLevel: 0 });
  assert.deepEqual([status, diagnostics.length, diagnostics[0].severity], ["ok", 1, "warning"]);
  assert.match(diagnostics[0].message, /"made-up" is unknown/);
});

test("a vector in a zmm register of a function's ABI is refused, and one that stays in the module is not", () => {
  const source = `typedef double Eight __attribute__((vector_size(64)));
    LINKAGE __attribute__((noinline)) Eight twice(Eight value) { return value + value; }
    int main(int count, char** words) { return twice((Eight){0, 0, 0, count})[3] != 2; }`;
  const ir = (linkage) => irFromC(source, "x86-64", { flags: ["-mavx512f", `-DLINKAGE=${linkage}`] });
  assertRefused(ir(""), /"\+avx512f"/);
  assertRefused(
    'define <16 x float> @f() "target-cpu"="znver4" {\n ret <16 x float> zeroinitializer\n}',
    /"\+avx512f"/,
  );
  assert.equal(compileAndRun(ir("static")), "");
});

for (const target of cpuTargets()) {
  test(`an empty template's outputs are what its constraints tie them to on ${target}`, () => {
    const stack = { "x86-64": "rsp" }[target] ?? "sp";
    const source = `int printf(const char*, ...);
      int main(int count, char** words) {
        int memory = -1, either = count + 4, narrow;
        long wide = 300 + count;
        register char* top __asm__("${stack}");
        __asm__("" : "=g"(memory), "=r"(narrow) : "0"(count + 1), "1"(wide));
        __asm__ volatile("" : "+r,m"(either) : : "memory");
        __asm__("" : "=r"(top));
        printf("%d %d %d %d", memory, either, narrow, (char*)&wide - top >= 0 && (char*)&wide - top < 4096);
      }`;
    for (const optLevel of [0, 2]) {
      assert.equal(compileAndRun(irFromC(source, target), { target, optLevel }), "2 5 301 1");
    }
  });
}

test("an output in a named register is its input in that register, or is refused", () => {
  const source = (input) =>
    `int main(int count, char** words) { int out; __asm__("" : "=a"(out) : ${input}); return out != 1; }`;
  assert.equal(compileAndRun(irFromC(source('"a"(count)'))), "");
  assertRefused(irFromC(source("")), /constraint '=\{ax\}'/);
});

test("a function that may not touch floating-point registers does not, or is refused", () => {
  const source = `typedef struct { long part[9]; } Big;
    void copy(Big* to, Big* from, ...) { __builtin_va_list list; __builtin_va_start(list, from); *to = *from; }`;
  for (const [target, pattern] of [
    ["x86-64", /xmm/],
    ["aarch64", /\b[qvd]\d/],
  ]) {
    assert.match(compileOrThrow(irFromC(source, target)), pattern);
    assert.doesNotMatch(compileOrThrow(irFromC(source, target, { flags: ["-mgeneral-regs-only"] })), pattern);
  }
  assertRefused(
    'define float @f(float %x) "target-features"="-sse,-sse2" {\n %y = fadd float %x, %x\n ret float %y\n}',
    /target-features/,
  );
});

test("ARMv7 without NEON or the upper registers runs on such a processor, and passes vectors as the ABI says", () => {
  const common = "typedef float Four __attribute__((vector_size(16))); Four mix(float, Four, double, Four);";
  const source = `${common} int printf(const char*, ...);
    typedef struct { int part[12]; } Block;
    int main(int count, char** words) {
      volatile double start = count;
      double ${Array.from({ length: 24 }, (_, n) => `d${n} = start * ${n}`)};
      Block block = {{count}}, copy = block;
      Four four = mix(1, (Four){1, 2, 3, 4}, 0, (Four){5, 6, 7, 8} + (float)count);
      printf("%g %g %d", ${Array.from({ length: 24 }, (_, n) => `d${n} * start`).join(" + ")}, four[3], ((volatile Block*)&copy)->part[0]);
    }`;
  const peer = objectFromC(`${common} Four mix(float a, Four b, double c, Four d) { return a * b + d; }`, "armv7", {
    flags: ["-mfpu=vfpv3-d16"],
  });
  const run = (fpu) =>
    tryExecutable(
      link(compileOrThrow(irFromC(source, "armv7", { flags: [`-mfpu=${fpu}`] })), "armv7", [peer]),
      "armv7",
      [],
      {
        env: { ...process.env, QEMU_CPU: "cortex-r5f" },
      },
    );
  assert.equal(run("vfpv3-d16").stdout, "276 13 1");
  assert.equal(run("neon").signal, "SIGILL");
});

test("under strict alignment no access is wider than its alignment", () => {
  const source = `struct __attribute__((packed)) Odd { char tag; long long wide; double real; };
    void move(struct Odd* to, struct Odd* from) { to->wide = from->wide + 1; to->real = from->real; to[1] = from[1]; }`;
  for (const target of ["aarch64", "armv7"]) {
    const assembly = compileOrThrow(irFromC(source, target, { flags: ["-mno-unaligned-access"] }));
    const accesses = assembly.match(/^\tv?(ld|st)\w*[^\n]*\[(?!sp)/gm);
    assert.deepEqual(
      accesses.filter((line) => !/^\t(ldrb|strb)/.test(line)),
      [],
    );
  }
});

test("marked code runs where the processor enforces branch targets, and unmarked code does not", () => {
  const library = `#include <setjmp.h>
    int printf(const char*, ...);
    static jmp_buf place;
    static int leave(int n) { longjmp(place, n); }
    static int (*volatile hook)(int) = leave;
    int run(int n) {
      static void* const labels[] = {&&first, &&second};
      if (setjmp(place)) return printf("back");
      switch (n) { case 0: printf("0"); case 1: printf("1"); case 2: printf("2"); case 3: printf("3"); case 4: printf("4"); }
      goto *labels[n & 1];
      first: printf("first");
      second: return hook(1);
    }`;
  const assembly = compileOrThrow(irFromC(library, "aarch64", { flags: ["-fPIC", "-mbranch-protection=standard"] }));
  const main = objectFromC("int run(int); int main(void) { run(3); }", "aarch64");
  const run = (text) =>
    tryExecutable(
      linkFiles([main, linkFiles(["-shared", "-nostartfiles", assemble(text, "aarch64")], "aarch64")], "aarch64"),
      "aarch64",
    );
  assert.equal(run(assembly).stdout, "34back");
  assert.equal(run(assembly.replaceAll("\tbti\tj\n", "")).signal, "SIGILL");
});

test("a return address that is overwritten is caught, and one that is read has no signature", () => {
  const source = `int printf(const char*, ...);
    __attribute__((noinline)) int inner(int smashes) {
      printf("%d", (unsigned long)__builtin_return_address(0) >> 48 == 0);
      if (smashes) ((void**)__builtin_frame_address(0))[1] = __builtin_return_address(0);
      return 0;
    }
    int main(int count, char** words) { for (int round = 0; round < 8; ++round) inner(count > 1); }`;
  const program = link(
    compileOrThrow(irFromC(source, "aarch64", { flags: ["-mbranch-protection=pac-ret"] })),
    "aarch64",
  );
  assert.equal(runExecutable(program, "aarch64"), "11111111");
  assert.notEqual(tryExecutable(program, "aarch64", ["smash"]).signal, null);
});
