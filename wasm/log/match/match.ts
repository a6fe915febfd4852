// Infers which blocks and instructions of a dump are those of the dump before. LLVM numbers unnamed values afresh each
// time and says nothing of what a pass did, so this goes from the surest evidence to the weakest: names; what is alike
// and has no twin; what a known user uses or a known block goes to; and at last the order within a block.
import { type Code, mix, type Node } from "../graph/code.js";
import { formerLoop } from "../graph/overlay.js";
import {
  pairBlocksBehindLoop,
  pairBlocksByMembers,
  pairEntries,
  pairLastBlocks,
  pairPreheader,
  pairSuccessors,
} from "./blocks.js";
import {
  loadsVariable,
  pairByOperands,
  pairByUsers,
  pairInOrder,
  pairReplacements,
  setAsidePromoted,
  shareOperand,
} from "./instructions.js";
import { hasSameShape, isFree, isJump, isTelling, Pairing, type Side, setAside, type Test } from "./pairing.js";

/** Evidence spreads a few instructions' distance in each round. */
const mostRounds = 6;

const shapeOf = ({ shape }: Node) => shape;
const essenceOf = ({ essence }: Node) => essence;
const hasSameOperation: Test = (old, now) => old.operation === now.operation;
const knownHomeOf = ({ home }: Node) => (home?.partner ? home.serial : -1);

function pairByNames(pairing: Pairing): void {
  const isSameKind: Test = (old, now) => old.role === now.role || old.role === "outside" || now.role === "outside";
  const named = ({ code }: Side) => code.nodes.filter(({ name }) => name !== "");
  pairing.pairUnique(named(pairing.old), named(pairing.now), ({ name }) => name, isSameKind);
  const [olds, nows] = [pairing.old.free("argument"), pairing.now.free("argument")];
  for (const [index, now] of olds.length === nows.length ? nows.entries() : []) {
    pairing.pair(olds[index], now);
  }
  pairEntries(pairing);
}

function pairAlike(pairing: Pairing): void {
  const { old: before, now: after } = pairing;
  const pairMembersOfTwins = (hashOf: (block: Node) => number) => {
    for (const block of after.code.blocks) {
      if (block.partner && hashOf(block.partner) === hashOf(block)) {
        pairing.pairMembers(block.partner, block);
      }
    }
  };
  if (after.code.loop) {
    pairing.pairUniqueNear("block", ({ place, shape }) => mix(shape, place), isTelling);
  }
  // A loop's preheader and exits are known by the loop, since other loops' look the same.
  const standsAlone: Test = (old, now) => isTelling(old) && !pairing.isBorder(now);
  pairing.pairUniqueNear("block", essenceOf, standsAlone);
  pairing.pairUniqueNear("block", shapeOf, standsAlone);
  pairMembersOfTwins(essenceOf);
  pairing.pairUniqueNear("instruction", essenceOf, isTelling);
  pairMembersOfTwins(shapeOf);
  if (after.free("instruction").length > 0) {
    const isOpen: Test = (old, now) => isFree(old) && isFree(now) && isTelling(old) && pairing.isNear(old, now);
    pairing.pairUnique(before.instructions, after.instructions, shapeOf, isOpen);
  }
}

/** From what is known to its neighbours. */
function spread(pairing: Pairing): void {
  const housed = (side: Side) => side.free("instruction").filter(({ home }) => home?.partner);
  for (let [round, count] = [0, -1]; round < mostRounds && count < pairing.count; round++) {
    count = pairing.count;
    pairBlocksByMembers(pairing, true);
    pairSuccessors(pairing, hasSameShape);
    pairByUsers(pairing, hasSameShape);
    pairByOperands(pairing, knownHomeOf);
    pairing.pairUnique(housed(pairing.old), housed(pairing.now), (node) => mix(node.shape, knownHomeOf(node)));
  }
}

/** What a loop's dump only names by a number is known by its users, or else by that number. */
function pairOutside(pairing: Pairing): void {
  const { old: before, now: after } = pairing;
  const isNumbered = ({ isNumbered }: Node) => isNumbered;
  const open = before.free("outside").some(isNumbered) ? after.code.nodes.filter(isFree) : after.free("outside");
  for (const now of open.filter(isNumbered)) {
    const old = pairing.formerOperands(now).find((old) => old.isNumbered && [old.role, now.role].includes("outside"));
    if (old) {
      pairing.pair(old, now);
    }
  }
  const unknown = after.free("outside").filter(isNumbered);
  if (unknown.length > 0) {
    const targets = new Set(after.code.blocks.flatMap(({ successors }) => successors));
    const values = before.code.nodes.filter((old) => old.isNumbered && old.role !== "block" && isFree(old));
    const [blocks, others] = [true, false].map((isBlock) => unknown.filter((now) => targets.has(now) === isBlock));
    pairing.pairUnique(values, others, ({ place }) => place);
    pairBlocksBehindLoop(pairing, blocks);
  }
}

/** The instructions of `outOfSight` can be named by the dump, but are not in it. */
function pairAll(before: Code, after: Code, outOfSight: readonly Node[] = []): void {
  const pairing = new Pairing(before, after);
  pairByNames(pairing);
  const hidden = outOfSight.flatMap(({ members }) => members).filter(isFree);
  hidden.forEach(setAside);
  setAsidePromoted(pairing);
  pairAlike(pairing);
  spread(pairing);
  // A variable is loaded alike all over a function, so such a load must wait until its block is known.
  const mustWait = (node: Node) => (after.loop ? isJump(node) : loadsVariable(node));
  pairByOperands(pairing, (node) => (mustWait(node) ? -1 : 0));
  pairSuccessors(pairing, (_, now) => !pairing.isBorder(now));
  pairBlocksByMembers(pairing, false);
  pairPreheader(pairing);
  spread(pairing);
  pairByOperands(pairing, (node) => (after.loop && isJump(node) ? -1 : 0));
  pairLastBlocks(pairing);
  pairInOrder(pairing, hasSameShape);
  spread(pairing);
  pairing.pairUniqueNear("instruction", shapeOf, (old, now) => isTelling(old) && shareOperand(old, now));
  pairByUsers(pairing, hasSameOperation);
  pairInOrder(pairing, (old, now) => hasSameOperation(old, now) && shareOperand(old, now));
  pairReplacements(pairing);
  for (const member of hidden) {
    member.partner = undefined;
  }
  pairOutside(pairing);
}

/** A loop's pass takes no instruction from a block that its dump leaves out. If one seems to, it is a look-alike. */
function rematchLoop(before: Code, after: Code, loop: readonly Node[]): void {
  const isTaken = (member: Node) => member.partner?.role === "instruction" && member.partner !== member;
  const unseen = before.blocks.filter(({ partner }) => partner?.role !== "block");
  const robbed = unseen.filter(({ members }) => members.some(isTaken));
  const former = robbed.length > 0 ? formerLoop(before, loop) : new Set<Node>();
  if (robbed.some((block) => !former.has(block))) {
    for (const node of after.nodes) {
      node.serial = 0;
    }
    const outOfSight = unseen.filter((block) => !former.has(block));
    pairAll(before, after, outOfSight);
  }
}

/** Selection makes new instructions, but each block's first machine block names the block that it is for. */
function matchSelected(before: Code, after: Code): void {
  const origins = new Map(before.blocks.map((block) => [block.text.replaceAll('"', ""), block]));
  // Passes that the log leaves out may have given the blocks other numbers.
  const keepsNumbers = after.blocks.every(({ name }) => !/^\d+$/.test(name) || origins.has(name));
  for (const block of after.blocks) {
    const origin = origins.get(block.name);
    if (origin && (keepsNumbers || !origin.isNumbered)) {
      block.serial = origin.serial;
      origins.delete(block.name);
    }
  }
}

/** Many dumps differ from the last only in their heading, or in the numbers of metadata. */
function readAlike(before: Code, after: Code): boolean {
  const isSame = (old: Node, now: Node) =>
    old.role === now.role && old.essence === now.essence && old.wording === now.wording && old.name === now.name;
  const isSameNode = (now: Node, index: number) =>
    now.role === "block"
      ? before.nodes[index].role === "block" && now.text === before.nodes[index].text
      : isSame(before.nodes[index], now);
  return !after.loop && before.nodes.length === after.nodes.length && after.nodes.every(isSameNode);
}

/** Gives what `after` has in common with `before` the serials that it has there. */
export function match(before: Code, after: Code): void {
  if (readAlike(before, after)) {
    for (const [index, node] of after.nodes.entries()) {
      node.serial = before.nodes[index].serial;
    }
  } else if (before.kind === after.kind) {
    pairAll(before, after);
    if (after.loop) {
      rematchLoop(before, after, after.loop);
    }
  } else if (after.kind === "machine") {
    matchSelected(before, after);
  }
  // Code that a loop's dump leaves out may go on naming what is gone, which must not be paired again.
  before.nodes.forEach(setAside);
  after.nodes.forEach(setAside);
}
