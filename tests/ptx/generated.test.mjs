// A slice of tests/sweeps/ptx.mjs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { formats } from "../legalize/floats.mjs";
import { floatSuite, integerSuite, vectorSuite } from "../legalize/suites.mjs";
import { checkOperations, checkTangled } from "./generated.mjs";

function expectExact(operations, options) {
  const { trials, failures } = checkOperations(operations, { trials: 6, ...options });
  assert.deepEqual(failures, []);
  assert.ok(trials >= operations.length);
}

test("tangled programs print what lli prints, through llc and through us", () =>
  checkTangled(1, 25, { provesSimulator: true }));

for (const disable of [[], ["unique-def"]]) {
  test(`integer operations are exact, with ${disable[0] ?? "nothing"} disabled`, () => {
    expectExact((disable.length > 0 ? [1, 16, 64, 128] : [1, 7, 8, 32, 33, 64, 128, 131]).flatMap(integerSuite), {
      disable,
    });
  });
}

test("float operations are exact", () => {
  expectExact(
    [formats.half, formats.bfloat, formats.float, formats.double].flatMap((format) => floatSuite(format, "ptx")),
  );
});

test("vector operations are exact", () => {
  expectExact([...vectorSuite("i1", 3, "ptx"), ...vectorSuite("i16", 2, "ptx"), ...vectorSuite("float", 4, "ptx")]);
});
