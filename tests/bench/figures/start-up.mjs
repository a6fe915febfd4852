import { join } from "node:path";
import { findRelease } from "../../../build-scripts/toolchain.mjs";
import { cliPath, irFromC, runTool, scratchFile } from "../../support/index.mjs";
import { linkCopies } from "../copies.mjs";
import { recordGoal } from "../goals.mjs";
import { llvmJob, medianTimes, milliseconds } from "../measure.mjs";

export const title = `Whole processes at -O2, as medians. The small file's peer is a Node that runs an empty script, 41 times.
The large one is made of held-out programs, and its peer is opt-22 -O2 and llc-22 -O2, 5 times.`;

const quicksort = `
  static void swap(int* left, int* right) { int kept = *left; *left = *right; *right = kept; }
  void sort(int* items, int first, int last) {
    if (first >= last) return;
    int middle = first;
    for (int index = first; index < last; index++)
      if (items[index] < items[last]) swap(&items[middle++], &items[index]);
    swap(&items[middle], &items[last]);
    sort(items, first, middle - 1);
    sort(items, middle + 1, last);
  }
  int sum(const int* items, int count) { int total = 0; while (count--) total += *items++; return total; }`;

const nodeJob =
  (...args) =>
  () =>
    runTool(process.execPath, args);

/** `compare` takes a command's time and its peer's. */
function measureFile(ir, makePeer, turns, { figure, compare, ...goal }) {
  const path = scratchFile("input.ll", ir);
  const commands = [cliPath, join(findRelease(), "dist/cli/main.js")].map((script) => nodeJob(script, path));
  const [today, released, peer] = medianTimes([...commands, makePeer(path)], turns);
  const lines = ir.split("\n").length;
  const release = [{ value: compare(released, peer) }];
  recordGoal(`A cold command on ${lines} lines, ${figure}`, [{ value: compare(today, peer) }], { ...goal, release });
  return { lines, passlens: milliseconds(today), release: milliseconds(released), peer: milliseconds(peer) };
}

export function measure() {
  const large = linkCopies({ rays: 1, stb_image_resize: 3, stb_dxt: 3, stb_c_lexer: 3 });
  return [
    measureFile(irFromC(quicksort, "x86-64"), () => nodeJob(scratchFile("empty.js", "")), 41, {
      figure: "over an empty Node",
      compare: (ours, node) => ours - node,
      limit: 50,
      aim: 25,
      format: (time) => `+${time.toFixed(0)} ms`,
    }),
    measureFile(large, (path) => llvmJob(path, 2), 5, {
      figure: "speed beside LLVM's",
      compare: (ours, llvm) => llvm / ours,
      limit: 5,
      aim: 10,
      moreIsBetter: true,
    }),
  ];
}
