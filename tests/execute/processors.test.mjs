// What x86-64's later processors change: which instructions are chosen, and how 256-bit vectors are passed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { tryOnProcessor } from "../legalize/processors.mjs";
import { compile, compileOrThrow, irFromC, link, objectFromC } from "../support/index.mjs";

const functionIn = (assembly, name) => assembly.match(new RegExp(`^${name}:[^]*?cfi_endproc`, "m"))[0];

test("a processor's name and its features, with what they imply or take away, choose the instructions", () => {
  const source = (attributes) => `define i32 @f(i32 %a, float %x, ptr %p) ${attributes} {
    %y = call float @llvm.floor(float %x)
    %z = call float @llvm.fmuladd(float %y, float %x, float %x)
    store float %z, ptr %p
    %r = call i32 @llvm.ctpop(i32 %a)
    ret i32 %r
  }`;
  const cases = [
    ["", ""],
    ['"target-cpu"="nehalem"', "popcnt roundss"],
    ['"target-cpu"="haswell"', "popcnt vfmadd vroundss"],
    ['"target-cpu"="sapphirerapids"', "popcnt vfmadd vroundss"],
    ['"target-cpu"="haswell" "target-features"="-avx"', "popcnt roundss"],
    ['"target-cpu"="haswell" "target-features"="-sse3,-popcnt"', ""],
    ['"target-features"="+fma"', "vfmadd vroundss"],
    ['"target-features"="+avx512bw,-fma"', "vroundss"],
    ['"target-cpu"="yet-to-come" "target-features"="+sse4.1"', "roundss"],
  ];
  for (const [attributes, expected] of cases) {
    const found = compileOrThrow(source(attributes)).match(/popcnt|v?roundss|vfmadd/g) ?? [];
    assert.equal(found.sort().join(" "), expected, attributes);
  }
  for (const [options, message] of [
    [{ cpu: "haswel" }, /haswell/],
    [{ features: "+avx3" }, /avx3/],
  ]) {
    assert.match(compile(source(""), options).diagnostics[0].message, message);
  }
});

test("a function is inlined only where its features are at hand, and its calls keep their registers", () => {
  const isInlined = (caller, callee, body = "") =>
    !/call i32 @callee/.test(
      compileOrThrow(
        `declare void @take(<8 x float>)
        define i32 @callee(i32 %a) ${callee} {\n${body}\n%r = mul i32 %a, %a\nret i32 %r\n}
        define i32 @caller(i32 %a) ${caller} {\n%r = call i32 @callee(i32 %a)\nret i32 %r\n}`,
        { emit: "ir", passes: "inline", target: "x86-64" },
      ),
    );
  const features = (list) => `"target-features"="${list}"`;
  assert.ok(isInlined(features("+avx2"), features("+sse4.2")));
  assert.ok(isInlined('"target-cpu"="haswell"', features("+bmi2,+fma")));
  assert.ok(!isInlined("", '"target-cpu"="haswell"'));
  assert.ok(!isInlined(features("+avx2,-sse4.1"), features("+avx2")));
  assert.ok(!isInlined(features("+avx2"), features("+aes")));
  assert.ok(!isInlined(features("+avx2"), "", "call void @take(<8 x float> zeroinitializer)"));
});

const wideVectors = `typedef float Eight __attribute__((vector_size(32)));
  typedef float Two __attribute__((vector_size(8)));
  typedef struct { Eight only; } Wrapped;
  #define MANY Eight a, int k, Eight b, Two t, Eight c, Eight d, Eight e, Eight f, Eight g, double x, Eight h, Wrapped w
  Eight OTHER(mix)(MANY);
  Eight OTHER(gather)(int count, ...);
  Eight OWN(mix)(MANY) { return a + b * 2 + c * 3 + d * 4 + e * 5 + f * 6 + g * 7 + h * 8 + w.only * 9 + t[1] + (float)(k + x); }
  Eight OWN(gather)(int count, ...) {
    __builtin_va_list list;
    __builtin_va_start(list, count);
    Eight sum = {0};
    while (count-- > 0) {
      sum = sum * 2 + (float)__builtin_va_arg(list, double);
      sum += __builtin_va_arg(list, Eight);
    }
    return sum;
  }
  void OWN(run)(float seed) {
    Eight v = (Eight){1, 2, 3, 4, 5, 6, 7, 8} + seed;
    Eight r = OTHER(mix)(v, 3, v + 1, (Two){seed, 9}, v * 2, v - 3, v * v, -v, v + 5, 0.5, v * 3, (Wrapped){v - 1});
    r = r + v * OTHER(gather)(2, 1.5, v, 2.5, r);
    for (int lane = 0; lane < 8; ++lane) __builtin_printf("%g ", r[lane] + v[lane]);
  }`;

for (const peer of ["gcc", "clang"]) {
  test(`256-bit arguments, results, variadic arguments and spills agree with ${peer}'s`, () => {
    const flags = (own, other) => ["-mavx2", `-DOWN(name)=${own}##name`, `-DOTHER(name)=${other}##name`];
    const main = "void a_run(float), b_run(float); int main(void) { a_run(1); b_run(2); }";
    const others = [
      objectFromC(wideVectors, "x86-64", { peer, flags: ["-O2", ...flags("b_", "a_")] }),
      objectFromC(main, "x86-64"),
    ];
    const run = (assembly, ...inputs) =>
      tryOnProcessor(link(assembly, "x86-64", [...others, ...inputs]), "x86-64-v3").stdout;
    const expected = run("", objectFromC(wideVectors, "x86-64", { peer, flags: flags("a_", "b_") }));
    assert.equal(expected.split(" ").length, 17);
    for (const optLevel of [0, 2]) {
      assert.equal(
        run(compileOrThrow(irFromC(wideVectors, "x86-64", { flags: flags("a_", "b_") }), { optLevel })),
        expected,
      );
    }
  });
}

test("vzeroupper comes before the calls and returns that follow 256-bit code, unless they pass such a vector", () => {
  const assembly = compileOrThrow(
    `declare void @plain()
    declare void @wide(<8 x float>)
    define void @narrow(ptr %p) {\nstore <4 x float> splat (float 1.0), ptr %p\ncall void @plain()\nret void\n}
    define <8 x float> @gives(<8 x float> %v) {\n%r = fadd <8 x float> %v, %v\nret <8 x float> %r\n}
    define void @calls(<8 x float> %v) {\ncall void @wide(<8 x float> %v)\ncall void @plain()\ncall void @plain()\nret void\n}
    define void @branches(ptr %p, i1 %c) {
      br i1 %c, label %yes, label %end
    yes:
      store <8 x float> splat (float 1.0), ptr %p
      br label %end
    end:
      ret void
    }`,
    { cpu: "x86-64-v3", passes: "" },
  );
  const outline = (name) =>
    functionIn(assembly, name)
      .match(/vzeroupper|call\t\w+|\bret\b/g)
      .join(" ");
  assert.equal(outline("narrow"), "call\tplain ret");
  assert.equal(outline("gives"), "ret");
  assert.equal(outline("calls"), "call\twide vzeroupper call\tplain call\tplain ret");
  assert.match(outline("branches"), /vzeroupper ret/);
});
