// Memory that was never written, and `undef`: a fault where they decide something, and nowhere else.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  buildWithClang,
  compileOrThrow,
  cpuTargets,
  interpret,
  irFromC,
  irFromRust,
  runExecutable,
  runTool,
  scratchFile,
} from "../support/index.mjs";

const format = '@number = constant [3 x i8] c"%d\\00" @text = constant [3 x i8] c"%s\\00"';

test("an uninitialized value that decides something is the program's fault, at its line, and no pass's", () => {
  const sources = [
    "%p = alloca i32  %x = load i32, ptr %p",
    "%p = call ptr @malloc(i64 4)  %x = load i32, ptr %p",
    "%o = call ptr @calloc(i64 1, i64 4)  %n = call ptr @realloc(ptr %o, i64 8)  %p = getelementptr i8, ptr %n, i64 4  %x = load i32, ptr %p",
    "%o = alloca i32  %p = call ptr @calloc(i64 1, i64 4)  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %o, i64 4, i1 false)  %x = load i32, ptr %p",
    "%p = alloca i32  store i32 1, ptr %p  call void @llvm.lifetime.start.p0(ptr %p)  %x = load i32, ptr %p",
    "%p = alloca i32  %d = sitofp i32 undef to double  %x = fptosi double %d to i32  store i32 %x, ptr %p",
    "%p = alloca i32  %x = select i1 undef, i32 0, i32 1  store i32 %x, ptr %p",
  ];
  const uses = [
    ["%c = icmp eq i32 %x, 0  br i1 %c, label %on, label %on  on:", "a branch on"],
    ["switch i32 %x, label %on [i32 1, label %on]  on:", "a branch on"],
    ["%q = getelementptr i8, ptr %p, i32 %x  store i8 0, ptr %q", "an address depends on"],
    ["%q = alloca i8, i32 %x", "a size depends on"],
    ["udiv i32 7, %x", "division by"],
    ["call i32 (ptr, ...) @printf(ptr @number, i32 %x)", "the output depends on"],
    ["call i32 (ptr, ...) @printf(ptr @text, ptr %p)", "the output depends on"],
    ["call i32 @putchar(i32 %x)", "the output depends on"],
    ["call i64 @fwrite(ptr %p, i64 1, i64 4, ptr null)", "the output depends on"],
    ["call i64 @strlen(ptr %p)", "a function of the C library needs"],
    ["ret i32 %x  never:", "the exit status depends on"],
  ];
  for (const source of sources) {
    for (const [use, message] of uses) {
      const { status, ending, diagnostics } = interpret(
        `define i32 @main() { ${source}\n${use}\nret i32 0 }\n${format}`,
        { checkEach: true },
      );
      assert.deepEqual(
        [status, ending, diagnostics.at(-1).line, diagnostics.at(-1).message],
        ["invalid", "undefined", 2, `undefined behaviour: ${message} an uninitialized value`],
        `${source}\n${use}`,
      );
    }
  }
});

test("one bit is enough, and its neighbours are not spoiled", () => {
  const reading = (field) =>
    interpret(
      irFromC(`int printf(const char*, ...);
        int main(void) { struct { unsigned a : 3, b : 1, c : 9; } bits; bits.a = 5; bits.c = 300; printf("%d", bits.${field}); }`),
      { checkEach: true },
    );
  assert.deepEqual([reading("a").output, reading("b").ending, reading("c").output], ["5", "undefined", "300"]);
});

test("a result that is uninitialized is shown as such, with its line", () => {
  const result = (type, store) =>
    interpret(`define ${type} @f() { %p = alloca i64  ${store}  %r = load ${type}, ptr %p\nret ${type} %r }`);
  for (const [{ status, value, diagnostics }, expected, message] of [
    [result("i32", ""), "undef", /^the result is uninitialized/],
    [result("{ i32, i32 }", "store i32 4, ptr %p"), "4,undef", /^some bits/],
    [result("i32", "store i8 -1, ptr %p"), "255", /^some bits/],
  ]) {
    assert.deepEqual([status, value, diagnostics[0].severity, diagnostics[0].line], ["ok", expected, "warning", 2]);
    assert.match(diagnostics[0].message, message);
  }
  const sometimes = `define i32 @f(i1 %c) { %p = alloca i32  br i1 %c, label %set, label %on
    set: store i32 7, ptr %p  br label %on
    on: %r = load i32, ptr %p  ret i32 %r }`;
  const { diagnostics } = interpret(sometimes, { arguments: [false], checkEach: true });
  assert.deepEqual(
    diagnostics.map(({ line, message }) => [line, message]),
    [[3, "the result is uninitialized"]],
  );
});

const validProgram = `#include <stdatomic.h>
  #include <stdio.h>
  #include <stdlib.h>
  #include <string.h>
  #define APART __attribute__((noinline))
  struct Padded { char tag; int count; };
  struct Option { _Bool isSet; short value; };
  union Number { char small; long long large; float real; };
  struct Flags { unsigned kind : 3; int level : 11; unsigned long long mask : 40; unsigned unused : 5; };
  typedef int Lanes __attribute__((vector_size(16)));
  APART struct Padded bump(struct Padded given) { given.count += given.tag; return given; }
  APART struct Option half(int number) { struct Option option; option.isSet = number % 2 == 0; if (option.isSet) option.value = number / 2; return option; }
  APART union Number narrow(int number) { union Number result; result.small = number; return result; }
  APART int isDeep(struct Flags flags) { return flags.kind == 2 && flags.level < -3; }
  APART int ignore(int unused, int used) { return used; }
  APART Lanes twice(Lanes lanes) { return lanes * 2 / 3; }
  int main(int argc, char** argv) {
    struct Padded first, second, *copies = malloc(4 * sizeof first);
    first.tag = argc; first.count = 40;
    second = bump(first);
    for (size_t at = 0; at < sizeof first; at++) ((unsigned char*)copies)[at] = ((unsigned char*)&second)[at];
    copies = realloc(copies, 9 * sizeof first);
    printf("%d %d\\n", copies->count, memcmp(&first, copies, sizeof first) != 0);
    for (int number = argc; number < 5; number++) {
      struct Option option = half(number);
      printf("%d %d\\n", option.isSet ? option.value : -1, narrow(number).small);
    }
    struct Flags flags;
    flags.kind = argc + 1; flags.level = -9 * argc; flags.level += 2; flags.kind ^= 0;
    switch (flags.kind) { case 2: printf("%d %d\\n", isDeep(flags), flags.level); break; case 5: abort(); }
    int never;
    Lanes lanes;
    lanes[2] = 30 * argc;
    char text[16];
    strncpy(text, "abc", 2 + argc);
    struct { _Atomic char counter; char neighbours[3]; } __attribute__((aligned(4))) shared;
    atomic_init(&shared.counter, 3);
    atomic_fetch_add(&shared.counter, argc);
    printf("%d %d %.3s %d %d\\n", ignore(never, 8), twice(lanes)[2], text, strncmp(text, "x", 9) < 0, shared.counter);
    free(copies);
  }`;

test("padding, bit-fields, unions and half-filled structs are no fault, in any form of the IR", () => {
  const expected = runExecutable(
    buildWithClang(scratchFile("valid.c", validProgram), "x86-64", { flags: ["-O0", "-w"] }),
    "x86-64",
  );
  for (const target of cpuTargets()) {
    for (const optimized of [false, true]) {
      const ir = irFromC(validProgram, target, { optimized });
      for (const result of [interpret(ir, { checkEach: true }), interpret(compileOrThrow(ir, { emit: "legal-ir" }))]) {
        assert.deepEqual([result.diagnostics, result.output], [[], expected], `${target} ${optimized}`);
      }
    }
  }
});

test("Rust's enums carry undefined payloads, before LLVM's passes and after", () => {
  const source = `#![no_std]
    #[derive(Clone, Copy)] enum Token { End, Digit(u8), Pair(u16, u32) }
    #[inline(never)] fn token(n: u32) -> Token { match n % 3 { 0 => Token::End, 1 => Token::Digit(n as u8), _ => Token::Pair(7, n) } }
    #[inline(never)] fn even(n: u32) -> Option<u32> { if n % 2 == 0 { Some(n / 2) } else { None } }
    #[no_mangle] pub fn total(count: u32) -> u32 {
      let mut kept = [Token::End; 4];
      let mut sum = 0;
      for n in 0..count {
        kept[n as usize % 4] = token(n);
        sum += match kept[n as usize % 4] { Token::End => 1, Token::Digit(d) => d as u32, Token::Pair(a, b) => a as u32 + b };
        sum += even(n).unwrap_or(100);
      }
      sum
    }`;
  const terms = Array.from({ length: 10 }, (_, n) => [1, n, 7 + n][n % 3] + (n % 2 === 0 ? n / 2 : 100));
  const { ir } = irFromRust(source, ["--crate-type=lib"]);
  for (const form of [ir, runTool("opt-22", ["-O2", "-S"], { input: ir })]) {
    const { diagnostics, value } = interpret(form, { function: "total", arguments: [10], checkEach: true });
    assert.deepEqual([diagnostics, value], [[], String(terms.reduce((sum, term) => sum + term))]);
  }
});
