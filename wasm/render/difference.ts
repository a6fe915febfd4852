// What a step changed. Lines are matched by serial and text, so two that merely look alike are never confused.
import type { Snapshot, SnapshotBlock, SnapshotInstruction, SurroundingBlock } from "../schema/results.js";
import { finish, type Staged } from "./stages.js";

export interface DifferenceLine {
  change: "kept" | "added" | "removed";
  text: string;
  /** A kept line as it read before, when values and blocks may have had other numbers. */
  oldText?: string;
  /** The instruction's serial, or for a label the block's. */
  serial: number;
  line: number;
}

/** An instruction, with where it stands. */
export interface PlacedInstruction {
  snapshot: Snapshot;
  block: SnapshotBlock;
  instruction: SnapshotInstruction;
}

function successorsOf({ snapshot, block, instruction }: PlacedInstruction): string {
  return instruction === block.instructions.at(-1)
    ? block.edges.map(({ to }) => snapshot.blocks[to].serial).join()
    : "";
}

/** Disregards the numbers of unnamed values and blocks, which shift whenever one comes or goes. */
export function isSameInstruction(first: PlacedInstruction, second: PlacedInstruction): boolean {
  const [one, other] = [first.instruction, second.instruction];
  if (one.gist !== undefined) {
    return one.gist === other.gist;
  }
  if (!one.operands || !other.operands) {
    return one.text === other.text;
  }
  const unnumbered = (text: string) => text.replace(/("[^"]*")|%\d+\b/g, "$1");
  return (
    one.operands.length === other.operands.length &&
    one.operands.every((operand, index) => operand === other.operands?.[index]) &&
    (one.text === other.text ||
      (unnumbered(one.text) === unnumbered(other.text) && successorsOf(first) === successorsOf(second)))
  );
}

/** A label's line has no instruction. */
type Line = Omit<PlacedInstruction, "instruction"> & { instruction?: SnapshotInstruction };

/** Where a loop's dump in a log left some blocks out, their order is a guess, and no sign that any has moved. */
function inOrderOf(after: Snapshot, blocks: readonly SurroundingBlock[]): readonly SnapshotBlock[] {
  if (!blocks.some(({ isUnseen }) => isUnseen)) {
    return blocks;
  }
  const positions = new Map(after.blocks.map(({ serial }, index) => [serial, index]));
  let last = -1;
  const placed = blocks.map((block) => {
    last = positions.get(block.serial) ?? last;
    return { block, position: last };
  });
  return placed.sort((left, right) => left.position - right.position).map(({ block }) => block);
}

function linesOf(snapshot: Snapshot, blocks: readonly SnapshotBlock[], leftOut: ReadonlySet<number>): Line[] {
  const lines: Line[] = [];
  for (const block of blocks.filter(({ serial }) => !leftOut.has(serial))) {
    lines.push({ snapshot, block, instruction: undefined });
    for (const instruction of block.instructions) {
      lines.push({ snapshot, block, instruction });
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
  return finish(compareInStages(before, after));
}

export function* compareInStages(before: Snapshot, after: Snapshot): Staged<DifferenceLine[]> {
  // Nothing is known of what a step did to the blocks that its dump leaves out.
  const unseen = new Set(after.blocks.flatMap(({ serial, isUnseen }: SurroundingBlock) => (isUnseen ? serial : [])));
  const oldLines = linesOf(before, inOrderOf(after, before.blocks), unseen);
  const newLines = linesOf(after, after.blocks, unseen);
  const serialOf = ({ block, instruction }: Line) => (instruction ?? block).serial;
  const oldPositions = new Map(oldLines.map((line, index) => [serialOf(line), index]));
  yield;
  const positions = newLines.map((line) => {
    const position = oldPositions.get(serialOf(line));
    const isKept =
      position !== undefined &&
      (!line.instruction || isSameInstruction(oldLines[position] as PlacedInstruction, line as PlacedInstruction));
    return isKept ? position : undefined;
  });
  yield;
  const keptIndices = [...longestRise(positions)].reverse();
  yield;
  const result: DifferenceLine[] = [];
  const textOf = ({ block, instruction }: Line) => (instruction ? `  ${instruction.text}` : `${block.name}:`);
  const append = (lines: readonly Line[], change: DifferenceLine["change"], old?: Line) => {
    for (const line of lines) {
      const shown = { change, text: textOf(line), serial: serialOf(line), line: line.instruction?.line ?? 0 };
      result.push(old ? { ...shown, oldText: textOf(old) } : shown);
    }
  };
  let [oldDone, newDone] = [0, 0];
  for (const index of keptIndices.concat(newLines.length)) {
    const oldIndex = positions[index] ?? oldLines.length;
    append(oldLines.slice(oldDone, oldIndex), "removed");
    append(newLines.slice(newDone, index), "added");
    append(newLines.slice(index, index + 1), "kept", oldLines[oldIndex]);
    [oldDone, newDone] = [oldIndex + 1, index + 1];
  }
  return result;
}
