// A block's values and their uses, partway through the legalizer. The snapshots on both sides of the step hold the
// instructions, and its log says which action made each new one and which pieces took an old one's place.
import type { Snapshot, SnapshotInstruction, Step } from "../schema/results.js";
import type { GraphNode } from "./graphs.js";

export interface LegalizerAction {
  /** The instruction that it rewrites. */
  serial: number;
  message: string;
  /** Its place among all the function's actions. */
  rank: number;
}

interface Placed {
  instruction: SnapshotInstruction;
  /** The block's serial, or 0 for an argument. */
  block: number;
}

function placesOf(snapshot: Snapshot): Map<number, Placed> {
  const places = new Map(snapshot.arguments.map((instruction) => [instruction.serial, { instruction, block: 0 }]));
  for (const { serial: block, instructions } of snapshot.blocks) {
    for (const instruction of instructions) {
      places.set(instruction.serial, { instruction, block });
    }
  }
  return places;
}

export class Legalization {
  /** The blocks in which something happens. */
  readonly blocks: { serial: number; name: string; actions: LegalizerAction[] }[];
  readonly #old: Map<number, Placed>;
  readonly #new: Map<number, Placed>;
  /** For an instruction, the rank of the action that rewrites it, or that makes it. */
  readonly #rewrittenAt = new Map<number, number>();
  readonly #madeAt = new Map<number, number>();
  readonly #pieces = new Map<number, number[]>();

  constructor(before: Snapshot, after: Snapshot, { actions, derivations, remarks }: Step) {
    this.#old = placesOf(before);
    this.#new = placesOf(after);
    const blocks = new Map<number, Legalization["blocks"][number]>(
      after.blocks.map(({ serial, name }) => [serial, { serial, name, actions: [] }]),
    );
    let done = 0;
    for (const [rank, { serial, derivationCount, made }] of actions.entries()) {
      this.#rewrittenAt.set(serial, rank);
      for (const product of made) {
        this.#madeAt.set(product, rank);
      }
      for (const { kind, from, to } of derivations.slice(done, derivationCount)) {
        if (kind === "merged" && from === serial) {
          const pieces = this.#pieces.get(from) ?? [];
          pieces.push(to);
          this.#pieces.set(from, pieces);
        }
      }
      done = derivationCount;
      blocks.get(this.#old.get(serial)?.block ?? 0)?.actions.push({ serial, rank, message: remarks[rank].message });
    }
    this.blocks = [...blocks.values()].filter(({ actions }) => actions.length > 0);
  }

  /** The graph of one of `blocks` after `count` of its actions. Edges run from a value to its users. */
  graph({ serial: block, actions }: Legalization["blocks"][number], count: number): GraphNode[] {
    const lastRank = actions[count - 1]?.rank ?? -1;
    const isFinished = count === actions.length;
    const isDone = (rank = Number.POSITIVE_INFINITY) => isFinished || rank <= lastRank;
    const nodes = new Map<number, GraphNode>();
    const add = (instruction: SnapshotInstruction, mark?: GraphNode["mark"]) => {
      const { serial } = instruction;
      const node = { serial, name: "", instructions: [{ ...instruction, isChanged: mark === "new" }], edges: [], mark };
      nodes.set(serial, node);
      return node;
    };
    for (const [serial, place] of this.#new) {
      const madeAt = this.#madeAt.get(serial);
      // What the last action made is shown even where it stands in another block, as a stack slot does.
      if (madeAt === lastRank) {
        add(place.instruction, "new");
      } else if (place.block === block && isDone(madeAt ?? this.#rewrittenAt.get(serial))) {
        add(place.instruction);
      }
    }
    for (const [serial, place] of this.#old) {
      const rank = this.#rewrittenAt.get(serial);
      if (place.block === block && !isDone(rank)) {
        add(place.instruction, serial === actions[count].serial ? "next" : rank === undefined ? undefined : "illegal");
      }
    }

    const uses: [GraphNode, number][] = [];
    for (const [user, { instructions }] of [...nodes]) {
      const { text, operands = [] } = instructions[0];
      // A phi's operands come from other blocks, or from an earlier trip through this one.
      for (const operand of /^\S+ = phi /.test(text) ? [] : operands) {
        const isGone = !nodes.has(operand) && this.#old.get(operand)?.block === block;
        for (const used of isGone ? (this.#pieces.get(operand) ?? []) : [operand]) {
          const place = this.#old.get(used) ?? this.#new.get(used);
          const node = nodes.get(used) ?? (place && add(place.instruction, "outside"));
          if (node) {
            uses.push([node, user]);
          }
        }
      }
    }
    const positions = new Map([...nodes.keys()].map((serial, position) => [serial, position]));
    for (const [node, user] of uses) {
      node.edges.push({ to: positions.get(user) ?? 0, label: "" });
    }
    return [...nodes.values()];
  }
}
