// Where -O2 relies on a promise that the program breaks, the program is told so, with the promise and its line.
// tests/unit/interpret/broken_promises_test.cpp has every kind of promise, whether or not a pass relies on it yet.
import assert from "node:assert/strict";
import { test } from "node:test";
import { interpret, irFromC, irFromCpp, irFromRust, runTool } from "../support/index.mjs";

const fromC = (source) => irFromC(`#define APART __attribute__((noinline))\nint printf(const char*, ...);\n${source}`);
const globals = "\n@g = global i32 0  @h = global ptr null";

/** Each has the promise as the message names it, and what stands on the last line that the message gives for it. */
const programs = [
  [
    "'noalias'",
    /^define .*@twice/,
    fromC(`APART int twice(int* restrict a, int* restrict b) { *a = 1; *b = 2; return *a; }
      int main(void) { int x; return twice(&x, &x); }`),
  ],
  [
    "'noalias'",
    /^define .*@make/,
    fromC(`int pool[2], count; APART __attribute__((malloc)) int* make(void) { return &pool[count++ / 9]; }
      int main(void) { int *a = make(), *b = make(); *a = 1; *b = 2; return *a; }`),
  ],
  [
    "'memory(none)'",
    /^define .*@next/,
    fromC(`int count; APART __attribute__((const)) int next(void) { return ++count; }
      int main(void) { return next() + next(); }`),
  ],
  [
    "'memory(read)'",
    /^define .*@noisy/,
    fromC(`APART __attribute__((pure)) int noisy(int x) { printf("%d", x); return x; }
      int main(void) { noisy(1); }`),
  ],
  [
    "'nonnull'",
    /^define .*@get/,
    fromC(`APART __attribute__((nonnull)) int get(int* p) { return p ? 1 : 2; }
      int main(void) { return get(0); }`),
  ],
  [
    "'nsw'",
    /add nsw/,
    fromC(`APART int grows(int x) { return x + 1 > x; }
      int main(void) { return grows(2147483647); }`),
  ],
  [
    "'inbounds'",
    /getelementptr inbounds/,
    fromC(`APART int isNull(char* p) { return p + 8 == 0; }
      int main(void) { return isNull((char*)-8); }`),
  ],
  [
    "'captures(none)'",
    /^define .*@keep/,
    `define void @keep(ptr captures(none) %p) noinline { store ptr %p, ptr @h  ret void }
     define i32 @main() { %s = alloca i32  call void @keep(ptr %s)  %p = load ptr, ptr @h
       store i32 1, ptr %s  store i32 2, ptr %p  %r = load i32, ptr %s  ret i32 %r }`,
  ],
  [
    "'readonly'",
    /^define .*@put/,
    `define void @put(ptr readonly %p) noinline { store i32 2, ptr %p  ret void }
     define i32 @main() { store i32 1, ptr @g  call void @put(ptr @g)  %r = load i32, ptr @g  ret i32 %r }`,
  ],
  [
    "'willreturn'",
    /^define .*@leave/,
    `define void @leave() noinline nounwind willreturn memory(none) { call void @exit(i32 3)  ret void }
     define i32 @main() { call void @leave()  ret i32 0 }`,
  ],
  [
    "'noreturn'",
    /^define .*@stay/,
    `define void @stay() noinline noreturn { store i32 1, ptr @g  ret void }
     define i32 @main() { call void @stay()  ret i32 0 }`,
  ],
  [
    "'dereferenceable'",
    /^define .*@has/,
    `define i1 @has(ptr dereferenceable(4) %p) noinline { %r = icmp ne ptr %p, null  ret i1 %r }
     define i32 @main() { %c = call i1 @has(ptr null)  %r = zext i1 %c to i32  ret i32 %r }`,
  ],
  [
    "'!nonnull'",
    /!nonnull/,
    `define i32 @main() {
       %p = load ptr, ptr @h, !nonnull !{}
       %c = icmp ne ptr %p, null  %r = zext i1 %c to i32  ret i32 %r }`,
  ],
];

for (const [promise, promising, ir] of programs) {
  test(`a program that breaks ${promise} is told so`, () => {
    const { status, ending, diagnostics } = interpret(ir + globals, { checkEach: true });
    const { message } = diagnostics.at(-1);
    assert.deepEqual([status, ending], ["invalid", "undefined"], message);
    const [before, after] = message.split(` breaks ${promise}`);
    const line = /^, promised on line (\d+)/.exec(after)?.[1] ?? /line (\d+)$/.exec(before)[1];
    assert.match(ir.split("\n")[line - 1], promising, message);
    // An instruction's own flag is heeded in any run.
    assert.equal(message.includes("; the pass '"), promise !== "'nsw'", message);
  });
}

test("a result that a broken promise makes poison gets a warning, and the passes may make of it what they like", () => {
  for (const [parameter, body, argument, after, cause] of [
    ["i8 %x", "%y = add nsw i8 %x, 1  %r = icmp sgt i8 %y, %x", 127, /^(poison|true)$/, "line 2 breaks 'nsw'"],
    ["ptr nonnull %x", "%r = icmp ne ptr %x, null", "null", /^true$/, "line 1 breaks 'nonnull', promised on line 1"],
  ]) {
    const { status, value, diagnostics } = interpret(`define i1 @f(${parameter}) {\n${body}\nret i1 %r }`, {
      arguments: [argument],
      checkEach: true,
    });
    assert.deepEqual(
      [status, diagnostics.map(({ line, message }) => [line, message])],
      ["ok", [[3, `the result is poison, since ${cause}`]]],
    );
    assert.match(value, after);
  }
});

/** A fault that is made up would excuse a wrong pass. So one is planted after `total`, and must be the first found. */
function assertKeepsItsPromises(ir) {
  const planted = `define i32 @planted(ptr noalias %a, ptr %b) noinline { store i32 1, ptr %a  store i32 2, ptr %b  %r = load i32, ptr %a  ret i32 %r }
    define i32 @both() { %s = alloca i32  %t = call i32 @total(i32 9)  %r = call i32 @planted(ptr %s, ptr %s)  %x = add i32 %r, %t  ret i32 %x }\n`;
  for (const form of [ir, runTool("opt-22", ["-O2", "-S"], { input: ir })]) {
    const { diagnostics } = interpret(planted + form, { function: "both", checkEach: true });
    assert.match(diagnostics.at(-1).message, /a write breaks 'noalias', promised on line 1,/);
  }
}

test("sound C++ and Rust are accused of nothing, before LLVM's passes and after", () => {
  assertKeepsItsPromises(
    irFromCpp(`#include <algorithm>
      #include <cstdint>
      #include <cstring>
      #include <memory>
      #include <vector>
      struct Big { long parts[5]; };
      __attribute__((noinline)) Big shifted(Big big) { std::rotate(big.parts, big.parts + 1, big.parts + 5); return big; }
      __attribute__((noinline)) void add(int* __restrict to, const int* __restrict from, int n) { while (n--) *to++ += *from++; }
      __attribute__((pure, noinline)) int length(const char* text) { return strchr(text, 0) - text; }
      extern "C" int total(int n) {
        std::vector<int> numbers;
        for (int i = 0; i < 4 * n; i++) numbers.insert(numbers.begin() + i / 2, i * 7 % 11);
        std::sort(numbers.rbegin(), numbers.rend());
        add(numbers.data(), numbers.data() + n, n);
        auto big = std::make_unique<Big>(Big{{1, 2, 3, 4, n}});
        *big = shifted(*big);
        uintptr_t link = (uintptr_t)big.get() ^ (uintptr_t)numbers.data();
        return ((Big*)(link ^ (uintptr_t)numbers.data()))->parts[3] + numbers[2] + length("four");
      }`),
  );
  const { ir } = irFromRust(
    `#![no_std]
    #[inline(never)] fn mix(left: &mut [u32], right: &mut [u32]) { for (a, b) in left.iter_mut().zip(right) { core::mem::swap(a, b); *a += *b; } }
    #[inline(never)] fn largest<'a>(items: &'a [u32], cell: &core::cell::Cell<u32>) -> Option<&'a u32> { cell.set(cell.get() + 1); items.iter().max() }
    #[no_mangle] pub fn total(count: u32) -> u32 {
      let mut items: [u32; 12] = core::array::from_fn(|at| at as u32 * count % 7);
      let calls = core::cell::Cell::new(0);
      for split in 1..6 { let (left, right) = items.split_at_mut(split); mix(left, right); items.reverse(); }
      largest(&items, &calls).copied().unwrap_or(0) + calls.get()
    }`,
    ["--crate-type=lib"],
  );
  assertKeepsItsPromises(ir);
});
