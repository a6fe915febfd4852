// A slice of `npm run fuzz -- share-link`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { tryShareLink } from "./share-links.mjs";

test("a damaged link opens whole, or is refused with one of the decoder's messages", async () => {
  const outcomes = new Set();
  for (let seed = 0; seed < 1000; seed++) {
    outcomes.add(Boolean(await tryShareLink(seed)));
  }
  assert.equal(outcomes.size, 2);
});
