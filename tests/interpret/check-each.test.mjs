// The checker, on the real passes. tests/unit/pipeline/run_checker_test.cpp has the passes that are wrong on purpose.
import assert from "node:assert/strict";
import { test } from "node:test";
import { interpret, irFromC } from "../support/index.mjs";

const headers = ["math", "stdint", "stdio", "stdlib", "string"].map((name) => `#include <${name}.h>\n`).join("");

test("addresses stay where they are, whatever else the passes remove, move or repeat", () => {
  const program = `${headers}
    static int unused[100], table[3], large[20000];
    struct Big { long parts[6]; };
    static int product(int x) { int pair[2] = {x, x + 1}; return pair[0] * pair[1]; }
    static void show(int round) {
      int local = round;
      printf("%p %d\\n", (void*)&local, (int)((uintptr_t)&local % 97));
    }
    static void showCopy(struct Big big) { printf("%p\\n", (void*)&big); }
    static int down(int n) { int scratch[2] = {n, 1}; return n == 0 ? 0 : scratch[1] + down(scratch[0] - 1); }
    __attribute__((noinline)) static void nest(int n) { show(n); if (n) nest(n - 1); show(-n); }
    int main(int argc, char** argv) {
      int first = product(argc) + down(5) + (0 & unused[argc]);
      int second[2] = {0};
      struct Big big = {{1}};
      for (int round = 0; round < 3; round++) {
        char* block = malloc(24 + round);
        show(round);
        show(round + 10);
        printf("%p %d\\n", block, block < (char*)second);
      }
      showCopy(big);
      nest(2);
      printf("%p %p %p %p %p %d\\n", (void*)&first, (void*)table, (void*)large, (void*)main, (void*)argv, &first < second);
    }`;
  for (const target of ["x86-64", "armv7"]) {
    const ir = irFromC(program, target);
    const checked = interpret(ir, { checkEach: true });
    assert.deepEqual([checked.diagnostics, checked.hasOpenOutcome], [[], false], target);
    assert.equal(checked.output, interpret(ir).output);
  }
});

test("slots of one line share an address only if they are never alive at once", () => {
  const firstAfter = (between) =>
    interpret(`define i32 @f() { %a = alloca i32  %b = alloca i32
      call void @llvm.lifetime.start.p0(ptr %a)  store i32 10, ptr %a  ${between}
      call void @llvm.lifetime.start.p0(ptr %b)  store i32 20, ptr %b
      %r = load i32, ptr %a  ret i32 %r }`).value;
  assert.deepEqual([firstAfter("call void @llvm.lifetime.end.p0(ptr %a)"), firstAfter("")], ["20", "10"]);
});

test("an allocation that goes leaves the others in place", () => {
  const printing = (unused) =>
    interpret(`@format = constant [3 x i8] c"%p\\00"  define void @f() {\n${unused}\n%kept = call ptr @malloc(i64 8)
      call i32 (ptr, ...) @printf(ptr @format, ptr %kept)  ret void }`).output;
  assert.match(printing(""), /^0x[\da-f]+$/);
  assert.equal(printing("%unused = call ptr @malloc(i64 100)"), printing(""));
});

/** Each must make some pass change the outcome. */
const openPrograms = [
  [
    "moving a slot that shares its line with one that goes, though the program hashes its address and branches on that",
    /the addresses of objects/,
    `static int buckets[500];
     int main(int argc, char** argv) {
       int local = argc;
       buckets[(uintptr_t)&local * 2654435761u % 499]++;
       printf("%p\\n", (void*)&local);
       for (int i = 0; i < 500; i++) if (buckets[i]) printf("%d: %d\\n", i, buckets[i]);
     }`,
    [],
    (ir) => ir.replace("%local = alloca", "%unused = alloca i32  $&"),
  ],
  [
    "a reciprocal, which decides how often a loop runs",
    /fast-math flags/,
    `static double tenth(double x) { return x / 10; }
     int main(int argc, char** argv) {
       double x = argc * 3;
       printf("%.17g\\n", tenth(x));
       for (double sum = 0; sum <= 0.3 * argc; sum += tenth(x)) puts("again");
       return tenth(x) == 0.3;
     }`,
    ["-ffast-math"],
  ],
  [
    "a chaotic map",
    /fast-math flags/,
    `int main(int argc, char** argv) {
       int counts[40] = {0};
       float x = 0.3f * argc;
       for (int i = 0; i < 300; i++) { x = 39 * x * (1 - x) / 10; counts[(int)(x * 40)]++; }
       for (int i = 0; i < 40; i++) printf("%d\\n", counts[i]);
     }`,
    ["-ffast-math"],
  ],
  [
    "the sign of a NaN",
    /the bits of NaNs/,
    `static double negate(double x) { return -0.0 - x; }
     static double same(double x) { return x * 1.0; }
     int main(int argc, char** argv) {
       uint64_t bits = 0x7ff0000000000000 + argc;
       double signaling;
       memcpy(&signaling, &bits, 8);
       printf("%f\\n", negate(signaling));
       signaling = same(signaling);
       memcpy(&bits, &signaling, 8);
       printf("%llx\\n", (unsigned long long)bits);
     }`,
  ],
];

for (const [title, cause, program, flags, edit = (ir) => ir] of openPrograms) {
  test(`no pass is accused of ${title}`, () => {
    const { status, hasOpenOutcome, diagnostics } = interpret(edit(irFromC(headers + program, "x86-64", { flags })), {
      checkEach: true,
    });
    assert.deepEqual(
      [status, hasOpenOutcome, diagnostics.map(({ severity }) => severity)],
      ["ok", true, ["note"]],
      diagnostics[0]?.message,
    );
    assert.match(diagnostics[0].message, cause);
  });
}

test("a fortified program runs, whatever the passes learn of its sizes and constants", () => {
  const program = `${headers}
    static int kind(int n) { return __builtin_constant_p(n) ? 1 : 2; }
    static size_t room(char* text) { return __builtin_object_size(text, 0); }
    int main(int argc, char** argv) {
      char text[12];
      strcpy(text, argv[0]);
      memcpy(text + 4, "-tail", 5 + argc);
      snprintf(text + 9, 2 + argc, "%d", 12345);
      printf("%s\\n%d %zu\\n", text, kind(4), room(text + 2));
    }`;
  const { status, output } = interpret(irFromC(program, "x86-64", { flags: ["-D_FORTIFY_SOURCE=2"] }), {
    checkEach: true,
  });
  assert.equal(status, "ok");
  assert.match(output, /^main-tail12\n/);
  const overflowing = `@text = constant [6 x i8] c"hello\\00"
    define void @f() { %p = alloca [8 x i8]  call ptr @__strcpy_chk(ptr %p, ptr @text, i64 5)  ret void }`;
  assert.equal(interpret(overflowing).ending, "trapped");
});

test("a program that breaks strict aliasing is told so", () => {
  // Once it is inlined, the passes see that the two pointers are one, and the result stays.
  const ir =
    irFromC(`__attribute__((noinline)) int pun(int* whole, float* real) { *whole = 1; *real = 0; return *whole; }
    int main(void) { int slot; return pun(&slot, (float*)&slot); }`);
  const { status, ending, diagnostics } = interpret(ir, { checkEach: true });
  const [, storeLine] = /breaks strict aliasing, since line (\d+) stored/.exec(diagnostics[0].message);
  const lines = ir.split("\n");
  assert.deepEqual([status, ending], ["invalid", "undefined"]);
  assert.match(`${lines[storeLine - 1]}${lines[diagnostics[0].line - 1]}`, /store float .* load i32/);
});

test("the checker's work grows as the program does", () => {
  const body = (index, call) => `define i32 @f${index}(i32 %x) noinline {
    %slot = alloca i32  store i32 %x, ptr %slot  %a = load i32, ptr %slot  %b = mul i32 %a, 2  %r = ${call}  ret i32 %r }\n`;
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");
  const shapes = {
    wide: (count) =>
      `${times(count, (index) => body(index, "add i32 %b, 1"))}
      define i32 @top(i32 %v0) { ${times(count, (index) => `%v${index + 1} = call i32 @f${index}(i32 %v${index})\n`)} ret i32 %v${count} }`,
    deep: (count) =>
      `${times(count, (index) => body(index, index === 0 ? "add i32 %b, 1" : `call i32 @f${index - 1}(i32 %b)`))}
      define i32 @top(i32 %x) { %r = call i32 @f${count - 1}(i32 %x)  ret i32 %r }`,
  };
  for (const [name, shape] of Object.entries(shapes)) {
    const [small, large] = [100, 1000].map((count) => {
      const { status, stats, checks } = interpret(shape(count), {
        function: "top",
        arguments: [1],
        checkEach: true,
        stats: true,
      });
      assert.equal(status, "ok");
      // Every function was run after the pass that promoted its slot.
      assert.equal(checks.filter(({ step }) => step === checks.find((check) => check.step > 0).step).length, count);
      return stats.find((statistic) => statistic.name === "instructions run to check the passes").value;
    });
    assert.ok(large <= small * 15, `${name}: ${small} and then ${large}`);
  }
});
