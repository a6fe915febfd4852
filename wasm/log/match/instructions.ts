// The evidence that two instructions are the same: their users, their operands, and their order in a block.
import { hashText, mix, type Node } from "../graph/code.js";
import { groupBy, isFree, isPhi, type Pairing, type Side, setAside, type Test } from "./pairing.js";

const [alloca, load, store] = ["alloca", "load", "store"].map((opcode) => hashText(opcode));
const lookAhead = 48;

export function loadsVariable({ operation, operands }: Node): boolean {
  return operation === load && operands.at(-1)?.operation === alloca;
}

/** The loads and stores of a variable that is gone are gone too, however much they look like those that stay. */
export function setAsidePromoted({ old: before, now: after }: Pairing): void {
  const slotsOf = (side: Side) => side.free("instruction").filter(({ operation }) => operation === alloca);
  const shapes = new Set(slotsOf(after).map(({ shape }) => shape));
  const gone = new Set(slotsOf(before).filter(({ name, shape }) => name !== "" || !shapes.has(shape)));
  for (const old of gone.size > 0 && after.code.hasEntry ? before.free("instruction") : []) {
    const address = old.operands.at(-1);
    if ((old.operation === load || old.operation === store) && address && gone.has(address)) {
      setAside(old);
    }
  }
}

/** Of several values that became one, the first lives on, since it dominates the others. */
export function pairByUsers(pairing: Pairing, test: Test): void {
  for (const now of pairing.now.free("instruction").toReversed()) {
    const candidates = pairing.formerOperands(now).filter((old) => old.role === "instruction" && test(old, now));
    if (candidates.length > 0) {
      const first = candidates.reduce((best, old) => (old.place < best.place ? old : best));
      pairing.pair(first, now);
    }
  }
}

/** Pairs, in their order, the instructions of one zone that do the same to the same. The zone -1 must wait. */
export function pairByOperands(pairing: Pairing, zoneOf: (node: Node) => number): void {
  const isMachine = pairing.now.code.kind === "machine";
  const keyOf = (node: Node) =>
    node.operands.reduce(
      (key, { serial }) => mix(key, serial),
      mix(isMachine ? node.essence : node.shape, zoneOf(node)),
    );
  const nows = pairing.now.free("instruction");
  const shapes = new Set(nows.map(({ shape }) => shape));
  const mayFit = (old: Node) => zoneOf(old) >= 0 && shapes.has(old.shape);
  const olds = nows.length > 0 ? pairing.old.free("instruction").filter(mayFit).reverse() : [];
  // The last of a group is taken first, and one from a known block is the likelier.
  const known = groupBy(
    [...olds.filter(({ home }) => !home?.partner), ...olds.filter(({ home }) => home?.partner)],
    keyOf,
  );
  for (const now of nows) {
    const isReady = zoneOf(now) >= 0 && (isMachine || now.operands.length > 0) && !now.operands.some(isFree);
    const alike = isReady ? known.get(keyOf(now)) : undefined;
    const old = alike?.at(-1);
    if (old && (pairing.isNear(old, now) || now.operands.some(({ role }) => role === "instruction"))) {
      pairing.pair(old, now);
      alike?.pop();
    }
  }
}

/** Two that have no operands count, and so do two terminators. */
export const shareOperand: Test = (old, now) => {
  const isLast = (node: Node) => node === node.home?.members.at(-1);
  const operands = new Set(old.operands);
  const isShared = now.operands.some(({ partner }) => partner && operands.has(partner));
  return isShared || now.operands.length === 0 || (isLast(old) && isLast(now));
};

/** Within each known block, takes the first that fits after the last that is known. */
export function pairInOrder(pairing: Pairing, test: Test): void {
  for (const block of new Set(pairing.now.free("instruction").map(({ home }) => home))) {
    const olds = block?.partner?.members ?? [];
    const positions = new Map(olds.map((old, index) => [old, index]));
    let next = 0;
    for (const now of olds.length > 0 ? (block?.members ?? []) : []) {
      const old = now.partner ?? olds.slice(next, next + lookAhead).find((old) => isFree(old) && test(old, now));
      if (old && isFree(now)) {
        pairing.pair(old, now);
      }
      next = ((old && positions.get(old)) ?? next - 1) + 1;
    }
  }
}

/** A new instruction that alone took over an old one's users in the same block, as a shift does a product's. */
export function pairReplacements(pairing: Pairing): void {
  for (const now of pairing.now.free("instruction").toReversed()) {
    const [old, other] = new Set(pairing.formerOperands(now));
    if (old && !other && old.home?.partner === now.home && !isPhi(now) && shareOperand(old, now)) {
      pairing.pair(old, now);
    }
  }
}
