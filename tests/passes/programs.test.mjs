// Programs that reach what the tangled ones do not. Each must print under lli after the optimizer what it did before.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compileOrThrow, irFromCpp, runTool } from "../support/index.mjs";

const run = (input) => runTool("lli-22", ["-O0"], { input });

test("inlining keeps destructors, catches and rethrows in order", () => {
  const ir = irFromCpp(
    `extern "C" int printf(const char*, ...);
    struct Noisy { int id; ~Noisy() { printf("~%d ", id); } };
    struct Wide { long parts[5]; };
    [[gnu::noinline]] void fail(int n) { if (n == 1) throw 1; if (n == 2) throw 2.5; if (n == 3) throw 'c'; }
    static long change(Wide copy, int n) { copy.parts[n] += 7; fail(n - 2); return copy.parts[n]; }
    static int inner(int n) { Noisy a{1}; try { Noisy b{2}; fail(n); } catch (int) { fail(n + 1); } return n; }
    int main() {
      Wide wide{{1, 2, 3, 4, 5}};
      for (int n = 0; n < 5; ++n) {
        long step = 0;
        try { Noisy c{3}; step = inner(n); step += change(wide, n); step *= 3; }
        catch (double) { printf("double "); } catch (...) { printf("other "); }
        printf("%ld %ld\\n", step, wide.parts[n]);
      }
    }`,
    "x86-64",
    { flags: ["-g"] },
  );
  const optimized = compileOrThrow(ir, { emit: "ir" });
  assert.doesNotMatch(optimized, /define .*(inner|change)/);
  assert.equal(run(optimized), run(ir));
});

const binary = (names) => names.split(" ").map((name) => (type, x, y) => `${name} ${type} ${x}, ${y}`);
const called = (names, count) =>
  names.split(" ").map((name) => (type, x, y) => {
    const operands = [x, y, y].slice(0, count).map((operand) => `${type} ${operand}`);
    return `call ${type} @llvm.${name}(${operands.join(", ")})`;
  });

const families = [
  {
    types: { i8: "i8", i37: "i37", i64: "i64" },
    values: ["0", "1", "-1", "5", "127", "-128"],
    operations: [
      ...binary("add sub mul and or xor"),
      ...called("smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat", 2),
      ...called("fshl fshr", 3),
      ...called("ctpop bitreverse", 1),
    ],
  },
  {
    types: { float: "i32", double: "i64" },
    values: ["0.5", "-2.5", "3.0", "16777216.0", "-0.375"],
    operations: [
      ...binary("fadd fsub fmul fdiv frem"),
      ...called("minnum maximum copysign", 2),
      ...called("fma", 3),
      ...called("floor ceil trunc round rint fabs", 1),
    ],
  },
];

for (const { types, values, operations } of families) {
  for (const [type, bits] of Object.entries(types)) {
    test(`constants of ${type} fold to what LLVM computes`, () => {
      const cases = operations.flatMap((make) => values.flatMap((x) => values.map((y) => make(type, x, y))));
      const lines = cases.map(
        (text, index) => `%r${index} = ${text}
          %b${index} = bitcast ${type} %r${index} to ${bits}
          %w${index} = ${bits === "i64" ? "bitcast" : "zext"} ${bits} %b${index} to i64
          call i32 (ptr, ...) @printf(ptr @format, i64 %w${index})`,
      );
      const ir = `@format = constant [6 x i8] c"%llx\\0A\\00"
        declare i32 @printf(ptr, ...)
        define i32 @main() {\n${lines.join("\n")}\nret i32 0\n}`;
      const folded = compileOrThrow(ir, { passes: "instcombine", emit: "ir" });
      assert.doesNotMatch(folded, /%r\d+ =/);
      assert.equal(run(folded), run(ir));
    });
  }
}
