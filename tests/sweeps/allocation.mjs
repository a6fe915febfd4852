// Usage: node tests/sweeps/allocation.mjs [PROGRAMS [FIRST-SEED]]
import { checkAllocations, programsPerModule } from "../allocation/campaign.mjs";

const [count = "5000", first = "0"] = process.argv.slice(2);
const tally = { passed: 0, failed: 0 };
for (let seed = Number(first); tally.passed + tally.failed < Number(count); seed += 1) {
  try {
    checkAllocations(seed);
    tally.passed += programsPerModule;
  } catch (error) {
    tally.failed += programsPerModule;
    console.log(`seed ${seed}: ${error.message.slice(0, 400)}`);
  }
}
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 ? 0 : 1;
