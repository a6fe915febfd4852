// Estimates of loops whose limit can be worked out on paper.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../support/index.mjs";

function estimate(source, target) {
  const { loops } = compile(source, { language: "c", target, optLevel: 1, cycles: true });
  assert.equal(loops.length, 1);
  return loops[0];
}

const mnemonics = (loop, chain) =>
  loop.instructions.filter((each) => each[chain]).map(({ text }) => text.split(/\s/)[0]);

for (const [target, addition, load, sum, pointer] of [
  ["x86-64", 4, 5, "addsd", "mov"],
  ["aarch64", 2, 4, "fadd", "ldr"],
  ["armv7", 5, 4, "vadd.f64", "ldr"],
]) {
  test(`a sum of doubles waits for each addition on ${target}`, () => {
    const loop = estimate(
      "double f(double *p, int n) { double s = 0; for (int i = 0; i < n; i++) s += p[i]; return s; }",
      target,
    );
    assert.deepEqual([loop.cycles, loop.carriedCycles, mnemonics(loop, "isCarried")], [addition, addition, [sum]]);
    assert.ok(loop.longestChain > addition + load);
  });

  test(`a walk along a list waits for each load on ${target}`, () => {
    const loop = estimate("void **f(void **p) { do p = *p; while (p != (void **)8); return p; }", target);
    assert.deepEqual([loop.cycles, mnemonics(loop, "isCarried")], [load, [pointer]]);
  });

  test(`divisions that do not wait for each other keep the divider busy on ${target}`, () => {
    const loop = estimate("void f(double *p, double *end, double d) { do *p /= d; while (++p != end); }", target);
    assert.deepEqual([loop.busiestUnit, loop.cycles, loop.carriedCycles], ["divide", loop.unitCycles, 1]);
  });
}

test("a chain through a slot of the frame counts, and what is left out is said", () => {
  const options = { language: "c", optLevel: 0, cycles: true };
  const source = "void g(void); int f(int n) { int s = 1; while (n--) { if (n & 1) g(); s *= s; } return s; }";
  const [loop] = compile(source, options).loops;
  assert.ok(loop.carriedCycles >= 5 + 3);
  assert.ok(loop.hasOtherWays || loop.hasUntimedWork);
  assert.equal(compile(source, { ...options, target: "ptx" }).loops, undefined);
});
