import assert from "node:assert/strict";
import { compileOrThrow, scratchPath, tryTool } from "../../support/index.mjs";
import { llvmAssembly, llvmOptimize, programsWithIr, ratioTable, withoutVectorization } from "../measure.mjs";

export const title =
  "Data references by cachegrind, of the programs as opt-22 -O2 leaves them: our x86-64 back end over llc-22 -O2.";

function countReferences(program, assembly) {
  const flags = ["--tool=cachegrind", "--cache-sim=yes", `--cachegrind-out-file=${scratchPath("counts")}`];
  const { stdout, stderr } = tryTool("valgrind", [
    ...flags,
    program.link(assembly),
    `${Math.ceil(program.rounds / 20)}`,
  ]);
  return { stdout, count: Number(/D\s+refs:\s+([\d,]+)/.exec(stderr)[1].replaceAll(",", "")) };
}

export function measure() {
  const columns = { "ours / llc": [], "without split-loops": [] };
  for (const program of programsWithIr()) {
    const optimized = llvmOptimize(program.ir, withoutVectorization);
    const peer = countReferences(program, llvmAssembly(optimized));
    for (const [index, disable] of [[], ["split-loops"]].entries()) {
      const ours = countReferences(program, compileOrThrow(optimized, { passes: "dce", disable, verifyEach: false }));
      assert.equal(ours.stdout, peer.stdout, `${program.name} prints something else`);
      Object.values(columns)[index].push({ ...program, value: ours.count / peer.count });
    }
  }
  return ratioTable(columns);
}
