// Every function of <arm_neon.h> that we take, compiled and interpreted, against clang's build.
// Usage: neon.mjs [aarch64|armv7] [PATTERN]
import { checkNeon, neonCalls } from "../generate/neon.mjs";

const batchSize = 600;
const [only, pattern = ""] = process.argv.slice(2);

for (const target of only ? [only] : ["aarch64", "armv7"]) {
  const calls = neonCalls(target).filter(({ name }) => new RegExp(pattern).test(name));
  for (let first = 0; first < calls.length; first += batchSize) {
    for (const failure of checkNeon(calls.slice(first, first + batchSize), target, { trials: 6 })) {
      console.log(failure);
      process.exitCode = 1;
    }
  }
  console.log(`${target}: ${calls.length} calls`);
}
