// A slice of each campaign, and proof that a campaign sees a wrong instruction.
import assert from "node:assert/strict";
import { test } from "node:test";
import { generateMixed } from "../generate/mixed.mjs";
import { compileOrThrow, flagsFor, link, tryExecutable } from "../support/index.mjs";
import { campaigns } from "./campaigns.mjs";
import { llvmOutput } from "./judge.mjs";

for (const [name, seeds] of Object.entries({ csmith: 12, generated: 20, stress: 20 })) {
  test(`the first ${seeds} seeds of the ${name} campaign`, () => {
    let total = 0;
    for (let seed = 1; seed <= seeds; seed++) {
      const { programs, fault } = campaigns[name](seed);
      assert.ok(!fault, fault && `seed ${seed} with ${flagsFor(fault.options).join(" ")}: ${fault.message}`);
      total += programs;
    }
    assert.ok(total > seeds / 4);
  });
}

test("the generated programs show a signed shift that has become unsigned", () => {
  const ir = generateMixed(0, { count: 20 });
  const assembly = compileOrThrow(ir);
  const run = (text) => tryExecutable(link(text, "x86-64"), "x86-64", [], { timeout: 5000 }).stdout;
  assert.equal(run(assembly), llvmOutput(ir, "x86-64"));
  assert.notEqual(run(assembly.replaceAll("\tsar\t", "\tshr\t")), run(assembly));
});
