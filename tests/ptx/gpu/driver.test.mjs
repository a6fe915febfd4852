// The way to a real GPU, as far as the CUDA driver's door: behind it is a stand-in.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compileOrThrow, root, runTool, scratchPath } from "../../support/index.mjs";
import { checkLaunch, kernelCases } from "../cases.mjs";
import { cudaIr } from "../tools.mjs";
import { launchOnGpu, NoGpu } from "./launch.mjs";

const folder = scratchPath("stand-in");
mkdirSync(folder);
runTool("clang-22", ["-shared", "-fPIC", join(root, "tests/ptx/gpu/stand_in.c"), "-o", join(folder, "libcuda.so.1")]);
const environment = { LD_LIBRARY_PATH: folder };
const ptx = compileOrThrow(cudaIr("classic"), { target: "ptx" });
const [saxpy, other] = kernelCases.classic;

test("the shape, numbers and buffers of a launch reach the driver, and the buffers come back", () => {
  const result = launchOnGpu(ptx, { ...saxpy.options, grid: [2, 3, 4], block: [5, 6, 7], sharedBytes: 8 }, environment);
  checkLaunch({ ...saxpy, printed: ["2 3 4, 5 6 7, 8"] }, result);
});

test("a driver's error is reported, and told apart from having no GPU", () => {
  const isKernelFault = (error) => !(error instanceof NoGpu) && /500 from cuModuleGetFunction/.test(error.message);
  assert.throws(() => launchOnGpu(ptx, other.options, environment), isKernelFault);
  assert.throws(() => launchOnGpu(ptx, saxpy.options, { ...environment, STAND_IN_HAS_NO_GPU: "1" }), NoGpu);
});
