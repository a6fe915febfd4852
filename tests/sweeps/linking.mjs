// Usage: node tests/sweeps/linking.mjs [PROGRAMS [FIRST-SEED]]
import { checkLinkedProgram } from "../linking/check.mjs";
import { cpuTargets } from "../support/index.mjs";

const [count = 100, first = 0] = process.argv.slice(2).map(Number);
const targets = cpuTargets();
const tally = { passed: 0, failed: 0 };
for (let seed = first; seed < first + count; seed += 1) {
  const target = targets[seed % targets.length];
  try {
    checkLinkedProgram(seed, target);
    tally.passed += 1;
  } catch (error) {
    tally.failed += 1;
    console.log(`seed ${seed} on ${target}: ${error.message.slice(0, 600)}`);
  }
}
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 ? 0 : 1;
