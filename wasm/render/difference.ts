// What a step changed. Lines are matched by serial and text, so two that merely look alike are never confused.
import type { Snapshot, SnapshotBlock, SnapshotInstruction } from "../api/types.js";

export interface DifferenceLine {
  change: "kept" | "added" | "removed";
  text: string;
  /** The instruction's serial, or for a label the block's. */
  serial: number;
  line: number;
}

/**
 * What an instruction is, apart from the numbers of unnamed values and blocks, which shift whenever one comes or goes.
 * A block's last instruction stands for its edges too.
 */
export function instructionKey({ blocks }: Snapshot, block: SnapshotBlock, instruction: SnapshotInstruction): string {
  const { serial, text, operands } = instruction;
  if (!operands) {
    return `${serial} ${text}`;
  }
  const successors = instruction === block.instructions.at(-1) ? block.edges.map(({ to }) => blocks[to].serial) : [];
  return `${serial} ${text.replace(/("[^"]*")|%\d+\b/g, "$1")} ${operands} ${successors}`;
}

function linesOf(snapshot: Snapshot) {
  const lines: (Omit<DifferenceLine, "change"> & { key: string })[] = [];
  for (const block of snapshot.blocks) {
    lines.push({ key: `block ${block.serial}`, text: `${block.name}:`, serial: block.serial, line: 0 });
    for (const instruction of block.instructions) {
      const { serial, text, line } = instruction;
      lines.push({ key: instructionKey(snapshot, block, instruction), text: `  ${text}`, serial, line });
    }
  }
  return lines;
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
    for (const { text, serial, line } of lines) {
      result.push({ change, text, serial, line });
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
