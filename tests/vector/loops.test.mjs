// Generated loops give the scalar result for every trip count, at guard pages, and however their arrays overlap.
import assert from "node:assert/strict";
import { test } from "node:test";
import { catalog, cpuTargets } from "../support/index.mjs";
import { interpretLoops, runLoops } from "./generated-loops.mjs";

for (const [index, target] of cpuTargets().entries()) {
  test(`vectorized loops agree with clang's scalar ones on ${target}`, () => {
    const { cpus } = catalog().targets.find(({ name }) => name === target);
    const optionSets = [...cpus.map(({ name }) => ({ cpu: name })), { enable: "loop-vectorize<width=4;interleave=2>" }];
    const { failures, messages } = runLoops({ seed: 1 + index, count: 30, target, optionSets });
    assert.deepEqual(failures, []);
    for (const kind of [/^vectorized .* check/, /^vectorized .* each lane has its own/, /^not vectorized/]) {
      assert.ok(
        messages.some((message) => kind.test(message)),
        String(kind),
      );
    }
  });
}

test("vectorized loops make no poison, and keep within their arrays", () => {
  assert.deepEqual(interpretLoops({ seed: 5, count: 40, options: { enable: "loop-vectorize<width=4>" } }), []);
});

test("the comparison notices loops that are vectorized without their checks for overlap", () => {
  const promiseTooMuch = (ir) => ir.replaceAll(/ptr noundef (%[abc]\b)(?=.*\{$)/gm, "ptr noalias noundef $1");
  const { failures } = runLoops({ seed: 1, count: 30, target: "x86-64", optionSets: [{}], alter: promiseTooMuch });
  assert.match(failures.join(), /placing 2: differs/);
});
