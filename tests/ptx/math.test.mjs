// The runtime's mathematics on the simulator.
import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../support/index.mjs";
import { bounds, checkAccuracy, kernelsFor } from "./math.mjs";
import { assemble } from "./tools.mjs";

for (const [name, limits] of Object.entries(bounds)) {
  test(`${name} is within ${limits.join(" and ")} units in the last place, under each of its names`, (context) => {
    for (const texts of kernelsFor(name)) {
      assert.equal(new Set(texts.map((text) => text.replace(/\$\d+/g, ""))).size, 1);
      assemble(texts[0], ["-arch=sm_80", "-O0"]);
    }
    context.diagnostic(checkAccuracy(name, launch).join("; "));
  });
}
