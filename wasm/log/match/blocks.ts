// The evidence that two blocks are the same: their instructions, the way to them, and their places.
import type { Node } from "../graph/code.js";
import { hasSameShape, isFree, mostTwins, type Pairing, type Side, type Test } from "./pairing.js";

function pairBlocks(pairing: Pairing, old: Node, now: Node): void {
  // A border's name would have told, had it been there before.
  if (now.name === "" || !pairing.isBorder(now)) {
    pairing.pair(old, now);
    if (hasSameShape(old, now)) {
      pairing.pairMembers(old, now);
    }
  }
}

export function pairEntries(pairing: Pairing): void {
  const [before, after] = [pairing.old.code, pairing.now.code];
  const [old, now] = [before.blocks[0], after.blocks[0]];
  if (old && now && before.hasEntry && isFree(old) && isFree(now)) {
    if (after.hasEntry || (old.isNumbered && now.isNumbered && old.place === now.place)) {
      pairing.pair(old, now);
    }
  }
}

/** Of two blocks that became one, the first lives on. Strictly, half of what is left of it must be there. */
export function pairBlocksByMembers(pairing: Pairing, isStrict: boolean): void {
  for (const now of pairing.now.free("block")) {
    const homes = now.members.flatMap(({ partner }) => (partner?.home && isFree(partner.home) ? partner.home : []));
    const [old] = homes;
    const votes = homes.filter((home) => home === old).length;
    const isSure = () =>
      4 * votes >= Math.min(old.members.length, now.members.length) &&
      2 * votes >= old.members.filter(({ partner }) => partner && partner.home !== old).length;
    if (old && (pairing.isBorder(now) ? 2 * votes > old.members.length : !isStrict || isSure())) {
      pairing.pair(old, now);
    }
  }
}

/** A preheader that has all that the old one had is that one. */
export function pairPreheader(pairing: Pairing): void {
  const [[entry], [now]] = [pairing.old.code.blocks, pairing.now.code.blocks];
  const header = now && pairing.isBorder(now) && isFree(now) && now.successors[0]?.partner;
  if (header) {
    const shapes = new Set(now.members.map(({ shape }) => shape));
    const fits = ({ successors, isNumbered, members }: Node) =>
      isNumbered &&
      successors.length === 1 &&
      successors[0] === header &&
      members.every(({ shape }) => shapes.has(shape));
    const old = pairing.old.free("block").find((block) => block !== entry && fits(block));
    if (old) {
      pairBlocks(pairing, old, now);
    }
  }
}

function pastJump(block: Node): Node {
  return isFree(block) && block.members.length === 1 && block.successors.length === 1 ? block.successors[0] : block;
}

/** Passes make and remove blocks that only jump, so the block behind one may be the one that is meant. */
function likelyTargets(old: Node, now: Node): Node[] {
  const choices = [
    [old, now],
    [pastJump(old), now],
    [old, pastJump(now)],
  ];
  const areAlike = ([one, other]: Node[]) => hasSameShape(one, other);
  const branchAlike = ([one, other]: Node[]) => one.successors.length === other.successors.length;
  return choices.find(areAlike) ?? choices.find(branchAlike) ?? choices[0];
}

export function pairSuccessors(pairing: Pairing, test: Test): void {
  const pending = pairing.now.free("block").length > 0 ? pairing.now.code.blocks.filter(({ partner }) => partner) : [];
  for (const { successors, partner } of pending) {
    const formers = partner?.successors ?? [];
    for (const [index, next] of successors.length === formers.length ? successors.entries() : []) {
      const [old, now] = likelyTargets(formers[index], next);
      if (old.role === "block" && now.role === "block" && isFree(old) && isFree(now) && test(old, now)) {
        pairBlocks(pairing, old, now);
        if (now.partner) {
          pending.push(now);
        }
      }
    }
  }
}

/** Blocks that nothing known leads to go by their numbers, or by the block before them. */
export function pairLastBlocks(pairing: Pairing): void {
  const { blocks, loop, kind } = pairing.now.code;
  if (pairing.now.free("block").length === 0) {
    return;
  }
  if (loop || kind === "machine") {
    const numbered = (side: Side) => side.free("block").filter(({ isNumbered }) => isNumbered);
    pairing.pairUnique(numbered(pairing.old), numbered(pairing.now), ({ place, name }) => `${place} ${name}`);
  }
  const following = new Map(pairing.old.code.blocks.map((block, index, all) => [all[index - 1], block]));
  for (const [index, now] of blocks.entries()) {
    const previous = blocks[index - 1]?.partner;
    const old = previous && following.get(previous);
    if (old && isFree(old) && isFree(now) && hasSameShape(old, now)) {
      pairBlocks(pairing, old, now);
    }
  }
}

/** What a new exit leads to was close behind the loop, and its number has moved by a few at most. */
export function pairBlocksBehindLoop(pairing: Pairing, unknown: readonly Node[]): void {
  const successorsOf = (blocks: readonly Node[]) => blocks.flatMap(({ successors }) => successors);
  const next = unknown.length > 0 ? successorsOf(pairing.now.code.blocks.flatMap(({ partner }) => partner ?? [])) : [];
  const behind = [...new Set([...next, ...successorsOf(next)])].filter((old) => old.isNumbered && isFree(old));
  for (const now of behind.length <= mostTwins ? unknown : []) {
    const distanceOf = ({ place }: Node) => Math.abs(place - now.place);
    const [old] = behind.filter(isFree).sort((left, right) => distanceOf(left) - distanceOf(right));
    if (old) {
      pairing.pair(old, now);
    }
  }
}
