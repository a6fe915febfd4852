import { command, irFromC, runTool, scratchFile } from "../../support/index.mjs";
import { recordGoal } from "../goals.mjs";
import { bestTimes, milliseconds, programsWithIr } from "../measure.mjs";

export const title =
  "A cold passlens command at -O2, beside a Node that runs an empty script; best of 40, or of 5 for the large file.";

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

export function measure() {
  const empty = scratchFile("empty.js", "");
  const rows = [irFromC(quicksort, "x86-64"), programsWithIr()[0].ir].map((ir, index) => {
    const path = scratchFile("input.ll", ir);
    const ours = () => runTool(command[0], [...command.slice(1), path]);
    const [whole, node] = bestTimes([ours, () => runTool(process.execPath, [empty])], index === 0 ? 40 : 5);
    const lines = ir.split("\n").length;
    if (index === 0) {
      const goal = { limit: 60, aim: 30, format: (time) => `+${time.toFixed(0)} ms` };
      recordGoal(`A cold command on ${lines} lines, over an empty Node`, [{ value: whole - node }], goal);
    }
    return { lines, passlens: milliseconds(whole), "empty Node": milliseconds(node), more: milliseconds(whole - node) };
  });
  return rows;
}
