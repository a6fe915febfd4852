import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { publint } from "publint";
import { testConsumer } from "./consumer.mjs";
import { installTarball, pack } from "./install.mjs";

const tarball = pack();
testConsumer(installTarball(tarball));

test("publint has nothing to say, not even a suggestion", async () => {
  const { messages } = await publint({ pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer } });
  assert.deepEqual(messages, []);
});
