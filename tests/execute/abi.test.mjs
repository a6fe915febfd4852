import { test } from "node:test";
import { checkSignatures, peers } from "../linking/signatures.mjs";
import { cpuTargets } from "../support/index.mjs";

for (const target of cpuTargets()) {
  for (const peer of peers) {
    test(`generated signatures call ${peer}'s code, and are called by it, on ${target}`, () => {
      checkSignatures(1, target, peer, 40);
    });
  }
}
