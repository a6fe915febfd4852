// IR that was made for another platform computes what it says, or is refused by name.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildWithClang, interpret, runExecutable, runTool, scratchFile } from "../support/index.mjs";

const program = scratchFile(
  "variadic.c",
  `#include <stdarg.h>
  int printf(const char*, ...);
  struct Small { char a, b, c; };
  struct Mixed { double real; int whole; };
  struct Floats { float x, y, z; };
  struct Aligned { long long low, high; } __attribute__((aligned(16)));
  struct Large { long long parts[5]; } __attribute__((aligned(32)));
  typedef int Lanes __attribute__((vector_size(16)));
  static void take(const char* kinds, va_list list) {
    for (; *kinds; kinds++) {
      switch (*kinds) {
        case 'i': printf("%d ", va_arg(list, int)); break;
        case 'l': printf("%lld ", va_arg(list, long long)); break;
        case 'd': printf("%g ", va_arg(list, double)); break;
        case 'D': printf("%g ", (double)va_arg(list, long double)); break;
        case 'p': printf("%s ", va_arg(list, char*)); break;
        case 's': printf("%d ", va_arg(list, struct Small).c); break;
        case 'm': printf("%d ", va_arg(list, struct Mixed).whole); break;
        case 'f': printf("%g ", va_arg(list, struct Floats).z); break;
        case 'a': printf("%lld ", va_arg(list, struct Aligned).high); break;
        case 'L': printf("%lld ", va_arg(list, struct Large).parts[4]); break;
        case 'v': printf("%d ", va_arg(list, Lanes)[3]); break;
      }
    }
  }
  static void twice(double named, const char* kinds, ...) {
    va_list list, copy;
    va_start(list, kinds);
    va_copy(copy, list);
    take(kinds, list);
    take(kinds, copy);
    va_end(list);
    va_end(copy);
  }
  int main(void) {
    struct Small small = {1, 2, 3};
    struct Mixed mixed = {0.5, 4};
    struct Floats floats = {1, 2, 5};
    struct Aligned aligned = {0, 6};
    struct Large large = {{0, 0, 0, 0, 7}};
    twice(0, "iaildiDpsiLimifiviaddddddd", 1, aligned, 2, 1LL << 40, 2.5, 3, 4.5L, "text", small, 4, large, 5, mixed, 6,
          floats, 7, (Lanes){0, 0, 0, 8}, 9, aligned, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0);
    return 0;
  }`,
);

const irFor = (triple, path = program) =>
  runTool("clang-22", [
    `--target=${triple}`,
    "-O1",
    "-Xclang",
    "-disable-llvm-passes",
    "-w",
    "-S",
    "-emit-llvm",
    path,
    "-o",
    "-",
  ]);

const expected = runExecutable(buildWithClang(program, "x86-64", { flags: ["-O0", "-w"] }), "x86-64");

test("each platform has its own va_list", () => {
  const triples = `x86_64-linux-gnu x86_64-linux-gnux32 x86_64-apple-macosx x86_64-pc-windows-msvc x86_64-w64-mingw32
    i686-linux-gnu i686-pc-windows-msvc aarch64-linux-gnu arm64-apple-macosx arm64_32-apple-watchos aarch64-pc-windows-msvc
    armv7a-linux-gnueabihf thumbv7m-none-eabi armv7-apple-ios armv7k-apple-watchos riscv64-linux-gnu riscv32-unknown-elf
    loongarch64-linux-gnu wasm32-wasip1`;
  for (const triple of triples.split(/\s+/)) {
    const { diagnostics, output } = interpret(irFor(triple), { function: "main" });
    assert.deepEqual([diagnostics, output], [[], expected], triple);
  }
});

test("a function with another system's convention has that system's list", () => {
  const source = `__attribute__((ms_abi)) static int second(int unused, ...) {
      __builtin_ms_va_list list;
      __builtin_ms_va_start(list, unused);
      __builtin_va_arg(list, double);
      return __builtin_va_arg(list, int);
    }
    int main(void) { return second(0, 1.5, 42); }`;
  assert.equal(interpret(irFor("x86_64-linux-gnu", scratchFile("other.c", source))).value, "42");
});

test("a target that is asked for does not change what the IR computes", () => {
  for (const triple of ["x86_64-linux-gnu", "arm64-apple-macosx", "armv7a-linux-gnueabihf"]) {
    for (const target of ["x86-64", "aarch64", "armv7"]) {
      assert.equal(interpret(irFor(triple), { target, checkEach: true }).output, expected, `${triple} as ${target}`);
    }
  }
});

test("a platform that we do not know is refused by name", () => {
  const { status, diagnostics } = interpret(irFor("powerpc64le-linux-gnu"));
  assert.equal(status, "unsupported");
  assert.match(diagnostics[0].message, /the va_list of 'powerpc64le-unknown-linux-gnu' cannot be interpreted/);
  assert.match(interpret(irFor("s390x-linux-gnu"), { target: "x86-64" }).diagnostics.at(-1).message, /little-endian/);
  assert.equal(
    interpret('target triple = "mips-unknown-linux-gnu"  define void @f() { ret void }').ending,
    "unsupported",
  );
});
