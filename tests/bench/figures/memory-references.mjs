import assert from "node:assert/strict";
import { compileOrThrow, link, scratchPath, tryTool } from "../../support/index.mjs";
import { geometricMean, llvmAssembly, llvmOptimize, programsWithIr, ratio, withoutVectorization } from "../measure.mjs";

export const title =
  "Data references by cachegrind, of the programs as opt-22 -O2 leaves them: our x86-64 back end beside llc-22 -O2.";

function countReferences(assembly, rounds) {
  const flags = ["--tool=cachegrind", "--cache-sim=yes", `--cachegrind-out-file=${scratchPath("counts")}`];
  const { stdout, stderr } = tryTool("valgrind", [...flags, link(assembly, "x86-64"), String(rounds)]);
  return { stdout, count: Number(/D\s+refs:\s+([\d,]+)/.exec(stderr)[1].replaceAll(",", "")) };
}

export function measure() {
  const ratios = [];
  const rows = programsWithIr().map(({ name, ir, rounds }) => {
    const optimized = llvmOptimize(ir, withoutVectorization);
    const ours = (disable) => compileOrThrow(optimized, { passes: "dce", disable, verifyEach: false });
    const [peer, ...runs] = [llvmAssembly(optimized), ours([]), ours(["split-loops"])].map((assembly) =>
      countReferences(assembly, Math.ceil(rounds / 20)),
    );
    for (const run of runs) {
      assert.equal(run.stdout, peer.stdout, `${name} prints something else`);
    }
    ratios.push(runs.map((run) => run.count / peer.count));
    return {
      program: name,
      llc: peer.count,
      "ours / llc": ratio(ratios.at(-1)[0]),
      "without split-loops": ratio(ratios.at(-1)[1]),
    };
  });
  const mean = (column) => ratio(geometricMean(ratios.map((pair) => pair[column])));
  return [...rows, { program: "geometric mean", "ours / llc": mean(0), "without split-loops": mean(1) }];
}
