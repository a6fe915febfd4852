import { compileOrThrow, runTool } from "../../support/index.mjs";
import { recordGoal } from "../goals.mjs";
import { ratio, withoutOurVectorizers, withoutVectorization } from "../measure.mjs";
import { modules } from "../modules.mjs";

export const title = `Instructions in our scalar -O2 output, over those left when LLVM's scalar -O2, without unrolling or inlining, has run on it.`;

const countInstructions = (ir) => ir.match(/^ {2}(?![ ;\]]|#dbg_)/gm).length;

export function afterLlvm(ir) {
  const flags = [
    ...withoutVectorization,
    "-disable-loop-unrolling",
    "-inline-threshold=-100000",
    "-inlinehint-threshold=-100000",
  ];
  return runTool("opt-22", ["-O2", ...flags, "-S"], { input: ir });
}

export function measure() {
  const rows = modules.map(({ name, isHeldOut, makeIr }) => {
    const ir = compileOrThrow(makeIr(), { emit: "ir", verifyEach: false, ...withoutOurVectorizers });
    const [ours, left] = [ir, afterLlvm(ir)].map(countInstructions);
    return { name, isHeldOut, ours, left, value: ours / left };
  });
  recordGoal("Instructions, over those that LLVM then leaves", rows, { limit: 1 / 0.97, aim: 1 });
  return rows.map(({ name, ours, left, value }) => ({ module: name, ours, "after LLVM": left, ratio: ratio(value) }));
}
