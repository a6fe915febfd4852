import assert from "node:assert/strict";
import { test } from "node:test";
import { immintrinProgram } from "../generate/immintrin.mjs";
import { hostHasAvx2 } from "../legalize/processors.mjs";
import {
  assertRefused,
  buildWithClang,
  compileAndRun,
  compileOrThrow,
  interpret,
  irFromC,
  runExecutable,
  scratchFile,
} from "../support/index.mjs";

const differences = (found, expected) => {
  const lines = found.split("\n");
  return expected.split("\n").filter((line, index) => line !== lines[index]);
};

for (const [cpu, sets] of [
  ["westmere", ["sse"]],
  ["haswell", ["sse", "avx"]],
]) {
  test(`<immintrin.h> on ${cpu} does what clang's build does, compiled and interpreted`, { skip: !hostHasAvx2 }, () => {
    const source = immintrinProgram(sets, 12);
    const flags = [`-march=${cpu}`, "-fno-strict-aliasing"];
    const expected = runExecutable(
      buildWithClang(scratchFile("all.c", source), "x86-64", { flags: ["-O0", ...flags] }),
      "x86-64",
    );
    assert.ok(expected.split("\n").length > 300);
    const ir = irFromC(source, "x86-64", { flags });
    for (const options of [
      { optLevel: 0, syntax: "att" },
      { optLevel: 2 },
      { optLevel: 2, syntax: "att", registers: 6 },
    ]) {
      assert.deepEqual(differences(compileAndRun(ir, options), expected), [], JSON.stringify(options));
    }
    const { output, diagnostics } = interpret(compileOrThrow(ir, { emit: "ir" }), {
      optLevel: 0,
      stepLimit: 50_000_000,
    });
    assert.deepEqual(differences(output, expected), [], JSON.stringify(diagnostics));
  });
}

test("the estimates of reciprocals are within their 12 bits, and the control word sets the rounding", () => {
  const source = `#include <immintrin.h>
    int printf(const char*, ...);
    __attribute__((noinline)) int rounded(volatile float* x) { return _mm_cvtss_si32(_mm_set_ss(*x)); }
    int main(int count, char** words) {
      const __m128 x = _mm_set1_ps(count * 16);
      printf("%.0f %.0f %.0f %.0f", _mm_rcp_ps(x)[3] * 160, _mm_rcp_ss(x)[0] * 160, _mm_rsqrt_ps(x)[2] * 40, _mm_rsqrt_ss(x)[1]);
      volatile float value = 2.25;
      _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
      printf(" %d", rounded(&value));
    }`;
  const ir = irFromC(source, "x86-64");
  assert.equal(compileAndRun(ir), "10 10 10 16 3");
  const { output, ending } = interpret(ir);
  assert.deepEqual([output, ending], ["10 10 10 16", "unsupported"]);
});

test("a chain of carries stays in the flag", () => {
  const source = `#include <immintrin.h>
    void add(unsigned long long* restrict sum, unsigned long long* restrict a, unsigned long long* restrict b) {
      unsigned char carry = 0;
      for (int word = 0; word < 4; ++word) carry = _addcarry_u64(carry, a[word], b[word], sum + word);
    }`;
  assert.deepEqual(
    compileOrThrow(irFromC(source, "x86-64"))
      .match(/\t(ad[dc]|set\w+)\t/g)
      .join("")
      .split(/\t+/)
      .slice(1, -1),
    ["add", "adc", "adc", "adc"],
  );
});

test("an intrinsic is refused by name where the processor lacks it, or we do, or its types are not its own", () => {
  const call = (type, name, ...parameters) => `declare ${type} @llvm.x86.${name}(${parameters})
    define void @f(ptr %p) {
      %r = call ${type} @llvm.x86.${name}(${parameters.map((parameter) => `${parameter} zeroinitializer`)})
      store ${type} %r, ptr %p
      ret void
    }`;
  const bytes = "<16 x i8>";
  assertRefused(call(bytes, "ssse3.pshuf.b.128", bytes, bytes), /pshuf\.b\.128 needs the feature "\+ssse3"/);
  assertRefused(call("i32", "bmi.pext.32", "i32", "i32"), /pext\.32 needs the feature "\+bmi2"/, { cpu: "x86-64-v2" });
  assertRefused(
    call("<64 x i8>", "avx512.pavg.b.512", "<64 x i8>", "<64 x i8>"),
    /avx512\.pavg\.b\.512 is not compiled/,
    { cpu: "x86-64-v4" },
  );
  assertRefused(call(bytes, "sse2.pavg.b", bytes, "i32"), /pavg\.b is not compiled for these types/);
});
