// Lays out one loop's body, or the whole graph, with each inner loop already reduced to a box. What is left has no
// cycles, so boxes go in rows. An edge that skips rows runs down a straight lane that boxes keep clear of, and all
// edges to one node share that lane. Edges turn only between rows. Back edges have lanes right of all else, and so have
// those that find the region full of lanes, since each lane among the boxes costs time in every row that it passes.
import { assignTracks, packRow, type Segment, type Slot, type Wish } from "./rows.js";
import type { Staged } from "./stages.js";

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** A place on the top or bottom side of a box, counted from its left. */
export interface Port {
  box: Box;
  offset: number;
}

/** The part of an edge that lies directly in one region. */
export interface Leg {
  /** The node at the edge's far end. */
  target: number;
  /** Absent where the edge comes in through the region's top. */
  from?: Port;
  /** Absent where the edge leaves through the region's bottom. */
  to?: Port;
  /** Whether it goes back up, to the region's header or to that of a loop with no box of its own. */
  isBack: boolean;
  points: Point[];
}

const boxMargin = 14;
const laneWidth = 14;
const padding = 8;
const labelRoom = 22;
const arrowRoom = 16;
const trackPitch = 7;
const mostTrackRoom = 140;
const mostLanesAmongBoxes = 64;

interface Lane extends Slot {
  firstRow: number;
  endRow: number;
  isAside?: boolean;
}

/** A leg with the rows that it starts and ends in, and its turns, each in the gap above some row. */
interface Route {
  leg: Leg;
  fromRow: number;
  toRow: number;
  lane?: Lane;
  turns: { gap: number; segment: Segment }[];
}

function listsOf<T>(count: number): T[][] {
  return Array.from({ length: count }, () => []);
}

/** Puts each box one row below the lowest of those that lead to it. */
function assignRows(boxes: readonly Box[], legs: readonly Leg[]) {
  const rowOf = new Map(boxes.map((box) => [box, 0]));
  const row = (box: Box) => rowOf.get(box) ?? 0;
  const successors = new Map(boxes.map((box): [Box, Box[]] => [box, []]));
  for (const { from, to, isBack } of legs) {
    if (from && to && !isBack) {
      successors.get(from.box)?.push(to.box);
    }
  }
  const rows: Box[][] = [];
  for (const [box, below] of successors) {
    rows[row(box)] ??= [];
    rows[row(box)].push(box);
    for (const successor of below) {
      rowOf.set(successor, Math.max(row(successor), row(box) + 1));
    }
  }
  const routes = legs.map(
    (leg): Route => ({
      leg,
      fromRow: leg.from ? row(leg.from.box) : -1,
      toRow: leg.to ? row(leg.to.box) : rows.length,
      turns: [],
    }),
  );
  return { rows, routes };
}

function portX({ box, offset }: Port): number {
  return box.x + offset;
}

/** Gives the boxes and lanes their x, a row at a time, each under what leads to it. Returns the lanes among them. */
function placeColumns(rows: readonly Box[][], routes: readonly Route[]): Lane[] {
  const lanes = new Map<number, Lane>();
  const arriving = listsOf<Route>(rows.length + 1);
  for (const route of routes.filter(({ leg }) => !leg.isBack).sort((left, right) => left.fromRow - right.fromRow)) {
    arriving[route.toRow].push(route);
    if (route.toRow > route.fromRow + 1) {
      route.lane = lanes.get(route.leg.target);
      if (!route.lane) {
        route.lane = { x: 0, width: laneWidth, firstRow: route.fromRow + 1, endRow: route.toRow };
        lanes.set(route.leg.target, route.lane);
        arriving[route.fromRow + 1].push(route);
      }
    }
  }

  // The port only breaks ties, so that a box's successors stand in the order of its ports.
  const origin = ({ from }: Leg) =>
    from ? from.box.x + from.box.width / 2 + (from.offset - from.box.width / 2) / 1e3 : 1;
  let passing: Lane[] = [];
  for (const [row, boxes] of rows.entries()) {
    passing = passing.filter(({ endRow }) => endRow > row);
    const pulls = new Map(boxes.map((box) => [box, { sum: 0, count: 0 }]));
    const opened: Lane[] = [];
    const wishes: Wish[] = [];
    for (const { leg, lane, toRow } of arriving[row]) {
      const pull = leg.to && toRow === row ? pulls.get(leg.to.box) : undefined;
      if (pull && leg.from && leg.to) {
        pull.sum += origin(leg) + leg.to.box.width / 2 - leg.to.offset;
        pull.count += 1;
      } else if (lane && !pull && passing.length + opened.length >= mostLanesAmongBoxes) {
        lane.isAside = true;
      } else if (lane && !pull) {
        opened.push(lane);
        wishes.push({ slot: lane, middle: leg.from ? portX(leg.from) : origin(leg) });
      }
    }
    const slots = boxes.map((box) => ({ x: 0, width: box.width + 2 * boxMargin }));
    for (const [index, { sum, count }] of [...pulls.values()].entries()) {
      wishes.push({ slot: slots[index], middle: sum / Math.max(count, 1) });
    }
    packRow(wishes, passing);
    for (const [index, box] of boxes.entries()) {
      box.x = slots[index].x + boxMargin;
    }
    passing = passing.concat(opened);
  }
  return [...lanes.values()].filter(({ isAside }) => !isAside);
}

/** Finds a route's turns. `middle` is the x of its lane, if it has one. */
function planTurns(route: Route, middle: number | undefined) {
  const { leg, fromRow, toRow } = route;
  const stops = [leg.from && portX(leg.from), middle, leg.to && portX(leg.to)].filter((x) => x !== undefined);
  for (let index = 1; index < stops.length; index++) {
    const gap = index === 1 && leg.from ? fromRow + 1 : toRow;
    route.turns.push({ gap, segment: { from: stops[index - 1], to: stops[index], target: leg.target, track: 0 } });
  }
  return { firstX: stops[0], lastX: stops[stops.length - 1] };
}

/**
 * Positions the boxes, which come in an order that only back edges go against, and fills in the legs' points.
 * Returns the region's size; its top left corner is the origin.
 */
export function* layOutRegion(boxes: readonly Box[], legs: readonly Leg[]): Staged<{ width: number; height: number }> {
  const { rows, routes } = assignRows(boxes, legs);
  yield;
  const slots: Slot[] = [...boxes, ...placeColumns(rows, routes)];
  yield;
  const left = slots.reduce((least, { x }) => Math.min(least, x), Number.POSITIVE_INFINITY) - padding - boxMargin;
  let width = 0;
  for (const slot of slots) {
    slot.x -= left;
    width = Math.max(width, slot.x + slot.width + boxMargin);
  }
  const asides = new Map<Lane | number, number>();
  const middleOf = ({ leg, lane }: Route) => {
    if (!leg.isBack && !lane?.isAside) {
      return lane && lane.x + laneWidth / 2;
    }
    const key = lane ?? leg.target;
    asides.set(key, asides.get(key) ?? width + asides.size * padding);
    return asides.get(key);
  };
  const ends = routes.map((route) => planTurns(route, middleOf(route)));
  width += (asides.size + 1) * padding;

  const segments = listsOf<Segment>(rows.length + 1);
  for (const { gap, segment } of routes.flatMap(({ turns }) => turns)) {
    segments[gap].push(segment);
  }
  let height = 0;
  const gaps = segments.map((crossing, gap) => {
    const tracks = assignTracks(crossing);
    const pitch = Math.min(trackPitch, mostTrackRoom / tracks);
    const top = height + (gap === 0 ? padding + 2 : labelRoom);
    const rowTop = top + Math.ceil(Math.max(tracks - 1, 0) * pitch) + (gap === rows.length ? padding + 2 : arrowRoom);
    height = rowTop;
    for (const box of rows[gap] ?? []) {
      box.y = rowTop;
      height = Math.max(height, rowTop + box.height);
    }
    return { top, pitch };
  });

  yield;
  for (const [index, { leg, turns }] of routes.entries()) {
    leg.points.push({ x: ends[index].firstX, y: leg.from ? leg.from.box.y + leg.from.box.height : 0 });
    for (const { gap, segment } of turns.filter(({ segment }) => segment.from !== segment.to)) {
      const y = gaps[gap].top + segment.track * gaps[gap].pitch;
      leg.points.push({ x: segment.from, y }, { x: segment.to, y });
    }
    leg.points.push({ x: ends[index].lastX, y: leg.to ? leg.to.box.y : height });
  }
  return { width, height };
}
