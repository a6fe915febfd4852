// Usage: node tests/sweeps/csmith.mjs [PROGRAMS [FIRST-SEED]]
import { checkCsmith } from "../c/csmith.mjs";

const [count = 2000, first = 1] = process.argv.slice(2).map(Number);
const tally = { passed: 0, failed: 0 };
for (let seed = first; tally.passed + tally.failed < count; seed += 1) {
  const faults = checkCsmith(seed);
  if (faults !== undefined) {
    tally[faults.length === 0 ? "passed" : "failed"] += 1;
  }
  for (const fault of faults ?? []) {
    console.log(fault.slice(0, 600));
  }
  if (seed % 100 === 0) {
    console.log(`up to seed ${seed}: ${JSON.stringify(tally)}`);
  }
}
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 ? 0 : 1;
