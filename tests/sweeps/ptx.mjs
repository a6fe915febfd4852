// Generated programs on the PTX simulator: tangled ones against lli, and operations against exact arithmetic.
// Usage: node tests/sweeps/ptx.mjs [TANGLED PROGRAMS [WIDEST INTEGER]]
import { range } from "../legalize/harness.mjs";
import { floatSuite, formatsOf, integerSuite, vectorSuite } from "../legalize/suites.mjs";
import { checkOperations, checkTangled } from "../ptx/generated.mjs";

const [programs = 2000, widest = 300] = process.argv.slice(2).map(Number);
const batch = 50;
const tally = { passed: 0, failed: 0 };

function count(failures) {
  tally[failures.length === 0 ? "passed" : "failed"] += 1;
  for (const failure of failures) {
    console.log(failure);
  }
}

function attempt(work) {
  try {
    count(work()?.failures ?? []);
  } catch (error) {
    count([error.message.slice(0, 1000)]);
  }
}

for (let seed = 0; seed < programs; seed += batch) {
  attempt(() => checkTangled(seed, batch));
}
for (const bits of range(1, widest)) {
  attempt(() => checkOperations(integerSuite(bits), { disable: bits % 2 === 0 ? [] : ["unique-def"] }));
}
for (const format of formatsOf("ptx").filter(({ name }) => name !== "ppc_fp128")) {
  attempt(() => checkOperations(floatSuite(format, "ptx"), { trials: 60 }));
}
for (const element of ["i1", "i8", "i16", "i32", "i64", "half", "float", "double"]) {
  for (const lanes of [1, 2, 3, 4, 8]) {
    attempt(() => checkOperations(vectorSuite(element, lanes, "ptx"), { trials: 4 }));
  }
}
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 ? 0 : 1;
