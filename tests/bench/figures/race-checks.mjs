import assert from "node:assert/strict";
import { launch } from "../../support/index.mjs";
import { recordGoal } from "../goals.mjs";
import { kernelFiles, kernelsOf, ourPtx } from "../kernels.mjs";
import { bestTimes, ratioTable, warmUp } from "../measure.mjs";

export const title =
  "The simulator's time on the benchmark's kernels with the check for races, over that without; best of 5.";

export function measure() {
  const kernels = kernelFiles.flatMap((file) => {
    const ptx = ourPtx(file);
    return kernelsOf(file).map((kernel) => {
      const job = (allowRaces) => () =>
        assert.equal(launch(ptx, { ...kernel.optionsFor(64), allowRaces }).status, "ok");
      return { ...kernel, jobs: [job(false), job(true)] };
    });
  });
  warmUp(kernels.flatMap(({ jobs }) => jobs));
  const results = kernels.map((kernel) => {
    const [checked, plain] = bestTimes(kernel.jobs);
    return { ...kernel, value: checked / plain };
  });
  recordGoal("The simulator's time with the race check", results, { limit: 2, aim: 1.5 });
  return ratioTable({ time: results });
}
