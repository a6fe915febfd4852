// What the interpreter's C library does, against glibc.
import assert from "node:assert/strict";
import { test } from "node:test";
import { randomSource } from "../generate/tangled.mjs";
import { buildWithClang, interpret, irFromFile, scratchFile, tryExecutable } from "../support/index.mjs";

function assertRunsAsNative(name, source, target = "x86-64", options = {}, frontEnd = {}) {
  const path = scratchFile(name, source);
  const inputs = name.endsWith(".cpp") ? ["-l:libstdc++.so.6"] : [];
  const native = tryExecutable(buildWithClang(path, target, { flags: ["-O0", "-w"], inputs }), target);
  const { diagnostics, output, value } = interpret(irFromFile(path, target, frontEnd), options);
  assert.deepEqual(
    [diagnostics, output.split("\n"), Number(value)],
    [[], native.stdout.split("\n"), native.status],
    target,
  );
}

const reals = [
  "0.0",
  "-0.0",
  "0.5",
  "1.5",
  "2.5",
  "-0.1",
  "1e-5",
  "0.0001",
  "9.9996",
  "123456.789",
  "15.97",
  "1e21",
  "1e-300",
];
const specials = ["__builtin_inf()", "-__builtin_inf()", '__builtin_nan("")', '-__builtin_nan("")'];

/** Each has its conversions, and a size with the arguments for it. */
const kinds = [
  ["diuoxXbB", "", ["0", "1", "-1", "255", "-2147483647 - 1"]],
  ["diux", "hh", ["0x1ff", "128"]],
  ["diuo", "h", ["0x18000", "7"]],
  ["diuxb", "l", ["-1L", "1L << 30"]],
  ["diuoX", "ll", ["0LL", "-9223372036854775807LL - 1", "1LL << 40"]],
  ["du", "z", ["sizeof(long) - 9"]],
  ["aAeEfFgG", "", [...reals, ...specials, "__DBL_MAX__", "__DBL_DENORM_MIN__", "1.0 / 3"]],
  [
    "aAeEfFgG",
    "L",
    [...reals.map((real) => `${real}L`), "1.0L / 7", "__LDBL_MIN__ / 9", "(long double)-__builtin_inf()"],
  ],
  ["aeg", "L", ["__LDBL_MAX__", "__LDBL_DENORM_MIN__"]],
  ["p", "", ["(void*)0", "(void*)0xbeef"]],
  ["s", "", ['""', '"narrow text"', "(char*)0"]],
  ["s", "l", ['L""', 'L"wide text"', 'L"caf\\xe9"']],
  ["c", "", ["'c'", "0x141"]],
  ["c", "l", ["L'w'", "0x20ac"]],
  ["%", "", ["0"]],
];

test("printf's conversions print and return what glibc's do, with each target's long double", () => {
  for (const [seed, target] of ["x86-64", "aarch64", "armv7"].entries()) {
    const { pick } = randomSource(seed + 1);
    const calls = kinds.flatMap(([letters, size, values]) =>
      Array.from({ length: letters.length * values.length * 2 }, () => {
        const flags = pick(["", "", "-", "+", " ", "#", "0", "+0", "-#", "#0 ", "'"]);
        const format = `%${flags}${pick(["", "", "3", "28"])}${pick(["", "", ".", ".1", ".3", ".8", ".40"])}${size}${pick([...letters])}`;
        return `printf(" %s %d\\n", "${format}", printf("[${format}]", ${pick(values)}));`;
      }),
    );
    assertRunsAsNative(
      "formats.c",
      `int printf(const char*, ...);
      int main(void) {
        ${calls.join("\n")}
        int count;
        short shortCounts[2] = {9, 9};
        printf("%2$s %1$*3$d %2$.*4$s|", 7, "text", -4, 2);
        printf("%*d|%.*f%n %S %C%hn\\n", 5, 1, -1, 0.25, &count, L"old", L'x', shortCounts);
        printf("%d %d %d\\n", count, shortCounts[0], shortCounts[1]);
      }`,
      target,
    );
  }
});

test("constructors, destructors and exit handlers run in glibc's order, however the program ends", () => {
  const program = (ending) => `#include <cstdio>
    #include <cstdlib>
    struct Loud { const char* name; Loud(const char* name) : name(name) { printf("+%s\\n", name); } ~Loud() { printf("-%s\\n", name); } };
    Loud first("first"), second("second");
    thread_local Loud perThread("thread");
    const char* volatile kept;
    static void late() { puts("late"); }
    static void handler() { static Loud inHandler("in handler"); puts(kept); atexit(late); }
    __attribute__((constructor(200))) static void later() { puts("200"); atexit(late); }
    __attribute__((constructor(101))) static void early(int count, char** words) { printf("101 %d\\n", count); }
    __attribute__((destructor(101))) static void last() { puts("~101"); }
    __attribute__((destructor(300))) static void middle() { puts("~300"); }
    __attribute__((destructor)) static void plainFirst() { puts("~plain 1"); }
    __attribute__((destructor)) static void plainSecond() { puts("~plain 2"); }
    static void listed() { puts("~section"); }
    __attribute__((used, section(".fini_array.00250"))) static void (*entry)() = listed;
    static void once() { static Loud local("local"); }
    int main(int, char**) {
      char onStack[] = "on the stack";
      once(); once();
      kept = perThread.name;
      atexit(handler);
      ${ending}
    }`;
  for (const ending of [
    "return 3;",
    "kept = onStack; exit(4);",
    "atexit([] { exit(6); }); return 5;",
    "fflush(stdout); _Exit(7);",
  ]) {
    assertRunsAsNative("order.cpp", program(ending), "x86-64", { checkEach: true });
  }
  assertRunsAsNative("order.cpp", program("return 3;"), "armv7", { checkEach: true });
});

test("strtol and its kin read what glibc's do, with each target's long", () => {
  const texts = [
    ...[
      "",
      " ",
      "-",
      "+7",
      " \\t\\n-12z",
      "- 1",
      "0",
      "08",
      "017",
      "0x",
      "0xg",
      "0X1f",
      "-0x",
      "0b11",
      "Zz",
      "1_2",
      "@`{",
    ],
    ...[31n, 32n, 63n, 64n].flatMap((bits) =>
      [-1n, 0n, 1n].flatMap((by) => [`${2n ** bits + by}`, `-${2n ** bits + by}`]),
    ),
    "9".repeat(40),
  ];
  const program = `#include <errno.h>
    #include <inttypes.h>
    #include <stdio.h>
    #include <stdlib.h>
    #define SHOW(convert) { char* end = 0; errno = 0; long long value = convert(text, &end, base); \\
      printf(" %lld %d %d,", value, end ? (int)(end - text) : -1, errno); }
    const char* texts[] = {${texts.map((text) => `"${text}"`)}};
    const int bases[] = {0, 2, 8, 10, 16, 36, 1, 37, -1};
    int main(void) {
      for (int which = 0; which < ${texts.length}; which++) {
        const char* text = texts[which];
        for (int at = 0; at < 9; at++) {
          int base = bases[at];
          SHOW(strtol) SHOW(strtoul) SHOW(strtoll) SHOW(strtoull) SHOW(strtoimax) SHOW(strtoumax)
          puts("");
        }
        printf("%d %ld %lld %ld\\n", atoi(text), atol(text), atoll(text), strtol(text, 0, 10));
      }
      char unfinished[8];
      unfinished[0] = '4'; unfinished[1] = ',';
      return atoi(unfinished);
    }`;
  for (const target of ["x86-64", "armv7"]) {
    assertRunsAsNative("numbers.c", program, target);
  }
  const newer = `@text = constant [5 x i8] c"0b11\\00"
    define i64 @f() { %r = call i64 @__isoc23_strtol(ptr @text, ptr null, i32 0)  ret i64 %r }`;
  assert.equal(interpret(newer).value, "3");
});

test("strings are copied and searched as in glibc, also in the forms that clang turns them into", () => {
  const program = `#define _GNU_SOURCE
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    static char buffer[24];
    static void show(const char* end) {
      printf("%d ", end ? (int)(end - buffer) : -1);
      for (int at = 0; at < 24; at++) putchar(buffer[at] ? buffer[at] : '.');
      puts("");
    }
    const char* volatile words[] = {"", "ab", "abcab, d"};
    int main(void) {
      for (int which = 0; which < 9; which++) {
        const char *word = words[which % 3], *other = words[which / 3];
        size_t count = which;
        memset(buffer, '#', 24);
        show(stpcpy(stpcpy(buffer, word), other));
        show(stpncpy(buffer + 1, word, count));
        show(mempcpy(buffer, "0123456789", count));
        show(buffer + sprintf(buffer, "%s", word));
        show(strncat(buffer, other, count));
        show(strpbrk(buffer, other));
        char* copy = strndup(word, count);
        printf("%s %zu %zu\\n", copy, strspn(word, other), strcspn(word + (*word != 0), other));
        free(copy);
      }
    }`;
  for (const frontEnd of [{}, { optimized: true }, { optimized: true, flags: ["-D_FORTIFY_SOURCE=2"] }]) {
    assertRunsAsNative("strings.c", program, "x86-64", { checkEach: true }, frontEnd);
  }
});

test("memory that is freed stops counting against the limit", () => {
  const source = `define i32 @f() {
    entry: br label %loop
    loop: %i = phi i32 [0, %entry], [%next, %loop]
      %p = call ptr @malloc(i64 8)  call void @free(ptr %p)
      %next = add i32 %i, 1  %more = icmp ult i32 %next, 50000  br i1 %more, label %loop, label %done
    done: ret i32 %next }`;
  assert.equal(interpret(source, { memoryLimit: 1 << 19 }).value, "50000");
});
