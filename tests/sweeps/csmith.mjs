// Runs Csmith programs that stop, on every CPU target. Usage: node tests/sweeps/csmith.mjs [COUNT [FIRST-SEED]]
import { checkCsmithProgram } from "../generate/csmith.mjs";
import { cpuTargets } from "../support/index.mjs";

const [count = "500", first = "1"] = process.argv.slice(2);
const targets = cpuTargets();
const tally = { same: 0, endless: 0, failed: 0 };
for (let seed = Number(first); tally.same + tally.failed < Number(count); seed += 1) {
  try {
    tally[checkCsmithProgram(seed, targets, { optLevel: seed % 4 === 0 ? 0 : 2 })] += 1;
  } catch (error) {
    tally.failed += 1;
    console.log(`seed ${seed}: ${error.message.slice(0, 400)}`);
  }
  if (seed % 25 === 0) {
    console.log(`up to seed ${seed}: ${JSON.stringify(tally)}`);
  }
}
console.log(`${tally.same} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 ? 0 : 1;
