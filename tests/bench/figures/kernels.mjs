import assert from "node:assert/strict";
import { resourcesOf } from "../../ptx/resources.mjs";
import { describeDiagnostics, launch } from "../../support/index.mjs";
import { recordGoal } from "../goals.mjs";
import { kernelFiles, kernelsOf, nvccPtx, ourPtx } from "../kernels.mjs";

export const title =
  "CUDA kernels by ptxas for sm_80, and the PTX instructions that their warps run on the simulator: ours / nvcc -O3's.";

function simulate(ptx, { optionsFor }) {
  const result = launch(ptx, optionsFor(64));
  assert.equal(result.status, "ok", describeDiagnostics(result));
  return result;
}

/** Two compilers may round differently, and a point of the fractal may then leave a step sooner. */
function checkAgreement(name, ours, peer) {
  for (const [position, values] of peer.buffers.entries()) {
    const differing = values?.filter?.(
      (value, at) => !(Math.abs(ours.buffers[position][at] - value) <= 1e-4 * (1 + Math.abs(value))),
    );
    assert.ok((differing?.length ?? 0) <= (name === "mandelbrot" ? 8 : 0), `${name} differs in buffer ${position}`);
  }
}

export function measure() {
  const kernels = kernelFiles.flatMap((file) => {
    const texts = [ourPtx(file), nvccPtx(file)];
    const resources = texts.map(resourcesOf);
    return kernelsOf(file).map((kernel) => {
      const runs = texts.map((ptx) => simulate(ptx, kernel));
      checkAgreement(kernel.name, ...runs);
      const [ours, nvcc] = resources.map((all, side) => ({
        ...all.get(kernel.name),
        run: runs[side].counts.warpInstructions,
      }));
      return { ...kernel, ours, nvcc };
    });
  });
  const ratios = (key) => kernels.map((kernel) => ({ ...kernel, value: kernel.ours[key] / kernel.nvcc[key] }));
  recordGoal("Kernels' machine instructions / nvcc", ratios("instructions"), { aim: 1 });
  recordGoal("Kernels' registers / nvcc", ratios("registers"), { aim: 1 });
  recordGoal("Kernels' PTX instructions run / nvcc", ratios("run"), { aim: 1 });
  return kernels.map(({ name, isHeldOut, ours, nvcc }) => {
    const both = (key, show = String) => `${show(ours[key])} / ${show(nvcc[key])}`;
    return {
      kernel: isHeldOut ? `${name} (held out)` : name,
      instructions: both("instructions"),
      registers: both("registers"),
      stack: both("stack"),
      f64: both("hasDoubles", (has) => (has ? "yes" : "no")),
      "PTX run": both("run"),
    };
  });
}
