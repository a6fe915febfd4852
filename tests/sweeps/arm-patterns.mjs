// Generated expressions of the shapes that ARM's selection folds, against the interpreter.
// Usage: arm-patterns.mjs [PROGRAMS] [FIRST_SEED]
import { checkPatterns } from "../generate/arm-patterns.mjs";

const functionsInProgram = 300;
const [count = 20, first = 1] = process.argv.slice(2).map(Number);

for (let seed = first; seed < first + count; ++seed) {
  for (const failure of checkPatterns(seed, functionsInProgram)) {
    console.log(failure);
    process.exitCode = 1;
  }
}
console.log(`${count * functionsInProgram} functions`);
