import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../support/index.mjs";
import { bombs } from "./bombs.mjs";

for (const [name, [source, limit]] of Object.entries(bombs)) {
  test(`${name} is refused at its limit`, () => {
    const { status, diagnostics } = compile(source, { language: "c", path: "bomb.c" });
    assert.equal(status, "unsupported");
    assert.ok(diagnostics[0].message.includes(limit), diagnostics[0].message);
  });
}
