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

/** The position nearest to `wanted` at which `width` fits between the slots, which are sorted, and its index. */
function nearestGap(taken: readonly Slot[], wanted: number, width: number) {
  let best = { x: Number.POSITIVE_INFINITY, index: 0 };
  for (let index = 0; index <= taken.length; index++) {
    const low = index > 0 ? taken[index - 1].x + taken[index - 1].width : Number.NEGATIVE_INFINITY;
    const high = index < taken.length ? taken[index].x - width : Number.POSITIVE_INFINITY;
    const x = Math.min(Math.max(wanted, low), high);
    if (low <= high && Math.abs(x - wanted) < Math.abs(best.x - wanted)) {
      best = { x, index };
    }
  }
  return best;
}

/** Places slots as near to their wishes as they can be, in order, and clear of the fixed ones. */
export function packRow(wishes: readonly Wish[], fixed: readonly Slot[]): void {
  // Neighbours that would overlap join into a run. Wide slots count most in where it goes, so that blocks line up.
  const runs: { slots: Slot[]; width: number; moment: number }[] = [];
  const start = (run: (typeof runs)[number]) => run.moment / run.width;
  for (const { slot, middle } of wishes.toSorted((left, right) => left.middle - right.middle)) {
    let run = { slots: [slot], width: slot.width, moment: (middle - slot.width / 2) * slot.width };
    for (let last = runs.at(-1); last && start(last) + last.width > start(run); last = runs.at(-1)) {
      runs.pop();
      last.moment += run.moment - last.width * run.width;
      last.width += run.width;
      for (const joined of run.slots) {
        last.slots.push(joined);
      }
      run = last;
    }
    runs.push(run);
  }
  const taken = fixed.toSorted((left, right) => left.x - right.x);
  for (const run of runs) {
    let { x, index } = nearestGap(taken, Math.round(start(run)), run.width);
    taken.splice(index, 0, { x, width: run.width });
    for (const slot of run.slots) {
      slot.x = x;
      x += slot.width;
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
  const tracks: { low: number; high: number }[][] = [];
  for (const bundle of [...bundles.values()].sort((left, right) => left.rank - right.rank)) {
    const track =
      1 + tracks.findLastIndex((used) => used.some(({ low, high }) => low <= bundle.high && bundle.low <= high));
    tracks[track] ??= [];
    tracks[track].push(bundle);
    for (const segment of bundle.members) {
      segment.track = track;
    }
  }
  return tracks.length;
}
