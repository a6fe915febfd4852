// npm run test-gpu [-- PART PARTS]
// The kernels, the mathematics and generated programs on a real GPU, of sm_80 or later. With none, it says so and fails.
// Most of the time is the driver's compiling, so several processes may each take a part, counted from 0.
import { compileOrThrow } from "../../support/index.mjs";
import { checkLaunch, kernelCases, kernelSettings } from "../cases.mjs";
import { generatedChecks, runChecks, widthsForGpu } from "../generated.mjs";
import { bounds, checkAccuracy } from "../math.mjs";
import { cudaIr } from "../tools.mjs";
import { launchOnGpu, NoGpu } from "./launch.mjs";

function launch(ptx, options) {
  try {
    return launchOnGpu(ptx, options);
  } catch (error) {
    if (error instanceof NoGpu) {
      console.error(`error: no GPU to run on: ${error.message}`);
      process.exit(2);
    }
    throw error;
  }
}

function kernelChecks([file, kernels]) {
  return kernelSettings.flatMap(([level, options]) => {
    const ptx = compileOrThrow(cudaIr(file, level), { target: "ptx", ...options });
    return kernels.map((kernel) => () => {
      try {
        checkLaunch(kernel, launch(ptx, kernel.options));
      } catch ({ message }) {
        throw new Error(`${kernel.name} at ${level} with ${JSON.stringify(options)}: ${message}`);
      }
    });
  });
}

const [part = 0, parts = 1] = process.argv.slice(2).map(Number);
const checks = [
  ...Object.entries(kernelCases).flatMap(kernelChecks),
  ...Object.keys(bounds).map((name) => () => checkAccuracy(name, launch)),
  ...generatedChecks(500, widthsForGpu, launch),
];
runChecks(checks.filter((_, index) => index % parts === part));
