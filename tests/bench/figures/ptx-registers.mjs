import { filesForLlc } from "../../ptx/cases.mjs";
import { assemble, cudaIr, llcPtx } from "../../ptx/tools.mjs";
import { compileOrThrow } from "../../support/index.mjs";
import { recordGoal } from "../goals.mjs";
import { ratio } from "../measure.mjs";

export const title =
  "Registers by ptxas -v for sm_80, of CUDA kernels as clang-22 -O2 leaves them: ours beside llc-22 -O2.";

export function measure() {
  const rows = filesForLlc.flatMap((file) => {
    const ir = cudaIr(file);
    const [peer, ours] = [llcPtx(ir), compileOrThrow(ir, { target: "ptx" })].map((ptx) => assemble(ptx));
    return [...peer.keys()].sort().map((kernel) => ({ kernel, llc: peer.get(kernel), ours: ours.get(kernel) }));
  });
  const results = rows.map(({ kernel, llc, ours }) => ({ name: kernel, value: ours / llc }));
  recordGoal("PTX registers / llc", results, { limit: 1.15, aim: 1 });
  return rows.map((row, index) => ({ ...row, "ours / llc": ratio(results[index].value) }));
}
