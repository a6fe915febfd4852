// A slice of each campaign, and proof that a campaign sees a wrong instruction.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hasMisalignedAccess } from "../generate/csmith.mjs";
import { flagsFor } from "../support/index.mjs";
import { campaigns } from "./campaigns.mjs";
import { stillFails } from "./judge.mjs";

for (const [name, seeds] of Object.entries({ csmith: 12, generated: 20, stress: 20 })) {
  test(`the first ${seeds} seeds of the ${name} campaign`, () => {
    let total = 0;
    for (let seed = 1; seed <= seeds; seed++) {
      const { programs, fault } = campaigns[name](seed);
      assert.ok(!fault, fault && `seed ${seed} with ${flagsFor(fault.options).join(" ")}: ${fault.message}`);
      total += programs;
    }
    // Some of Csmith's programs never end, and are left out.
    assert.ok(total >= (name === "csmith" ? seeds / 2 : seeds), `only ${total} programs ran`);
  });
}

for (const [name, planted, fault] of [
  ["generated", ["sar", "shr"], "a signed shift that has become unsigned"],
  ["stress", ["mov", "move"], "an instruction that does not exist"],
]) {
  test(`the ${name} campaign sees ${fault}, and so does the shrinker's test`, () => {
    // A seed's options may leave no such instruction in its code.
    let found;
    for (let seed = 1; !found && seed <= 8; seed++) {
      found = campaigns[name](seed, { targets: ["x86-64"], planted }).fault;
    }
    assert.ok(found, "no seed shows the fault");
    assert.ok(stillFails(found.ir, found));
    assert.ok(!stillFails(found.ir, { ...found, options: { ...found.options, planted: undefined } }));
  });
}

test("a program is at fault if it reads a packed member through a plain pointer, and not if it does so by name", () => {
  const reading = (value) => `
    _Alignas(8) struct __attribute__((packed)) { char tag; long long count; } record;
    long long *pointer = &record.count;
    int main(void) { return ${value}; }`;
  assert.ok(hasMisalignedAccess(reading("*pointer")));
  assert.ok(!hasMisalignedAccess(reading("record.count")));
});
