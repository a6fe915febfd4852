import assert from "node:assert/strict";
import { test } from "node:test";
import { generateTangled } from "../generate/tangled.mjs";
import {
  buildWithClang,
  command,
  compileOrThrow,
  cpuTargets,
  interpret,
  irFromC,
  runExecutable,
  runTool,
  scratchFile,
  tryTool,
} from "../support/index.mjs";

const program = `#include <math.h>
  #include <stdarg.h>
  #include <stdio.h>
  #include <stdlib.h>
  #include <string.h>
  struct Big { long long parts[5]; };
  typedef short Shorts __attribute__((vector_size(12)));
  static double total(int count, ...) {
    va_list list;
    va_start(list, count);
    double sum = 0;
    while (count--) { sum += va_arg(list, int); sum *= va_arg(list, double); }
    va_end(list);
    return sum;
  }
  static long long drain(struct Big big) { big.parts[0] /= big.parts[4]; return big.parts[0] % 1000003; }
  int main(int argc, char** argv) {
    static void* const labels[] = {&&even, &&odd};
    char* text = realloc(strcpy(malloc(8), "ab"), 40);
    snprintf(text + 2, 9, "%5.2f|%s", sqrt(argc + 1.0), "truncated");
    struct Big big = {{123456789012345LL * argc, 0, 0, 0, 7}};
    Shorts shorts = {1, -2, 3, 4, 5, 6};
    shorts = shorts * shorts - (short)argc;
    _BitInt(200) wide = ((_BitInt(200))argc << 150) / (argc + 11);
    printf("%s %zu %lld %-4d|%x\\n", text, strlen(text), drain(big), shorts[argc], (unsigned)(wide >> 130));
    printf("%g %.3f %d %d\\n", total(2, 1, 2.5, 3, 0.5), pow(argc + 1, 0.5), (float)big.parts[0] < argc, memcmp(text, "ac", 2) < 0);
    free(text);
    goto *labels[argc & 1];
    even: puts("even"); return 1;
    odd: putchar('1'); exit(0);
  }`;

test("a C program prints what clang's build prints: as it is, after each pass, and as each target's legal IR", () => {
  const expected = runExecutable(buildWithClang(scratchFile("program.c", program), "x86-64"), "x86-64");
  for (const target of cpuTargets()) {
    const ir = irFromC(program, target, { flags: ["-Xclang", "-fexperimental-max-bitint-width=256"] });
    for (const result of [interpret(ir, { checkEach: true }), interpret(compileOrThrow(ir, { emit: "legal-ir" }))]) {
      assert.deepEqual([result.diagnostics, result.ending, result.output], [[], "exited", expected], target);
    }
  }
});

test("tangled control flow runs as under lli", () => {
  for (let seed = 1; seed <= 3; seed++) {
    const ir = generateTangled(seed, { count: 4, invokes: false });
    assert.equal(interpret(ir).output, runTool("lli-22", ["-jit-kind=mcjit", "-O0"], { input: ir }));
  }
});

test("arguments and results of any type are text", () => {
  const cases = [
    ["i1", "true"],
    ["i200", `-${2n ** 150n}`],
    ["half", "0.1"],
    ["fp128", "-2.5"],
    ["double", "-inf"],
    ["{ <2 x i7>, [1 x float], ptr }", "1,-2,100,null"],
  ];
  for (const [type, text] of cases) {
    assert.equal(interpret(`define ${type} @f(${type} %a) { ret ${type} %a }`, { arguments: [text] }).value, text);
  }
  for (const args of [[], ["256"], ["one"], [1, 2]]) {
    assert.equal(interpret("define i8 @f(i8 %a) { ret i8 %a }", { arguments: args }).badOptions, true);
  }
});

test("a run that cannot go on says why, with the line", () => {
  const cases = [
    [
      "%p = alloca [4 x i8]  %q = getelementptr i8, ptr %p, i64 4",
      "store i8 0, ptr %q",
      "undefined",
      /offset 4 is out of bounds of an object of 4/,
    ],
    ["%p = call ptr @malloc(i64 4)  call void @free(ptr %p)", "load i8, ptr %p", "undefined", /freed/],
    ["", "load i8, ptr null", "undefined", /null pointer/],
    ["", "udiv <2 x i8> splat (i8 1), <i8 1, i8 0>", "undefined", /division by zero/],
    ["", "sdiv i8 -128, -1", "undefined", /overflows/],
    [
      "%x = add nsw i8 127, 1  %c = trunc i8 %x to i1",
      "br i1 %c, label %on, label %on  on:",
      "undefined",
      /branch on poison/,
    ],
    ["", "call void @llvm.trap()", "trapped", /traps/],
    ["br label %loop  loop:", "br label %loop  never:", "limit", /step limit of 100000/],
    ["", "call void @f()", "limit", /memory limit of 65536/],
    ["", "call void @elsewhere()", "unsupported", /has no @elsewhere/],
  ];
  for (const [before, line, ending, message] of cases) {
    const result = interpret(`define void @f() { ${before}\n${line}\nret void }`, {
      stepLimit: 100000,
      memoryLimit: 65536,
    });
    assert.equal(result.ending, ending, line);
    assert.match(result.diagnostics.at(-1).message, message);
    assert.equal(result.diagnostics.at(-1).line, 2);
  }
});

const swaps = `define i32 @f(i32 %n) {
  entry: br label %loop
  loop:
    %a = phi i32 [ 1, %entry ], [ %b, %loop ]
    %b = phi i32 [ 2, %entry ], [ %a, %loop ]
    %i = phi i32 [ %n, %entry ], [ %next, %loop ]
    %next = add i32 %i, 1
    %done = icmp eq i32 %next, 0
    br i1 %done, label %exit, label %loop
  exit: ret i32 %a
  }`;

test("phis swap, and blocks are counted", () => {
  const { value, blocks } = interpret(swaps, { arguments: [-5] });
  assert.deepEqual(
    [value, ...blocks.map(({ name, count }) => `${name} ${count}`)],
    ["1", "entry 1", "loop 5", "exit 1"],
  );
});

test("the command prints a function's result, and passes on main's status", () => {
  const run = (input, ...args) => tryTool(command[0], [...command.slice(1), "run", "-", ...args], { input });
  assert.equal(run(swaps, "--check-each", "--", "-4").stdout, "2\n");
  assert.equal(
    run("define i32 @main(i32 %argc, ptr %argv) { %r = mul i32 %argc, 7 ret i32 %r }", "--", "a", "b").status,
    21,
  );
});
