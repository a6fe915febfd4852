// Two dumps while they are being matched: what is paired so far, and what is still free.
import { type Code, mix, type Node } from "../graph/code.js";

export type Key = (node: Node) => number | string;
export type Test = (old: Node, now: Node) => boolean;

/** Among more look-alikes than this, none is picked. That keeps the work linear. */
export const mostTwins = 32;

export const isFree = (node: Node) => node.partner === undefined;
export const hasSameShape: Test = (old, now) => old.shape === now.shape;
export const isPhi = ({ text }: Node) => /= (?:phi|PHI) /.test(text);
export const isJump = ({ text }: Node) => text.startsWith("br label");

/** One jump or phi is much like another, and so is a block that has nothing else. */
export function isTelling(node: Node): boolean {
  return node.role === "block" ? node.members.length > 1 : !isJump(node) && !isPhi(node);
}

/** For what is known not to be in the other dump. */
export function setAside(node: Node): void {
  node.partner = node;
}

export function groupBy(nodes: readonly Node[], keyOf: Key): Map<number | string, Node[]> {
  const groups = new Map<number | string, Node[]>();
  for (const node of nodes) {
    const key = keyOf(node);
    const group = groups.get(key);
    if (group) {
      group.push(node);
    } else {
      groups.set(key, [node]);
    }
  }
  return groups;
}

export class Side {
  readonly instructions: Node[] = [];
  readonly #free: Record<Node["role"], Node[]>;

  constructor(readonly code: Code) {
    for (const block of code.blocks) {
      block.shape = block.essence = block.members.length;
      for (const member of block.members) {
        member.home = block;
        block.shape = mix(block.shape, member.shape);
        block.essence = mix(block.essence, member.essence);
        this.instructions.push(member);
      }
    }
    for (const node of code.nodes) {
      node.partner = undefined;
    }
    const outside = code.nodes.filter(({ role }) => role === "outside");
    this.#free = { instruction: this.instructions, block: code.blocks, argument: code.arguments, outside };
  }

  free(role: Node["role"]): Node[] {
    this.#free[role] = this.#free[role].filter(isFree);
    return this.#free[role];
  }
}

export class Pairing {
  readonly old: Side;
  readonly now: Side;
  count = 0;
  /** In a loop's dump, how far a number may have moved. Further off lie other loops, which may look the same. */
  readonly #reach: number;
  readonly #loop?: Set<Node>;
  /** For what is free: each user, and which of its operands that is. */
  #uses?: Map<Node, [Node, number][]>;

  constructor(before: Code, after: Code) {
    this.old = new Side(before);
    this.now = new Side(after);
    this.#loop = after.loop && new Set(after.loop);
    const numbered = after.loop ? after.nodes.filter(({ isNumbered, role }) => isNumbered && role !== "outside") : [];
    this.#reach = Math.max(numbered.length / 2, 4);
  }

  pair(old: Node, now: Node): void {
    old.partner = now;
    now.partner = old;
    now.serial = old.serial;
    this.count++;
  }

  isNear(old: Node, now: Node): boolean {
    const block = old.role === "instruction" ? old.home : old;
    const isClose = Math.abs(old.place - now.place) <= this.#reach;
    return !this.#loop || Boolean(block?.partner || (block?.isNumbered && isClose));
  }

  /**
   * A loop's preheader or exit. A pass may make a new one, and the old one is then out of sight with all its code, so
   * taking the one for the other would have that code removed.
   */
  isBorder(block: Node): boolean {
    return this.#loop !== undefined && !this.#loop.has(block);
  }

  /** Pairs those that have a key to themselves on both sides. */
  pairUnique(olds: readonly Node[], nows: readonly Node[], keyOf: Key, test: Test = () => true): void {
    const groups = groupBy(olds.length > 0 ? nows : [], keyOf);
    const known = groupBy(groups.size > 0 ? olds.filter((old) => groups.get(keyOf(old))?.length === 1) : [], keyOf);
    for (const [key, alike] of known) {
      const now = groups.get(key)?.[0];
      const candidates = now && alike.length <= mostTwins ? alike.filter((old) => test(old, now)) : [];
      if (now && candidates.length === 1) {
        this.pair(candidates[0], now);
      }
    }
  }

  pairUniqueNear(role: Node["role"], keyOf: Key, test: Test): void {
    const isNear: Test = (old, now) => this.isNear(old, now) && test(old, now);
    this.pairUnique(this.old.free(role), this.now.free(role), keyOf, isNear);
  }

  /** For blocks that read alike. */
  pairMembers(old: Node, now: Node): void {
    for (let index = 0; index < now.members.length && index < old.members.length; index++) {
      if (isFree(old.members[index]) && isFree(now.members[index])) {
        this.pair(old.members[index], now.members[index]);
      }
    }
  }

  /** What the known users of a free value had in its place, and is free too. */
  formerOperands(now: Node): Node[] {
    this.#uses ??= this.#findUses();
    return (this.#uses.get(now) ?? []).flatMap(([user, index]) => {
      const old = user.partner?.operands.length === user.operands.length ? user.partner.operands[index] : undefined;
      return old && isFree(old) ? old : [];
    });
  }

  #findUses(): Map<Node, [Node, number][]> {
    const found = new Map<Node, [Node, number][]>();
    for (const user of this.now.instructions) {
      for (let index = 0; index < user.operands.length; index++) {
        const operand = user.operands[index];
        if (isFree(operand)) {
          const uses = found.get(operand) ?? [];
          found.set(operand, uses);
          uses.push([user, index]);
        }
      }
    }
    return found;
  }
}
