// The processors of AArch64 and ARMv7, their atomics, and their vectors and intrinsics.
import assert from "node:assert/strict";
import { test } from "node:test";
import { checkPatterns } from "../generate/arm-patterns.mjs";
import { checkNeon, neonCalls } from "../generate/neon.mjs";
import { check } from "../legalize/harness.mjs";
import { floatSuite, formatsOf, vectorSuite } from "../legalize/suites.mjs";
import {
  assertRefused,
  buildWithClang,
  compile,
  compileOrThrow,
  irFromC,
  link,
  runExecutable,
  scratchFile,
} from "../support/index.mjs";

const mnemonicsOf = (ir, options) =>
  [...compileOrThrow(ir, { optLevel: 2, ...options }).matchAll(/^\t(dmb\t\w+|[a-z][\w.]*)/gm)].map(([, name]) =>
    name.replace("\t", " "),
  );

const program = `#include <stdint.h>
int printf(const char*, ...);
#define CASE __attribute__((noinline))
#define UPDATE(name, order) sum = sum * 31 + __atomic_##name(&cell, (sum >> 3) + 77, order);
#define ORDER(order) UPDATE(fetch_add, order) UPDATE(fetch_sub, order) UPDATE(fetch_or, order) UPDATE(fetch_and, order) \\
  UPDATE(exchange_n, order) UPDATE(fetch_xor, order) UPDATE(fetch_nand, order) UPDATE(fetch_max, order) UPDATE(fetch_min, order) \\
  for (int i = 0; i < 2; i++) sum += __atomic_compare_exchange_n(&cell, &guess, -sum, 0, order, 0) + guess;
#define ATOMICS(T) CASE uint64_t on_##T(uint64_t sum) { static T cell; T guess = 3; ORDER(0) ORDER(2) ORDER(3) ORDER(5) \\
  __atomic_store_n(&cell, sum, 3); return sum + __atomic_load_n(&cell, 2); }
ATOMICS(int8_t) ATOMICS(uint16_t) ATOMICS(int32_t) ATOMICS(uint32_t) ATOMICS(int64_t)
CASE int divide(int a, int b) { return a / b * 1000 + (unsigned)a % b; }
CASE double fused(double a, float b) { return __builtin_fma(a, a, -1) + __builtin_fmaf(-b, b, 2); }
CASE float halves(float a) { volatile __fp16 x = a, y = 3; x = x / y; return x; }
int main(int count, char** words) {
  printf("%llx %d %a %a\\n", (unsigned long long)on_int8_t(on_uint16_t(on_int32_t(on_uint32_t(on_int64_t(count))))),
         divide(-12345 * count, 77), fused(1.1 * count, 1.4142f * count), halves(count * 10.1f));
}`;

for (const [target, processors] of Object.entries({
  aarch64: { "cortex-a53": ["ldaxr", "fcvt"], "cortex-a76": ["ldaddal", "casa", "ldsmaxb", "ldapr"] },
  armv7: { "cortex-a8": ["ldrexd"], "cortex-a15": ["sdiv", "vfma.f64", "vfms.f32"] },
})) {
  test(`each processor of ${target} runs its code, and a later one's has its instructions`, () => {
    const expected = runExecutable(buildWithClang(scratchFile("program.c", program), target), target);
    const ir = irFromC(program, target, { flags: ["-fno-math-errno"] });
    for (const [cpu, wanted] of Object.entries(processors)) {
      const executable = link(compileOrThrow(ir, { target, cpu }), target);
      assert.equal(runExecutable(executable, target, [], { env: { ...process.env, QEMU_CPU: cpu } }), expected, cpu);
      const mnemonics = mnemonicsOf(ir, { target, cpu });
      assert.deepEqual(
        wanted.filter((name) => !mnemonics.includes(name)),
        [],
        cpu,
      );
    }
  });
}

test("features imply and remove each other, and unknown names are errors", () => {
  const body = "(ptr %p, i32 %a) #0 {\n  %q = sdiv i32 9, %a\n  atomicrmw add ptr %p, i32 %q monotonic\n  ret void\n}";
  for (const [target, attributes, mnemonic, isThere] of [
    ["aarch64", '"target-features"="+v8.1a"', "ldadd", true],
    ["aarch64", '"target-cpu"="neoverse-n1" "target-features"="-lse"', "ldadd", false],
    ["aarch64", '"target-cpu"="cortex-a72"', "ldadd", false],
    ["aarch64", '"target-cpu"="cortex-a9000"', "ldadd", true],
    ["armv7-soft", '"target-cpu"="cortex-a7"', "sdiv", true],
    ["armv7", '"target-cpu"="cortex-a9" "target-features"="+hwdiv"', "sdiv", false],
  ]) {
    const mnemonics = mnemonicsOf(`define void @f${body}\nattributes #0 = { ${attributes} }`, { target });
    assert.equal(mnemonics.includes(mnemonic), isThere, attributes);
  }
  assert.match(compile("", { target: "aarch64", cpu: "cortex-a67" }).diagnostics[0].message, /cortex-a67/);
  assert.match(compile("", { target: "armv7", features: "+lse" }).diagnostics[0].message, /feature for armv7/);
});

test("an atomic has the ordering that it asks for, and no stronger", () => {
  for (const [statement, wide, narrow] of [
    ["atomicrmw xchg ptr %p, i32 1 monotonic", "ldxr stxr", "ldrex strex"],
    ["atomicrmw xchg ptr %p, i32 1 acquire", "ldaxr stxr", "ldrex strex dmb ish"],
    ["atomicrmw xchg ptr %p, i32 1 release", "ldxr stlxr", "dmb ish ldrex strex"],
    ['atomicrmw xchg ptr %p, i32 1 syncscope("singlethread") seq_cst', "ldxr stxr", "ldrex strex"],
    ["cmpxchg ptr %p, i32 1, i32 2 release acquire", "ldaxr stlxr", "dmb ish ldrex strex dmb ish"],
    ["store atomic i32 1, ptr %p release, align 4", "stlr", "dmb ish str"],
    ["store atomic i32 1, ptr %p seq_cst, align 4", "stlr", "dmb ish str dmb ish"],
    ["load atomic volatile i64, ptr %p monotonic, align 8", "ldr", "ldrexd"],
    ["load atomic i32, ptr %p seq_cst, align 4", "ldar", "ldr dmb ish"],
    ["fence acquire", "dmb ishld", "dmb ish"],
    ['fence syncscope("singlethread") seq_cst', "", ""],
  ]) {
    const ir = `define void @f(ptr %p) {\n  ${statement}\n  ret void\n}`;
    const accessesOn = (target) =>
      mnemonicsOf(ir, { target, passes: "" })
        .filter((name) => /^(ld|st|dmb)/.test(name))
        .join(" ");
    assert.deepEqual([accessesOn("aarch64"), accessesOn("armv7")], [wide, narrow], statement);
  }
});

test("a later processor's float instructions are exact", () => {
  const suiteOf = (target, name) =>
    floatSuite(
      formatsOf(target).find((format) => format.name === name),
      target,
    );
  const halves = [
    ...suiteOf("aarch64", "half"),
    ...vectorSuite("half", 8, "aarch64"),
    ...vectorSuite("half", 4, "aarch64"),
  ];
  assert.deepEqual(check(halves, "aarch64", { cpu: "cortex-a76" }).failures, []);
  assert.deepEqual(
    check([...suiteOf("armv7", "double"), ...vectorSuite("float", 4, "armv7")], "armv7", { cpu: "cortex-a15" })
      .failures,
    [],
  );
});

test("what selection folds gives what the interpreter gives", () => {
  assert.deepEqual(checkPatterns(1, 300), []);
});

for (const target of ["aarch64", "armv7"]) {
  test(`<arm_neon.h> gives what clang's build gives on ${target}, compiled and interpreted`, () => {
    const calls = neonCalls(target).filter((_, index) => index % 11 === 0);
    assert.ok(calls.length > 150);
    assert.deepEqual(checkNeon(calls, target, { trials: 4, optLevels: [0, 2] }), []);
  });
}

test("an intrinsic that the processor lacks, or that has the wrong types, is refused by name", () => {
  const calling = (result, name, operands) => {
    const types = operands.map((operand) => operand.replace(/ \S+$/, ""));
    return `declare ${result} @llvm.${name}(${types})\ndefine ${result} @f() {\n  %r = call ${result} @llvm.${name}(${operands})\n  ret ${result} %r\n}`;
  };
  const bytes = "<16 x i8> zeroinitializer";
  assertRefused(calling("{i32, i32}", "aarch64.crc32b", ["i32 1", "i32 2"]), /crc32b.* for these types/, {
    target: "aarch64",
    features: "+crc",
  });
  const dot = calling("<4 x i32>", "aarch64.neon.udot.v4i32.v16i8", ["<4 x i32> zeroinitializer", bytes, bytes]);
  assertRefused(dot, /neon\.udot.* needs the feature "\+dotprod"/, { target: "aarch64" });
  assertRefused(dot, /neon\.udot.* is not compiled/, { target: "armv7" });
  assertRefused(calling("<16 x i8>", "arm.neon.vqabs.v16i8", [bytes]), /needs the feature "\+neon"/, {
    target: "armv7",
    features: "-neon",
  });
  assertRefused(calling("<16 x i8>", "aarch64.neon.uabd.v16i8", [bytes]), /uabd.* for these types/, {
    target: "aarch64",
  });
  assertRefused(calling("<16 x i8>", "aarch64.neon.vsri.v16i8", [bytes, bytes, "i32 9"]), /vsri.* or constants/, {
    target: "aarch64",
  });
});
