// What shows only once code is linked with other code, or loaded beside it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { checkLinkedProgram } from "../linking/check.mjs";
import {
  assemble,
  assertRefused,
  compile,
  compileAndRun,
  compileOrThrow,
  cpuTargets,
  irFromC,
  link,
  linkFiles,
  objectFromC,
  runExecutable,
  runTool,
  tryExecutable,
} from "../support/index.mjs";

const objectOf = (source, target, flags = [], options = {}) =>
  assemble(compileOrThrow(irFromC(source, target, { flags }), { target, ...options }), target);
const libraryOf = (source, target, flags) =>
  linkFiles(["-shared", objectOf(source, target, ["-fPIC", ...flags])], target);

const loader = `#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
int main(int count, char** words) {
  void* library = dlopen(words[1], RTLD_NOW);
  if (!library) return puts(dlerror());
  void* (*report)(void*) = dlsym(library, "report");
  pthread_t thread;
  report(0), report(0), pthread_create(&thread, 0, report, 0), pthread_join(thread, 0);
}`;

const threadLocals = (bytes) => `int printf(const char*, ...);
__thread char room[${bytes}];
__thread int counted = 40;
static __thread double hidden = 0.5;
void* report(void* unused) {
  double before = hidden;
  printf("%d %d %g;", ++room[${bytes} - 1], ++counted, (hidden *= 2) + before);
  return 0;
}`;

for (const target of cpuTargets()) {
  test(`C++ files link as a program and as a library, under a distribution's flags, on ${target}`, () => {
    checkLinkedProgram(1, target, { fileCount: 2 });
  });

  test(`each thread-local model works, and a library with large ones loads, on ${target}`, () => {
    const expected = "1 41 1.5;2 42 3;1 41 1.5;";
    const program = linkFiles([objectFromC(loader, target)], target);
    for (const [bytes, flags] of [
      [100000, []],
      [100000, ["-ftls-model=local-dynamic"]],
      [16, ["-ftls-model=initial-exec"]],
    ]) {
      assert.equal(runExecutable(program, target, [libraryOf(threadLocals(bytes), target, flags)]), expected);
    }
    const main = objectFromC(loader.replace(/void\* library[\s\S]*"report"\);/, "void* report(void*);"), target);
    for (const flag of ["-fPIE", "-fPIC"]) {
      for (const syntax of ["intel", "att"]) {
        const ours = objectOf(threadLocals(100000), target, [flag], { syntax });
        assert.equal(runExecutable(linkFiles([main, ours], target), target), expected);
      }
    }
  });

  test(`a library's function is replaceable exactly where its flags say so on ${target}`, () => {
    const library = `int scale = 10; __attribute__((noinline)) int far(void) { return scale; }
      int near(void) { return 1; } int sum(void) { return near() + far(); }`;
    const main = objectFromC(
      'int sum(void); int near(void) { return 2; } int far(void) { return 20; } int main(void) { printf("%d", sum()); }',
      target,
    );
    const run = (flag) => runExecutable(linkFiles([main, libraryOf(library, target, [flag])], target), target);
    assert.equal(run("-fsemantic-interposition"), "22");
    // For ARM, clang writes nothing into the IR that tells this flag from its default.
    if (!target.startsWith("armv7")) {
      assert.equal(run("-fno-semantic-interposition"), "11");
    }
  });

  test(`sections have their types, and the linker keeps what is retained, on ${target}`, () => {
    const source = `int puts(const char*);
      __attribute__((used, retain)) static const char plain[] = "PLAIN-KEPT";
      __attribute__((used, retain, section("marks"))) static const char named[] = "NAMED-KEPT";
      __attribute__((used, section("loose"))) static const char dropped[] = "LOOSE-DROPPED";
      __attribute__((used, retain)) static void unused(void) { puts("FUNCTION-KEPT"); }
      __attribute__((used, retain, section(".note.own"), aligned(4))) static const int note[4] = {4, 0, 1, 0};
      __attribute__((section(".bss.own"))) char zeros[1 << 24];
      static void early(void) { puts("early"); }
      __attribute__((used, section(".init_array"))) static void (*const hook)(void) = early;
      #pragma clang section data="chosen"
      int placed = 1;
      int main(int count, char** words) { return zeros[count] + placed - 1; }`;
    const object = objectOf(source, target);
    const sections = runTool("readelf", ["-SW", object]);
    for (const pattern of [/\.note\.own +NOTE/, /\.bss\.own +NOBITS/, /\.init_array +INIT_ARRAY/, /chosen +PROGBITS/]) {
      assert.match(sections, pattern);
    }
    const program = linkFiles([object, "-Wl,--gc-sections"], target);
    assert.equal(runExecutable(program, target), "early\n");
    assert.deepEqual(runTool("grep", ["-aoE", "[A-Z]+-(KEPT|DROPPED)", program]).split("\n").filter(Boolean).sort(), [
      "FUNCTION-KEPT",
      "NAMED-KEPT",
      "PLAIN-KEPT",
    ]);
  });

  test(`an absolute symbol is its number on ${target}`, () => {
    const ir = `@device = alias i8, inttoptr (i32 65536 to ptr)
      @status = internal alias i8, getelementptr (i8, ptr @device, i32 12)
      @format = private constant [6 x i8] c"%p %p\\00"
      declare i32 @printf(ptr, ...)
      define i32 @main() {\n call i32 (ptr, ...) @printf(ptr @format, ptr @device, ptr @status)\n ret i32 0\n}`;
    assert.equal(compileAndRun(ir, { target }), "0x10000 0x1000c");
  });

  test(`fortified code stops an overflow, and a test of constancy links, on ${target}`, () => {
    const source = `#include <stdio.h>
      #include <stdlib.h>
      #include <string.h>
      void never(void);
      static void wrapped(void) { never(); }
      static inline int checked(int n) { if (__builtin_constant_p(n) && n > 8) wrapped(); return n; }
      static inline int known(int n) { return __builtin_constant_p(n); }
      int main(int count, char** words) {
        char small[6], large[12];
        char* block = malloc(count + 8);
        char* either = count > 5 ? small : large;
        printf("%d %d", checked(count), known(3));
        strcpy(words[1][0] == 'b' ? block : either + 1, words[1]);
        return either[1] == 0 && block[0] == 0;
      }`;
    const ir = irFromC(source, target, { flags: ["-D_FORTIFY_SOURCE=2"] });
    const program = link(compileOrThrow(ir, { target }), target);
    assert.equal(runExecutable(program, target, ["0123456789"]), "2 1");
    const sized = source.replace("words[1][0] == 'b' ? block : either + 1", "WHERE").replace("either[1] == 0 &&", "");
    for (const [where, level] of [
      ["either + 1", 2],
      ["block", 3],
      ["large + count", 3],
    ]) {
      const flags = [`-D_FORTIFY_SOURCE=${level}`, `-DWHERE=${where}`];
      const checked = link(
        compileOrThrow(irFromC(sized.replace("block[0] == 0", "0"), target, { flags }), { target }),
        target,
      );
      assert.equal(runExecutable(checked, target, ["012345678"]), "2 1");
      assert.match(tryExecutable(checked, target, ["01234567890"]).stderr, /buffer overflow detected/, where);
    }
    const direct = source.replace("wrapped();", "never();").replace("static void wrapped(void) { never(); }", "");
    assert.equal(compileAndRun(irFromC(direct, target), { target, optLevel: 0, args: ["a"] }), "2 0");
  });

  test(`a program's own library functions are not taken for the C library's on ${target}`, () => {
    const own = `int calls; int strcmp(const char* left, const char* right) { return ++calls; }
      double sqrt(double x) { return x; } int abs(int x) { return x; }`;
    const user = `int printf(const char*, ...), strcmp(const char*, const char*), abs(int); double sqrt(double);
      extern int calls;
      int main(int count, char** words) { strcmp("a", "b"); strcmp("a", "b"); printf("%d %g %d", calls, sqrt(count * 9.0), abs(-count)); }`;
    const inputs = [objectFromC(own, target, { flags: ["-fno-builtin"] })];
    for (const flags of [["-ffreestanding"], ["-fno-builtin-strcmp", "-fno-builtin-sqrt", "-fno-builtin-abs"]]) {
      assert.equal(
        compileAndRun(irFromC(`${user.replace(/}$/, "return 0; }")}`, target, { flags }), { target, inputs }),
        "2 9 -1",
      );
    }
    const copier = `typedef __SIZE_TYPE__ size_t;
      __attribute__((noinline)) static void each(char* restrict to, const char* restrict from, size_t count) {
        for (size_t index = 0; index < count; ++index) to[index] = from[index]; }
      void* memcpy(void* to, const void* from, size_t count) { each(to, from, count); return to; }
      void* (*volatile copy)(void*, const void*, size_t) = memcpy;
      int puts(const char*);
      int main(void) { char text[8]; copy(text, "copied", 7); return puts(text) < 0; }`;
    assert.equal(compileAndRun(irFromC(copier, target), { target }), "copied\n");
  });

  test(`a long inline copy or fill calls nothing on ${target}`, () => {
    const source = `char from[9000], to[9000];
      int main(void) {
        __builtin_memset_inline(from + 1, 7, 8197);
        __builtin_memcpy_inline(to + 2, from, 8199);
        int sum = 0;
        for (int index = 0; index < 9000; ++index) sum += to[index] * (index % 5 + 1);
        return sum != ${Array.from({ length: 8197 }, (_, index) => 7 * (((index + 3) % 5) + 1)).reduce((a, b) => a + b)};
      }`;
    const assembly = compileOrThrow(irFromC(source, target), { target });
    assert.doesNotMatch(assembly, /mem(cpy|set)/);
    assert.equal(runExecutable(link(assembly, target), target), "");
  });
}

test("what a section cannot hold is refused", () => {
  assertRefused('@one = global i32 1, section ".bss.own"', /\.bss\.own can hold only zeros/);
});

test("a call that must not remain is reported only where it does", () => {
  const source = (kind) => `__attribute__((${kind}("too big"))) void tooBig(void);
    static inline void check(int n) { if (n > 8) tooBig(); }
    void caller(void) { check(SIZE); }`;
  const result = (kind, size) => compile(irFromC(source(kind), "x86-64", { flags: [`-DSIZE=${size}`] }));
  assert.deepEqual(result("error", 3).diagnostics, []);
  assert.deepEqual([result("error", 9).status, result("warning", 9).status], ["unsupported", "ok"]);
  assert.match(result("warning", 9).diagnostics[0].message, /@tooBig remains: too big/);
});
