// Generated array loops on every CPU, vectorized as their costs say and by force, against clang's unoptimized code.
// Usage: node tests/sweeps/loops.mjs [SEEDS [FIRST [TARGETS]]]
import { catalog, cpuTargets } from "../support/index.mjs";
import { interpretLoops, runLoops } from "../vector/generated-loops.mjs";

const [seeds = "20", first = "1", targets = cpuTargets().join(",")] = process.argv.slice(2);
const count = 40;
const tally = { passed: 0, failed: 0, vectorized: 0 };
for (let seed = Number(first); seed < Number(first) + Number(seeds); seed++) {
  for (const target of targets.split(",")) {
    const { cpus } = catalog().targets.find(({ name }) => name === target);
    const cpu = cpus[seed % cpus.length]?.name;
    const forced = `loop-vectorize<width=${2 ** (1 + (seed % 5))};interleave=${1 + ((seed >> 1) % 2)}>`;
    const optionSets = [{ cpu }, { cpu, enable: forced }];
    const { failures, messages } = runLoops({ seed, count, target, optionSets });
    if (target === "x86-64") {
      failures.push(...interpretLoops({ seed, count, options: optionSets[1] }));
    }
    for (const failure of failures) {
      console.log(failure);
    }
    tally[failures.length === 0 ? "passed" : "failed"] += 1;
    tally.vectorized += messages.filter((message) => message.startsWith("vectorized")).length;
  }
}
console.log(`${tally.vectorized} of ${2 * count * (tally.passed + tally.failed)} loops were vectorized`);
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 ? 0 : 1;
