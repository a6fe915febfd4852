// npm run test-gpu
// The kernels of tests/ptx/kernels.test.mjs on a real GPU, of sm_80 or later. With none, it says so and fails.
import { compileOrThrow } from "../../support/index.mjs";
import { checkLaunch, kernelCases, kernelSettings } from "../cases.mjs";
import { cudaIr } from "../tools.mjs";
import { launchOnGpu, NoGpu } from "./launch.mjs";

const tally = { passed: 0, failed: 0 };
for (const [file, kernels] of Object.entries(kernelCases)) {
  for (const [level, options] of kernelSettings) {
    const ptx = compileOrThrow(cudaIr(file, level), { target: "ptx", ...options });
    for (const kernel of kernels) {
      try {
        checkLaunch(kernel, launchOnGpu(ptx, kernel.options));
        tally.passed += 1;
      } catch (error) {
        if (error instanceof NoGpu) {
          console.error(`error: no GPU to run on: ${error.message}`);
          process.exit(2);
        }
        console.log(`${kernel.name} at ${level} with ${JSON.stringify(options)}: ${error.message}`);
        tally.failed += 1;
      }
    }
  }
}
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 ? 0 : 1;
