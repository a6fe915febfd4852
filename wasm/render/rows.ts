// Packing in one dimension: boxes along a row, and horizontal edge segments into the tracks between two rows.

/** Something that occupies the span from `x` to `x + width` of a row. */
export interface Slot {
  x: number;
  width: number;
}

export interface Wish {
  slot: Slot;
  /** Where the slot's middle would best be. */
  middle: number;
}

/** How many of the items pass a test that none passes after one has failed. */
function countPassing<T>(items: readonly T[], passes: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/** The position nearest to `wanted` at which `width` fits between the slots, which are sorted, and its index. */
function nearestGap(taken: readonly Slot[], wanted: number, width: number) {
  const lowOf = (index: number) => (index > 0 ? taken[index - 1].x + taken[index - 1].width : Number.NEGATIVE_INFINITY);
  const highOf = (index: number) => (index < taken.length ? taken[index].x - width : Number.POSITIVE_INFINITY);
  const placeIn = (index: number) => ({ x: Math.min(Math.max(wanted, lowOf(index)), highOf(index)), index });
  const start = countPassing(taken, ({ x }) => x < wanted);
  let right = start;
  while (lowOf(right) > highOf(right)) {
    right++;
  }
  const best = placeIn(right);
  for (let left = start - 1; left >= 0 && wanted - highOf(left) <= Math.abs(best.x - wanted); left--) {
    if (lowOf(left) <= highOf(left)) {
      return placeIn(left);
    }
  }
  return best;
}

/** Places slots as near to their wishes as they can be, in order, and clear of the fixed ones. */
export function packRow(wishes: readonly Wish[], fixed: readonly Slot[]): void {
  const sorted = wishes.toSorted((left, right) => left.middle - right.middle);
  // Neighbours that would overlap join into a run. Wide slots count most in where it goes, so that blocks line up.
  const runs: { count: number; width: number; moment: number }[] = [];
  const start = (run: (typeof runs)[number]) => run.moment / run.width;
  for (const { slot, middle } of sorted) {
    let run = { count: 1, width: slot.width, moment: (middle - slot.width / 2) * slot.width };
    for (let last = runs.at(-1); last && start(last) + last.width > start(run); last = runs.at(-1)) {
      runs.pop();
      last.moment += run.moment - last.width * run.width;
      last.width += run.width;
      last.count += run.count;
      run = last;
    }
    runs.push(run);
  }
  const taken = fixed.toSorted((left, right) => left.x - right.x);
  let placed = 0;
  for (const run of runs) {
    let { x, index } = nearestGap(taken, Math.round(start(run)), run.width);
    taken.splice(index, 0, { x, width: run.width });
    for (const end = placed + run.count; placed < end; placed++) {
      sorted[placed].slot.x = x;
      x += sorted[placed].slot.width;
    }
  }
}

/** A horizontal piece of an edge. Those with the same `target` and end may share a track. */
export interface Segment {
  from: number;
  to: number;
  target: number;
  track: number;
}

/** Gives the segments tracks, counted from the top, and says how many there are. */
export function assignTracks(segments: readonly Segment[]): number {
  const bundles = new Map<string, { members: Segment[]; low: number; high: number; rank: number }>();
  for (const segment of segments.filter(({ from, to }) => from !== to)) {
    const { from, to, target } = segment;
    // Of edges that head the same way, the one that starts furthest that way turns first; then they do not cross.
    const bundle = bundles.get(`${target} ${to}`) ?? { members: [], low: to, high: to, rank: from < to ? -from : from };
    bundle.members.push(segment);
    bundle.low = Math.min(bundle.low, from);
    bundle.high = Math.max(bundle.high, from);
    bundles.set(`${target} ${to}`, bundle);
  }
  // From each step's x to the next one's, so many tracks are used. The x of a segment's ends are whole numbers.
  const skyline = [{ x: Number.NEGATIVE_INFINITY, used: 0 }];
  let count = 0;
  for (const { members, low, high } of [...bundles.values()].sort((left, right) => left.rank - right.rank)) {
    const first = countPassing(skyline, ({ x }) => x <= low) - 1;
    const end = countPassing(skyline, ({ x }) => x <= high + 1);
    let track = 0;
    for (let index = first; index < end && skyline[index].x <= high; index++) {
      track = Math.max(track, skyline[index].used);
    }
    const kept = skyline[first].x < low ? first + 1 : first;
    skyline.splice(kept, end - kept, { x: low, used: track + 1 }, { x: high + 1, used: skyline[end - 1].used });
    for (const segment of members) {
      segment.track = track;
    }
    count = Math.max(count, track + 1);
  }
  return count;
}
