// Usage: node tests/sweeps/signatures.mjs [SEEDS [FIRST-SEED [PART-OF-A-CHECK'S-NAME]]]
import { checkAgainstPeer, generateStructs } from "../c/structs.mjs";
import { generateSignatures } from "../generate/signatures.mjs";
import { checkSignatures, peers } from "../linking/signatures.mjs";
import { cpuTargets } from "../support/index.mjs";

const [count = 20, first = 0] = process.argv.slice(2).map(Number);
const signaturesPerSeed = 50;
const checks = [
  ...peers.flatMap((peer) => [
    [`clang's IR with ${peer}`, (seed, target) => checkSignatures(seed, target, peer, signaturesPerSeed)],
    [
      `our C with ${peer}`,
      (seed, target) => checkAgainstPeer(generateSignatures(seed, target, peer, signaturesPerSeed), target, peer),
    ],
  ]),
  ["our structs with gcc", (seed, target) => checkAgainstPeer(generateStructs(seed, signaturesPerSeed), target)],
].filter(([name]) => name.includes(process.argv[4] ?? ""));
const tally = { passed: 0, failed: 0 };
for (let seed = first; seed < first + count; seed += 1) {
  for (const [target, [name, check]] of cpuTargets().flatMap((target) => checks.map((one) => [target, one]))) {
    try {
      check(seed, target);
      tally.passed += signaturesPerSeed;
    } catch (error) {
      tally.failed += signaturesPerSeed;
      console.log(`seed ${seed} on ${target}, ${name}: ${error.message.slice(0, 600)}`);
    }
  }
}
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 ? 0 : 1;
