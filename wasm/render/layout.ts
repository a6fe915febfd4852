// A layered layout that knows about loops. Each loop is laid out alone, innermost first, and is then one box in the
// region around it. So loops are nested rectangles, and what follows a loop stands below it. Nothing is reordered to
// save crossings: that is fast, and a small change to the graph makes a small change to the picture.
import { type Edge, findLoops, type LoopNest } from "./loops.js";
import { type Box, type Leg, layOutRegion, type Point, type Port } from "./region.js";
import { finish, type Staged } from "./stages.js";

export type { Box, Edge, Point };

export interface Layout {
  width: number;
  height: number;
  nodes: Box[];
  /** For each edge, its corners, from the bottom of its source to the top of its target. */
  edges: { points: Point[]; isBack: boolean }[];
  /** Outer loops come first. Where edges cross very many loops each, only the outer ones are here. */
  loops: (Box & { header: number; depth: number })[];
}

interface Region {
  parent?: Region;
  depth: number;
  box: Box;
  members: Box[];
  legs: Leg[];
  /** Ports on this region's box, each waiting to learn where a leg inside meets the border. */
  ports: { port: Port; inside: Leg; end: 0 | -1 }[];
}

function makeRegion(parent?: Region): Region {
  const box = { x: 0, y: 0, width: 0, height: 0 };
  return { parent, depth: parent ? parent.depth + 1 : 0, box, members: [], legs: [], ports: [] };
}

/** Cuts an edge into a leg for each region that it leaves, the one that holds both its ends, and each that it enters. */
function cutIntoLegs(target: number, isBack: boolean, [source, sink]: Port[], [sourceRegion, sinkRegion]: Region[]) {
  const leaving: { region: Region; leg: Leg }[] = [];
  const entering: typeof leaving = [];
  const addLeg = (list: typeof leaving, region: Region, from?: Port, to?: Port, isBack = false) => {
    const leg = { target, from, to, isBack, points: [] };
    region.legs.push(leg);
    list.push({ region, leg });
    return leg;
  };
  const portOn = (region: Region, inside: Leg, end: 0 | -1) => {
    const port = { box: region.box, offset: 0 };
    region.ports.push({ port, inside, end });
    return port;
  };
  let [from, to, left, entered] = [source, sink, sourceRegion, sinkRegion];
  while (left !== entered) {
    if (left.parent && left.depth >= entered.depth) {
      from = portOn(left, addLeg(leaving, left, from, undefined), -1);
      left = left.parent;
    } else if (entered.parent) {
      to = portOn(entered, addLeg(entering, entered, undefined, to), 0);
      entered = entered.parent;
    }
  }
  addLeg(leaving, left, from, to, isBack);
  return leaving.concat(entering.reverse());
}

/**
 * How deep a loop may lie and have a box. An edge is cut at each box that it crosses, and a state machine's loops nest as
 * deep as it has states.
 */
function deepestBox({ headers, enclosing }: LoopNest, edges: readonly Edge[]): number {
  const [mostCrossings, tangledDepth] = [8 * edges.length + 1000, 4];
  const depths = new Map<number, number>();
  const depthOf = (header: number) => depths.get(header) ?? 0;
  for (const header of headers.toReversed()) {
    depths.set(header, depthOf(enclosing[header]) + 1);
  }
  let crossings = 0;
  for (const { from, to } of edges) {
    let [one, other] = [from, to].map((node) => (depths.has(node) ? node : enclosing[node]));
    while (one !== other) {
      [one, other] = depthOf(one) >= depthOf(other) ? [enclosing[one], other] : [one, enclosing[other]];
      if (++crossings > mostCrossings) {
        return tangledDepth;
      }
    }
  }
  return headers.length;
}

type Sizes = readonly { width: number; height: number }[];

/** Lays out any directed graph whose nodes have whole-number sizes. Node 0 is the entry. */
export function layOutGraph(sizes: Sizes, edges: readonly Edge[]): Layout {
  return finish(layOutInStages(sizes, edges));
}

export function* layOutInStages(sizes: Sizes, edges: readonly Edge[]): Staged<Layout> {
  if (sizes.length === 0) {
    return { width: 0, height: 0, nodes: [], edges: [], loops: [] };
  }
  const nest = findLoops(sizes.length, edges);
  const { order, headers, enclosing } = nest;
  const deepest = deepestBox(nest, edges);
  const nodes = sizes.map(({ width, height }) => ({ x: 0, y: 0, width, height }));
  const whole = makeRegion();
  const loops = new Map<number, Region>();
  const homes = new Map<number, Region>();
  for (const header of headers.toReversed()) {
    const outer = homes.get(enclosing[header]) ?? whole;
    if (outer.depth < deepest) {
      loops.set(header, makeRegion(outer));
    }
    homes.set(header, loops.get(header) ?? outer);
  }
  const regionOf = (node: number) => homes.get(node) ?? homes.get(enclosing[node]) ?? whole;
  const ranks = new Int32Array(nodes.length);
  for (const [rank, node] of order.entries()) {
    ranks[node] = rank;
    const loop = loops.get(node);
    loop?.parent?.members.push(loop.box);
    regionOf(node).members.push(nodes[node]);
  }

  yield;
  const portCounts = new Int32Array(nodes.length);
  const portIndices = edges.map(({ from }) => portCounts[from]++);
  const pieces = edges.map(({ from, to }, index) => {
    const offset = Math.round((nodes[from].width * (portIndices[index] + 0.5)) / portCounts[from]);
    const sink = { box: nodes[to], offset: Math.round(nodes[to].width / 2) };
    return cutIntoLegs(
      to,
      ranks[to] <= ranks[from],
      [{ box: nodes[from], offset }, sink],
      [regionOf(from), regionOf(to)],
    );
  });

  const outermostFirst = [whole, ...loops.values()];
  for (const region of outermostFirst.toReversed()) {
    Object.assign(region.box, yield* layOutRegion(region.members, region.legs));
    for (const { port, inside, end } of region.ports) {
      port.offset = inside.points.at(end)?.x ?? 0;
    }
  }
  yield;
  for (const { box, members, legs } of outermostFirst) {
    for (const point of [...members, ...legs.flatMap(({ points }) => points)]) {
      point.x += box.x;
      point.y += box.y;
    }
  }
  return {
    width: whole.box.width,
    height: whole.box.height,
    nodes,
    edges: pieces.map((legs) => ({
      // Legs meet on a vertical line, so their ends there are no corners.
      points: legs.flatMap(({ leg }, index) =>
        leg.points.slice(index > 0 ? 1 : 0, index < legs.length - 1 ? -1 : undefined),
      ),
      isBack: legs.some(({ leg }) => leg.isBack),
    })),
    loops: [...loops].map(([header, { box, depth }]) => ({ ...box, header, depth })),
  };
}
