// Usage: node tests/sweeps/csmith.mjs [COUNT [FIRST-SEED [TARGETS]]]
import { checkCsmithProgram } from "../generate/csmith.mjs";
import { cpuTargets } from "../support/index.mjs";

const [count = "500", first = "1", targets = cpuTargets().join(",")] = process.argv.slice(2);
const tally = { same: 0, endless: 0, failed: 0 };
for (let seed = Number(first); seed < Number(first) + Number(count); seed += 1) {
  for (const target of targets.split(",")) {
    try {
      tally[checkCsmithProgram(seed, target, { optLevel: seed % 4 === 0 ? 0 : 2 })] += 1;
    } catch (error) {
      tally.failed += 1;
      console.log(`seed ${seed}, ${target}: ${error.message.slice(0, 400)}`);
    }
  }
}
console.log(`runs left out because the program does not stop: ${tally.endless}`);
console.log(`${tally.same} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 ? 0 : 1;
