// Graphs that are made from a function's blocks: marked with a step's changes, with loops folded, or as the dominator
// tree. They keep the shape of a snapshot's blocks, so that one layout and one drawing serve all.
import type { Snapshot, SnapshotBlock, SnapshotInstruction, Step } from "../schema/results.js";
import { isSameInstruction } from "./difference.js";
import { type Edge, findLoops } from "./loops.js";

/** What a pass says of a block or an instruction, which is drawn as a dot that holds the words. */
export interface GraphRemark {
  text: string;
  isDeclined: boolean;
}

export interface GraphNode extends SnapshotBlock {
  /** A node with no name has no heading. */
  name: string;
  instructions: (SnapshotInstruction & { isChanged?: boolean; remark?: GraphRemark })[];
  remark?: GraphRemark;
  mark?: "new" | "cloned" | "removed" | "folded" | "illegal" | "next" | "outside";
  /** A few words in the heading, which say what the mark or the heat shows. */
  badge?: string;
  /** From 0 to 1. */
  heat?: number;
  /** The serials of the blocks that a folded loop stands for. */
  members?: number[];
}

const mostRemovedShown = 10;

/** An instruction such as `switch` spans lines; a block shows each on one. */
export function oneLine(text: string): string {
  return text.includes("\n") ? text.replace(/\n\s*/g, " ") : text;
}

/** A snapshot of a loop in a log, as the whole function that views compare and draw. Any other stays as it is. */
export function inSurroundings(snapshot: Snapshot): Snapshot {
  const { surroundings, ...rest } = snapshot;
  const blocks = surroundings?.map(
    (block): GraphNode => (block.isUnseen ? { ...block, mark: "outside", badge: "not in this dump" } : block),
  );
  return blocks ? { ...rest, blocks } : snapshot;
}

/** One edge for each successor: a switch's cases with one destination share it. */
export function joinedEdges({ edges }: SnapshotBlock, from: number): (Edge & { label: string })[] {
  const labels = new Map<number, Set<string>>();
  for (const { to, label } of edges) {
    labels.set(to, (labels.get(to) ?? new Set<string>()).add(label));
  }
  return [...labels].map(([to, names]) => ({ from, to, label: [...names].filter(Boolean).join(", ") }));
}

function loopsOf(nodes: readonly SnapshotBlock[]) {
  const edges = nodes.flatMap(({ edges }, from) => edges.map(({ to }) => ({ from, to })));
  return { edges, ...findLoops(nodes.length, edges) };
}

/** How many loops each block is in, and whether it heads one. */
export function loopDepths(blocks: readonly SnapshotBlock[]): { depth: number; isHeader: boolean }[] {
  const { headers, enclosing } = loopsOf(blocks);
  const depths = new Map<number, number>();
  for (const header of headers.toReversed()) {
    depths.set(header, (depths.get(enclosing[header]) ?? 0) + 1);
  }
  return blocks.map((_, index) => ({
    depth: depths.get(index) ?? depths.get(enclosing[index]) ?? 0,
    isHeader: depths.has(index),
  }));
}

/** The blocks after a step, with what it made marked, and then the blocks that it removed. */
export function markChanges(before: Snapshot, after: Snapshot, derivations: Step["derivations"]): GraphNode[] {
  const oldBlocks = new Map(before.blocks.map((block) => [block.serial, block]));
  const newBlocks = new Map(after.blocks.map((block) => [block.serial, block]));
  const [originals, heirs] = [new Map<number, number>(), new Map<number, number>()];
  for (const { kind, from, to } of derivations) {
    if (kind === "cloned") {
      originals.set(to, originals.get(from) ?? from);
    } else if (kind === "merged" && oldBlocks.has(from)) {
      heirs.set(from, to);
    }
  }
  const nodes = after.blocks.map((block): GraphNode => {
    const old = oldBlocks.get(block.serial);
    if (!old) {
      const original = oldBlocks.get(originals.get(block.serial) ?? 0);
      return { ...block, mark: original ? "cloned" : "new", badge: original ? `copy of ${original.name}` : "new" };
    }
    if (before.kind !== after.kind) {
      return block;
    }
    const known = new Map(old.instructions.map((instruction) => [instruction.serial, instruction]));
    const instructions = block.instructions.map((instruction) => {
      const was = known.get(instruction.serial);
      const isKept =
        was &&
        isSameInstruction({ snapshot: before, block: old, instruction: was }, { snapshot: after, block, instruction });
      return isKept ? instruction : { ...instruction, isChanged: true };
    });
    return { ...block, instructions };
  });
  const removed = before.blocks.filter(({ serial }) => !newBlocks.has(serial));
  const ghost = { instructions: [], edges: [], mark: "removed" as const };
  for (const { serial, name } of removed.slice(0, mostRemovedShown)) {
    nodes.push({ ...ghost, serial, name, badge: heirs.has(serial) ? "merged" : "removed" });
  }
  if (removed.length > mostRemovedShown) {
    nodes.push({ ...ghost, serial: 0, name: `${removed.length - mostRemovedShown} more`, badge: "removed" });
  }
  return nodes;
}

/** Puts one node in the place of each outermost loop that `isFolded` picks by its header. */
export function foldLoops(nodes: readonly GraphNode[], isFolded: (header: GraphNode) => boolean): GraphNode[] {
  const { headers, enclosing } = loopsOf(nodes);
  const foldedInto = new Map<number, number>();
  for (const header of headers.toReversed()) {
    const outer = foldedInto.get(enclosing[header]) ?? (isFolded(nodes[header]) ? header : undefined);
    if (outer !== undefined) {
      foldedInto.set(header, outer);
    }
  }
  const owners = nodes.map((_, index) => foldedInto.get(index) ?? foldedInto.get(enclosing[index]) ?? index);
  const groups = new Map<number, GraphNode[]>();
  for (const [index, owner] of owners.entries()) {
    const group = groups.get(owner) ?? [];
    group.push(nodes[index]);
    groups.set(owner, group);
  }
  const positions = new Map([...groups.keys()].map((owner, position) => [owner, position]));
  return [...groups].map(([owner, members]) => {
    const isLoop = foldedInto.has(owner);
    const edges = members
      .flatMap(({ edges }) => edges)
      .filter(({ to }) => !isLoop || owners[to] !== owner)
      .map(({ to, label }) => ({ to: positions.get(owners[to]) ?? 0, label }));
    const badge = `loop of ${members.length} block${members.length === 1 ? "" : "s"}`;
    const folded = { instructions: [], mark: "folded" as const, badge, members: members.map(({ serial }) => serial) };
    return { ...nodes[owner], edges, ...(isLoop && folded) };
  });
}

/** Each block's immediate dominator, by Cooper, Harvey and Kennedy's iteration; -1 for the entry and the unreachable. */
export function immediateDominators(blocks: readonly SnapshotBlock[]): Int32Array {
  const { edges, order } = loopsOf(blocks);
  const predecessors = blocks.map((): number[] => []);
  for (const { from, to } of edges) {
    predecessors[to].push(from);
  }
  const ranks = new Int32Array(blocks.length);
  for (const [rank, node] of order.entries()) {
    ranks[node] = rank;
  }
  // With the latest first, the meeting of many predecessors climbs the tree once.
  for (const sources of predecessors) {
    sources.sort((left, right) => ranks[right] - ranks[left]);
  }
  const dominators = new Int32Array(blocks.length).fill(-1);
  const meet = (first: number, second: number) => {
    let [left, right] = [first, second];
    while (left !== right) {
      [left, right] = ranks[left] > ranks[right] ? [dominators[left], right] : [left, dominators[right]];
    }
    return left;
  };
  // The search starts at the entry, so what that reaches comes last in the order.
  const reached = order.slice(ranks[0] + 1);
  for (let isSettled = false; !isSettled; ) {
    isSettled = true;
    for (const node of reached) {
      const dominator = predecessors[node].filter((from) => from === 0 || dominators[from] >= 0).reduce(meet);
      isSettled &&= dominator === dominators[node];
      dominators[node] = dominator;
    }
  }
  return dominators;
}

export function dominatorTree(nodes: readonly GraphNode[]): GraphNode[] {
  const tree = nodes.map((node): GraphNode => ({ ...node, instructions: [], edges: [] }));
  for (const [to, dominator] of immediateDominators(nodes).entries()) {
    tree[dominator]?.edges.push({ to, label: "" });
  }
  return tree;
}
