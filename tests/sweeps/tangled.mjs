// Puts seeded tangled programs through each cloning pass, forced, through -O2 and through random pass orders. Each must
// print under lli what it did before. Usage: node tests/sweeps/tangled.mjs [PROGRAMS [FIRST-SEED]]
import { checkBatch, cloningPasses, makeBatch, randomPassOrder } from "../passes/tangled-runs.mjs";

const [programs = 5000, firstSeed = 0] = process.argv.slice(2).map(Number);
const batchSize = 50;

const changedBy = Object.fromEntries(Object.keys(cloningPasses).map((name) => [name, 0]));
let failures = 0;
function check(batch, passes, mark) {
  const { fault, changed } = checkBatch(batch, passes, mark);
  if (fault) {
    failures += 1;
    console.log(fault);
  }
  return changed;
}

for (let done = 0; done < programs; done += batchSize) {
  const batch = makeBatch(firstSeed + done, Math.min(batchSize, programs - done));
  for (const [name, { lists, mark }] of Object.entries(cloningPasses)) {
    changedBy[name] += check(batch, lists[(done / batchSize) % lists.length], mark);
  }
  for (const passes of ["default<O2>", randomPassOrder(batch.seed), randomPassOrder(batch.seed + 1)]) {
    check(batch, passes);
  }
}

for (const [name, changed] of Object.entries(changedBy)) {
  console.log(`${name} changed ${changed} of ${programs} programs`);
  failures += changed === 0 ? 1 : 0;
}
console.log(`failures: ${failures}`);
process.exitCode = failures === 0 ? 0 : 1;
