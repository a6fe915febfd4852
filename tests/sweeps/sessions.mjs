// Random edits of each of the benchmark's programs against fresh compiles, and each function alone against the whole.
// Usage: node tests/sweeps/sessions.mjs [EDITS [FIRST-SEED]]
import { load } from "passlens";
import { programsFor } from "../bench/programs.mjs";
import { checkAgainstWhole, checkEdits } from "../session/edits.mjs";

const [count = 100, firstSeed = 0] = process.argv.slice(2).map(Number);
const compilers = { kept: await load(), fresh: await load() };
const tally = { passed: 0, failed: 0 };
for (const [index, program] of programsFor("x86-64").entries()) {
  try {
    const { ir } = program.frontEnd("x86-64");
    for (const target of ["x86-64", "aarch64", "armv7", "ptx"]) {
      tally.passed += checkAgainstWhole(compilers.kept, ir, { target });
    }
    tally.passed += checkEdits(compilers, ir, firstSeed + index, count);
  } catch (error) {
    console.log(`${program.name}: ${error.message.slice(0, 300)}`);
    tally.failed += 1;
  }
}
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 ? 0 : 1;
