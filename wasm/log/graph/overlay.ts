// Lays a loop's dump over the function as it was last seen. LLVM prints only the preheader, the loop and its exits, so
// the other blocks are carried along until a dump of the whole function shows them again.
import { findLoops } from "../../render/loops.js";
import { type Code, essenceOf, Node } from "./code.js";

/** The blocks of the function's loop that has most in common with the dump's. Those that the dump lacks are gone. */
export function formerLoop({ blocks }: Code, loop: readonly Node[]): Set<Node> {
  const indices = new Map(blocks.map(({ serial }, index) => [serial, index]));
  const edges = blocks.flatMap(({ successors }, from) =>
    successors.flatMap(({ serial }) => (indices.has(serial) ? { from, to: indices.get(serial) ?? 0 } : [])),
  );
  const { headers, enclosing } = findLoops(blocks.length, edges);
  const dumped = new Set(loop.map(({ serial }) => serial));
  const tallies = new Map(headers.map((header) => [header, { size: 0, shared: 0 }]));
  for (const [index, { serial }] of blocks.entries()) {
    const tally = tallies.get(index) ?? tallies.get(enclosing[index]) ?? { size: 0, shared: 0 };
    tally.size++;
    tally.shared += Number(dumped.has(serial));
  }
  let best = { header: -1, likeness: 0 };
  for (const [header, { size, shared }] of tallies) {
    const outer = tallies.get(enclosing[header]);
    if (outer) {
      outer.size += size;
      outer.shared += shared;
    }
    const likeness = shared / (size + dumped.size - shared);
    best = likeness > best.likeness ? { header, likeness } : best;
  }
  const within = new Set([best.header]);
  for (const header of headers.toReversed().filter((header) => header !== best.header)) {
    if (enclosing[header] >= 0 && within.has(enclosing[header])) {
      within.add(header);
    }
  }
  return new Set(blocks.filter((_, index) => best.header >= 0 && (within.has(index) || within.has(enclosing[index]))));
}

/** The dump's blocks take the places that they had, and a new one follows the one before it. */
function arrange(olds: readonly Node[], dumped: readonly Node[]): Node[] {
  const places = new Map(olds.map(({ serial }, index) => [serial, index]));
  const known = dumped.flatMap(({ serial }) => places.get(serial) ?? []);
  const hasNumbers = dumped.every(({ isNumbered }) => isNumbered);
  const slots = hasNumbers ? known.toSorted((left, right) => left - right) : known;
  const rows = [...olds.map((block) => [block]), []];
  for (const slot of slots) {
    rows[slot] = [];
  }
  let filled = 0;
  for (const block of hasNumbers ? dumped.toSorted((left, right) => left.place - right.place) : dumped) {
    filled += Number(places.has(block.serial));
    rows[slots[Math.max(filled - 1, 0)] ?? olds.length].push(block);
  }
  return rows.flat();
}

/** Moves the numbers of what is carried along by as much as the dump shows that they have moved. */
function estimateNumbers(blocks: readonly Node[], dumped: ReadonlySet<Node>): void {
  let shift = 0;
  let next: number | undefined;
  const shiftBy = (node: Node) => {
    if (next !== undefined && node.isNumbered) {
      shift = next - node.place;
      next = undefined;
    }
    node.place += shift;
  };
  for (const block of blocks) {
    if (dumped.has(block)) {
      const last = block.members.findLast(({ isNumbered }) => isNumbered) ?? block;
      next = last.isNumbered ? last.place + 1 : next;
    } else {
      shiftBy(block);
      block.members.forEach(shiftBy);
    }
  }
}

function copyOf(block: Node, members: readonly Node[]): Node {
  const copy = new Node();
  copy.role = "block";
  copy.text = block.text;
  copy.line = block.line;
  copy.name = block.name;
  copy.place = block.place;
  copy.isNumbered = block.isNumbered;
  copy.serial = block.serial;
  copy.successors = block.successors;
  copy.members = members;
  return copy;
}

/** Both have their serials. The result has the loop's own blocks, and copies of the others. */
export function overlay(under: Code, loop: Code): Code {
  const nodes: Node[] = [];
  const bySerial = new Map<number, Node>();
  const admit = (node: Node) => {
    if (!bySerial.has(node.serial)) {
      bySerial.set(node.serial, node);
      nodes.push(node);
    }
  };
  loop.nodes.filter(({ role }) => role !== "outside").forEach(admit);
  const former = formerLoop(under, loop.loop ?? []);
  const isCarried = ({ serial }: Node) => !bySerial.has(serial);
  const kept = under.blocks.filter((block) => !isCarried(block) || !former.has(block));
  const blocks = arrange(
    kept.map((block) => copyOf(block, block.members.filter(isCarried))),
    loop.blocks,
  );
  for (const block of blocks) {
    admit(block);
    block.members.forEach(admit);
  }
  for (const code of [under, loop]) {
    code.nodes.filter(({ role }) => role === "outside").forEach(admit);
  }
  const dumped = new Set(loop.blocks);
  const formerSerials = new Set([...former].map(({ serial }) => serial));
  const resolve = (node: Node) => bySerial.get(node.serial) ?? node;
  for (const block of blocks) {
    // The way into a loop is through its preheader, which the dump has first.
    const reroute = (node: Node) => (!dumped.has(block) && formerSerials.has(node.serial) ? loop.blocks[0] : node);
    block.successors = block.successors.map((node) => resolve(reroute(node)));
    for (const member of block.members) {
      member.operands = member.operands.map(resolve);
      member.essence = 0;
    }
  }
  // The loop's instructions now have all their operands, as they will in the next dump of the whole function.
  for (const block of blocks) {
    for (const member of block.members) {
      member.essence = essenceOf(member);
    }
  }
  if (under.hasEntry) {
    estimateNumbers(blocks, dumped);
  }
  return { ...under, nodes, arguments: loop.arguments, blocks };
}
