// IR that C front ends seldom emit, with results that follow from arithmetic.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, compileAndRun, cpuTargets } from "../support/index.mjs";

const withMain = (definitions, body) => `
@format = private constant [6 x i8] c"%lld\\0A\\00"
declare i32 @printf(ptr, ...)
${definitions}
define i32 @main(i32 %one) {
${body}
  call i32 (ptr, ...) @printf(ptr @format, i64 %result)
  ret i32 0
}`;

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const cases = {
  "directives in module-level assembly pass through": {
    expected: 42,
    ir: withMain(
      `module asm ".globl answer\\0A\\09.section .llvmbc,\\22e\\22"
      module asm ".ascii \\22BC;/*\\5C\\22\\5C300\\22"
      @answer = internal global i64 42`,
      "%result = load volatile i64, ptr @answer",
    ),
  },
  "prefix data lies just before its function": {
    expected: 1234 + 5,
    ir: withMain(
      "define i64 @marked() prefix [3 x i16] [i16 1, i16 2, i16 1234] { ret i64 5 }",
      `%place = getelementptr i16, ptr @marked, i32 -1
      %mark = load volatile i16, ptr %place
      %wide = zext i16 %mark to i64
      %called = call i64 @marked()
      %result = add i64 %wide, %called`,
    ),
  },
  "the old conversions of half's bits round as half does": {
    expected: 2048,
    ir: withMain(
      "declare i16 @llvm.convert.to.fp16.f32(float)\ndeclare double @llvm.convert.from.fp16.f64(i16)",
      `%tie = add i32 %one, 2048
      %float = sitofp i32 %tie to float
      %bits = call i16 @llvm.convert.to.fp16.f32(float %float)
      %rounded = call double @llvm.convert.from.fp16.f64(i16 %bits)
      %result = fptosi double %rounded to i64`,
    ),
  },
  "va_arg walks past the registers to the stack": {
    expected: 12 * 13 * 1.5,
    ir: withMain(
      `define i64 @sum(i32 %count, ...) {
        %list = alloca [32 x i8], align 8
        call void @llvm.va_start.p0(ptr %list)
        %sum0 = add i64 0, 0
        ${repeat(
          12,
          (n) => `%a${n} = va_arg ptr %list, i32
          %b${n} = va_arg ptr %list, double
          %c${n} = va_arg ptr %list, i64
          %d${n} = sext i32 %a${n} to i64
          %e${n} = fptosi double %b${n} to i64
          %f${n} = add i64 %d${n}, %e${n}
          %g${n} = add i64 %f${n}, %c${n}
          %sum${n + 1} = add i64 %sum${n}, %g${n}`,
        ).join("\n")}
        ret i64 %sum12
      }
      declare void @llvm.va_start.p0(ptr)`,
      `%result = call i64 (i32, ...) @sum(i32 12, ${repeat(12, (n) => `i32 ${n + 1}, double ${n + 1}.0, i64 ${n + 1}`)})`,
    ),
  },
  "a result too large for registers comes back through memory": {
    expected: 1 + 2 + 2 ** 40 + 9,
    ir: withMain(
      `define { i8, [9 x i64], double } @make(i8 %first) noinline {
        %whole = insertvalue { i8, [9 x i64], double } { i8 0, [9 x i64] [i64 2, ${repeat(7, () => "i64 0")}, i64 ${2 ** 40}], double 9.0 }, i8 %first, 0
        ret { i8, [9 x i64], double } %whole
      }`,
      `%byte = trunc i32 %one to i8
      %whole = call { i8, [9 x i64], double } @make(i8 %byte)
      %a = extractvalue { i8, [9 x i64], double } %whole, 0
      %b = extractvalue { i8, [9 x i64], double } %whole, 1, 0
      %c = extractvalue { i8, [9 x i64], double } %whole, 1, 8
      %d = extractvalue { i8, [9 x i64], double } %whole, 2
      %wide = zext i8 %a to i64
      %rounded = fptosi double %d to i64
      %ab = add i64 %wide, %b
      %cd = add i64 %c, %rounded
      %result = add i64 %ab, %cd`,
    ),
  },
  "a test of a bit reaches over 40 KB of code": {
    expected: 7,
    ir: withMain(
      "@cell = global i64 7",
      `%slot = alloca i32
      %odd = trunc i32 %one to i1
      br i1 %odd, label %far, label %long
      long:
      ${repeat(11000, () => "store volatile i32 %one, ptr %slot").join("\n")}
      store i64 8, ptr @cell
      br label %far
      far:
      %result = load i64, ptr @cell`,
    ),
  },
  "names that the assembler has other uses for stay symbols": {
    expected: 6,
    ir: withMain(
      `@rax = common global i64 0
      @"two \\22words\\22\\5C" = global i64 2
      @"line\\0Abreak" = internal global i64 4
      define i64 @and(ptr %from) noinline {
        %value = load volatile i64, ptr %from
        ret i64 %value
      }`,
      `%a = call i64 @and(ptr @rax)
      %b = call i64 @and(ptr @"two \\22words\\22\\5C")
      %c = call i64 @and(ptr @"line\\0Abreak")
      %ab = add i64 %a, %b
      %result = add i64 %ab, %c`,
    ),
  },
  "a shift by nothing still clears the upper half": {
    expected: 1,
    ir: withMain(
      "@cell = global i64 4294967297",
      `%wide = load i64, ptr @cell
      %low = trunc i64 %wide to i32
      %same = lshr i32 %low, 0
      %result = zext i32 %same to i64`,
    ),
  },
};

for (const [name, { ir, expected }] of Object.entries(cases)) {
  test(name, () => {
    for (const target of cpuTargets()) {
      for (const options of [{ optLevel: 0 }, { passes: "dce" }]) {
        assert.equal(compileAndRun(ir, { target, ...options }), `${expected}\n`, target);
      }
    }
  });
}

test("a refused function is named with its line, and the others still compile", () => {
  const ir =
    "define <vscale x 4 x i32> @scalable() {\n  ret <vscale x 4 x i32> poison\n}\ndefine void @plain() {\n  ret void\n}";
  const { status, diagnostics, output } = compile(ir);
  assert.equal(status, "unsupported");
  assert.match(diagnostics.find(({ line }) => line === 2).message, /scalable vectors/);
  assert.match(output, /^plain:/m);
});

test("other module-level assembly is refused with its line, and the functions still compile", () => {
  const withAssembly = (text) => compile(`define void @plain() {\n  ret void\n}\nmodule asm "${text}"`);
  assert.match(withAssembly(".weak other").output, /^\t\.weak other$/m);
  for (const text of ["nop", ".byte 1; nop", ".incbin \\22file\\22", ".ascii \\22open", ".byte 1 /*"]) {
    const { status, diagnostics, output } = withAssembly(text);
    assert.deepEqual([status, diagnostics[0].line], ["unsupported", 4], text);
    assert.match(output, /^plain:/m);
  }
});

test("a branch whose two edges lead to one phi of constants gives it the constant on both", () => {
  const choose = `define i64 @choose(i1 %first, i1 %second) {
    entry:
      br i1 %first, label %both, label %join
    both:
      br i1 %second, label %join, label %join
    join:
      %chosen = phi i64 [ 4, %both ], [ 4, %both ], [ 7, %entry ]
      ret i64 %chosen
    }`;
  const body = `%a = call i64 @choose(i1 true, i1 true)
    %b = call i64 @choose(i1 true, i1 false)
    %c = call i64 @choose(i1 false, i1 true)
    %product = mul i64 %a, %b
    %result = mul i64 %product, %c`;
  for (const target of cpuTargets()) {
    assert.equal(compileAndRun(withMain(choose, body), { target, passes: "dce", disable: "prepare" }), "112\n", target);
  }
});

test("a `zeroext` argument on the stack may be extended already", () => {
  const words = Array.from({ length: 8 }, (_, index) => `i64 %word${index}`).join(", ");
  const last = `@byte = global i8 200
    define i64 @last(${words}, i8 zeroext %byte) {
      %wide = zext i8 %byte to i64
      ret i64 %wide
    }`;
  const body = `%loaded = load i8, ptr @byte
    %result = call i64 @last(${"i64 0, ".repeat(8)}i8 zeroext %loaded)`;
  for (const target of cpuTargets()) {
    assert.equal(compileAndRun(withMain(last, body), { target, passes: "dce" }), "200\n", target);
  }
});
