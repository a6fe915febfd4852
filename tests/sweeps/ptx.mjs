// Generated programs on the PTX simulator: tangled ones against lli, and operations against exact arithmetic.
// Usage: node tests/sweeps/ptx.mjs [TANGLED PROGRAMS [WIDEST INTEGER]]
import { range } from "../legalize/harness.mjs";
import { generatedChecks, runChecks } from "../ptx/generated.mjs";

const [programs = 2000, widest = 300] = process.argv.slice(2).map(Number);
runChecks(generatedChecks(programs, range(1, widest)));
