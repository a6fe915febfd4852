import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { cases } from "./cases.mjs";

for (const { name, expectedPath, run } of cases) {
  test(name, () => {
    const { status, text } = run();
    assert.notEqual(status, "internal", text);
    assert.equal(text, readFileSync(expectedPath, "utf8"));
  });
}
