import { command, compileOrThrow, runTool, scratchPath } from "../../support/index.mjs";
import { bestTimes, geometricMean, milliseconds, programsWithIr, ratio } from "../measure.mjs";

export const title = `IR text to x86-64 assembly at -O2, best of 5.
"warm" is a call to the API in a running Node, beside opt-22 and llc-22 less their time on an empty module.
"command" is whole processes on both sides, start-up included.`;

function llvmJob(irPath) {
  const bitcode = scratchPath("optimized.bc");
  return () => {
    runTool("opt-22", ["-O2", irPath, "-o", bitcode]);
    runTool("llc-22", ["-O2", "-relocation-model=pic", bitcode, "-o", "/dev/null"]);
  };
}

export function measure() {
  const ratios = { warm: [], command: [] };
  const rows = programsWithIr().map(({ name, ir, irPath }) => {
    const call = () => compileOrThrow(ir, { verifyEach: false });
    const start = () => runTool(command[0], [...command.slice(1), irPath, "-o", "/dev/null"]);
    bestTimes([call], 10);
    const [warm, cold, llvm, llvmStart] = bestTimes([call, start, llvmJob(irPath), llvmJob("/dev/null")]);
    ratios.warm.push((llvm - llvmStart) / warm);
    ratios.command.push(llvm / cold);
    return {
      program: name,
      lines: ir.split("\n").length,
      "ours warm": milliseconds(warm),
      "LLVM warm": milliseconds(llvm - llvmStart),
      "LLVM / ours": ratio(ratios.warm.at(-1)),
      "our command": milliseconds(cold),
      "LLVM's commands": milliseconds(llvm),
      "LLVM's / ours": ratio(ratios.command.at(-1)),
    };
  });
  const [warm, cold] = [ratios.warm, ratios.command].map((values) => ratio(geometricMean(values)));
  return [...rows, { program: "geometric mean", "LLVM / ours": warm, "LLVM's / ours": cold }];
}
