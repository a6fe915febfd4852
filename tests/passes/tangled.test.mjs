// A quick slice of tests/sweeps/tangled.mjs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { checkBatch, cloningPasses, makeBatch, randomPassOrder } from "./tangled-runs.mjs";

const programs = 40;
const batch = makeBatch(0, programs);

for (const { lists, mark } of Object.values(cloningPasses)) {
  for (const passes of lists) {
    test(`${passes} changes tangled programs and keeps their results`, () => {
      const { fault, changed } = checkBatch(batch, passes, mark);
      assert.equal(fault, undefined);
      assert.ok(changed >= programs / 5, `only ${changed} of ${programs} programs changed`);
    });
  }
}

for (const passes of ["default<O1>", "default<O2>", "reg2mem,mem2reg", ...[0, 1, 2, 3, 4, 5].map(randomPassOrder)]) {
  test(`${passes} keeps the results of tangled programs`, () => {
    assert.equal(checkBatch(batch, passes).fault, undefined);
  });
}
