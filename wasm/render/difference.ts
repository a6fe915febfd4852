// What a step changed. Lines are matched by serial and text, so two that merely look alike are never confused.
import type { Snapshot } from "../api/types.js";

export interface DifferenceLine {
  change: "kept" | "added" | "removed";
  text: string;
  /** The instruction's serial; a block's label has none. */
  serial?: number;
  line: number;
}

function linesOf({ blocks }: Snapshot) {
  return blocks.flatMap(({ serial: block, name, instructions }) => [
    { key: `block ${block} ${name}`, text: `${name}:`, line: 0 },
    ...instructions.map(({ serial, text, line }) => ({ key: `${serial} ${text}`, text: `  ${text}`, serial, line })),
  ]);
}

/** The indices of a longest increasing subsequence of the values that are defined. */
function longestRise(values: readonly (number | undefined)[]): Set<number> {
  interface Chain {
    index: number;
    value: number;
    previous?: Chain;
  }
  const bestOfLength: Chain[] = [];
  for (const [index, value] of values.entries()) {
    if (value === undefined) {
      continue;
    }
    let [low, high] = [0, bestOfLength.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      [low, high] = bestOfLength[middle].value < value ? [middle + 1, high] : [low, middle];
    }
    bestOfLength[low] = { index, value, previous: bestOfLength[low - 1] };
  }
  const indices = new Set<number>();
  for (let chain = bestOfLength.at(-1); chain; chain = chain.previous) {
    indices.add(chain.index);
  }
  return indices;
}

/** Both snapshots' lines in one list. A line that moved is removed in one place and added in another. */
export function compareSnapshots(before: Snapshot, after: Snapshot): DifferenceLine[] {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  const oldPositions = new Map(oldLines.map(({ key }, index) => [key, index]));
  const positions = newLines.map(({ key }) => oldPositions.get(key));
  const result: DifferenceLine[] = [];
  const append = (lines: typeof oldLines, change: DifferenceLine["change"]) => {
    for (const { key: _, ...line } of lines) {
      result.push({ change, ...line });
    }
  };
  let [oldDone, newDone] = [0, 0];
  for (const index of [...longestRise(positions)].reverse().concat(newLines.length)) {
    const oldIndex = positions[index] ?? oldLines.length;
    append(oldLines.slice(oldDone, oldIndex), "removed");
    append(newLines.slice(newDone, index), "added");
    append(newLines.slice(index, index + 1), "kept");
    [oldDone, newDone] = [oldIndex + 1, index + 1];
  }
  return result;
}
