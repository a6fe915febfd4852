// CUDA kernels against CPU references. The simulator is proved on llc's PTX, and then judges ours.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compileOrThrow, launch, root } from "../support/index.mjs";
import { checkLaunch, filesForLlc, kernelCases, kernelSettings } from "./cases.mjs";
import { assemble, cudaIr, llcPtx } from "./tools.mjs";

function runAll(file, ptx) {
  for (const kernel of kernelCases[file]) {
    checkLaunch(kernel, launch(ptx, kernel.options));
  }
}

for (const file of Object.keys(kernelCases)) {
  const inputs = { "-O2": cudaIr(file), "-O0": cudaIr(file, "-O0") };
  for (const optLevel of [0, 2]) {
    test(`${file}.cu through our own front end at -O${optLevel} assembles and runs`, () => {
      const source = readFileSync(join(root, "tests/ptx/kernels", `${file}.cu`), "utf8");
      const ptx = compileOrThrow(source, { language: "cuda", target: "ptx", optLevel });
      assemble(ptx, ["-arch=sm_80", "-O0"]);
      runAll(file, ptx);
    });
  }
  for (const level of filesForLlc.includes(file) ? Object.keys(inputs) : []) {
    test(`the simulator runs llc's PTX for ${file}.cu at ${level}`, () => runAll(file, llcPtx(inputs[level])));
  }
  for (const [level, options] of kernelSettings) {
    test(`our PTX for ${file}.cu at ${level}, with ${JSON.stringify(options)}, assembles and runs`, () => {
      const ptx = compileOrThrow(inputs[level], { target: "ptx", ...options });
      const kernels = [...assemble(ptx, ["-arch=sm_80", "-O0"]).keys()];
      assert.deepEqual(kernels.sort(), kernelCases[file].map(({ name }) => name).sort());
      runAll(file, ptx);
    });
  }
}
