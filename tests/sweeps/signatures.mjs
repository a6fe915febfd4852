// Usage: node tests/sweeps/signatures.mjs [SEEDS [FIRST-SEED]]
import { checkSignatures, peers } from "../linking/signatures.mjs";
import { cpuTargets } from "../support/index.mjs";

const [count = 20, first = 0] = process.argv.slice(2).map(Number);
const signaturesPerSeed = 50;
const tally = { passed: 0, failed: 0 };
for (let seed = first; seed < first + count; seed += 1) {
  for (const [target, peer] of cpuTargets().flatMap((name) => peers.map((other) => [name, other]))) {
    try {
      checkSignatures(seed, target, peer, signaturesPerSeed);
      tally.passed += signaturesPerSeed;
    } catch (error) {
      tally.failed += signaturesPerSeed;
      console.log(`seed ${seed} on ${target} with ${peer}: ${error.message.slice(0, 600)}`);
    }
  }
}
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 ? 0 : 1;
