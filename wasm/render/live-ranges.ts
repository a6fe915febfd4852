// Puts live ranges beside allocated code, in a lane for each register and as few as the stack needs. The allocator
// counts in the instructions that selection left; some of those have gone since, and spills and reloads have come.
import type { RegisterRole, Snapshot, SnapshotInstruction, Step } from "../schema/results.js";
import { loopDepths } from "./graphs.js";
import { keyOf, type Place } from "./places.js";

export interface AllocatedRow {
  text: string;
  serial: number;
  line: number;
  loopDepth: number;
  /** That the instruction reaches a stack slot, or else what the allocator added it for; or that the label heads a loop. */
  tag?: "spill" | "reload" | "split" | "recompute" | "loop";
}

export interface LiveBar extends Place {
  name: string;
  location: string;
  lane: number;
  firstRow: number;
  lastRow: number;
  /** Whether the value is somewhere else for another part of its life. */
  isSplit: boolean;
}

export interface LiveRanges {
  rows: AllocatedRow[];
  /** Each lane's location. The registers of one role stand together. */
  lanes: string[];
  /** The role in the ABI of each register among them. */
  roles: Record<string, RegisterRole | undefined>;
  bars: LiveBar[];
  /** As `stats` counts them. */
  spills: number;
  reloads: number;
}

/** One that writes a slot is a spill, even if it reads one too. */
function tagOf({ spills, reloads, added }: SnapshotInstruction): AllocatedRow["tag"] {
  if (spills || reloads) {
    return spills ? "spill" : "reload";
  }
  return added && (added === "copy" ? "split" : "recompute");
}

/** The function after the steps `legalize`, `select` and `allocate`, and the last of these. */
export interface Allocation {
  legal: Snapshot;
  selected: Snapshot;
  allocated: Snapshot;
  step: Step;
}

/** For each spill, reload and copy, the place in the input of the value that it moves. */
function movedPlaces({ legal, step }: Allocation): Map<number, number | string> {
  const values = [...legal.arguments, ...legal.blocks.flatMap(({ instructions }) => instructions)];
  const places = new Map(values.map((value) => [value.serial, keyOf(value)]));
  const moves = step.derivations.filter(({ kind }) => kind === "spilled");
  return new Map(moves.map(({ from, to }) => [to, places.get(from) ?? 0]));
}

export function findLiveRanges(allocation: Allocation): LiveRanges {
  const { selected, allocated } = allocation;
  const order = selected.blocks.flatMap(({ instructions }) => instructions.map(({ serial }) => serial));
  const positions = new Map(order.map((serial, position) => [serial, position]));
  const moves = movedPlaces(allocation);
  const rows: AllocatedRow[] = [];
  const traffic = { spills: 0, reloads: 0 };
  const depths = loopDepths(allocated.blocks);
  for (const [index, { serial, name, instructions }] of allocated.blocks.entries()) {
    const { depth: loopDepth, isHeader } = depths[index];
    rows.push({ text: `${name}:`, serial, line: 0, loopDepth, tag: isHeader ? "loop" : undefined });
    for (const instruction of instructions) {
      const { serial, text, line, spills = 0, reloads = 0 } = instruction;
      rows.push({ text: `  ${text}`, serial, line, loopDepth, tag: tagOf(instruction) });
      traffic.spills += spills;
      traffic.reloads += reloads;
    }
  }

  // An instruction that has gone counts as lying between the rows of its nearest neighbours.
  const rowOf = new Map(rows.map(({ serial }, row) => [serial, row]));
  const [rowAtOrBefore, rowAtOrAfter] = [new Int32Array(order.length), new Int32Array(order.length)];
  for (let position = 0; position < order.length; position++) {
    rowAtOrBefore[position] = rowOf.get(order[position]) ?? rowAtOrBefore[position - 1] ?? 0;
    const mirrored = order.length - 1 - position;
    rowAtOrAfter[mirrored] = rowOf.get(order[mirrored]) ?? rowAtOrAfter[mirrored + 1] ?? rows.length - 1;
  }

  /** A piece reaches to the move that brings its value, or takes it away, if that is among the moves next to it. */
  const reach = (row: number, direction: 1 | -1, place: Place, location: string) => {
    const wanted =
      location === "stack" ? [direction < 0 ? "spill" : "reload"] : ["split", direction < 0 ? "reload" : "spill"];
    for (let next = row + direction; rows[next] && !positions.has(rows[next].serial); next += direction) {
      if (moves.get(rows[next].serial) === keyOf(place) && wanted.includes(rows[next].tag ?? "")) {
        return next;
      }
    }
    return row;
  };

  const isLabel = (row: number) => !rows[row].text.startsWith(" ");
  const bars: LiveBar[] = [];
  const stacked: LiveBar[][] = [];
  for (const { name, line, span, pieces } of allocated.intervals ?? []) {
    const isSplit = pieces.some(({ location }) => location !== pieces[0].location);
    const own = pieces.flatMap(({ location, ranges }) =>
      ranges.flatMap(({ first, last }) => {
        const [start, end] = [positions.get(first), positions.get(last)];
        if (start === undefined || end === undefined || location === "recomputed") {
          return [];
        }
        const firstRow = isSplit ? reach(rowAtOrAfter[start], -1, { line, span }, location) : rowAtOrAfter[start];
        const lastRow = isSplit ? reach(rowAtOrBefore[end], 1, { line, span }, location) : rowAtOrBefore[end];
        return firstRow <= lastRow
          ? [{ name, line, ...(span && { span }), location, lane: 0, firstRow, lastRow, isSplit }]
          : [];
      }),
    );
    const joined: LiveBar[] = [];
    for (const bar of own.sort((first, second) => first.firstRow - second.firstRow)) {
      const last = joined.at(-1);
      if (last?.location === bar.location && bar.firstRow === last.lastRow + 2 && isLabel(bar.firstRow - 1)) {
        last.lastRow = Math.max(last.lastRow, bar.lastRow);
      } else {
        joined.push(bar);
        bars.push(bar);
      }
    }
    stacked.push(joined.filter(({ location }) => location === "stack"));
  }
  const allPieces = (allocated.intervals ?? []).flatMap(({ pieces }) => pieces);
  const roles = Object.fromEntries(allPieces.map(({ location, role }) => [location, role]));
  const rankOf = (location: string) => ["arguments", "scratch", "preserved"].indexOf(roles[location] ?? "");
  const lanes = [...new Set(bars.map(({ location }) => location))]
    .filter((location) => location !== "stack")
    .sort(new Intl.Collator("en", { numeric: true }).compare)
    .sort((left, right) => rankOf(left) - rankOf(right));
  for (const bar of bars) {
    bar.lane = lanes.indexOf(bar.location);
  }
  const stackEnds: number[] = [];
  for (const own of stacked.filter(({ length }) => length > 0).sort((a, b) => a[0].firstRow - b[0].firstRow)) {
    const free = stackEnds.findIndex((end) => end < own[0].firstRow);
    const slot = free < 0 ? stackEnds.length : free;
    stackEnds[slot] = own[own.length - 1].lastRow;
    for (const bar of own) {
      bar.lane = lanes.length + slot;
    }
  }
  return { rows, lanes: lanes.concat(stackEnds.map(() => "stack")), roles, bars, ...traffic };
}
