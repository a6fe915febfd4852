// A dump's code as a graph, with no more understanding than it takes to know an instruction again in the next dump. So
// it suits any version of the IR and any target, and needs no type, attribute or metadata that the dump lacks.
import type { CodeKind } from "../../schema/results.js";

const none: readonly Node[] = [];

export class Node {
  /** What is outside is only named here: a type, or a value or block beyond a loop's dump. */
  role: "argument" | "block" | "instruction" | "outside" = "outside";
  text = "";
  line = 0;
  /** The name that it keeps from dump to dump. It is empty for one that LLVM numbers afresh each time. */
  name = "";
  /** Its number, or else that of the last one before it that has one. */
  place = 0;
  isNumbered = false;
  operands = none;
  /** A block's. */
  members = none;
  successors = none;
  /** An instruction's block. */
  home?: Node;

  // Hashes of an instruction, from the loosest. None depends on a number that LLVM gave.
  /** The operation, and for a call its callee. */
  operation = 0;
  /** The text without its operands, or in machine code without its registers. */
  shape = 0;
  /** The shape with those of all that it is computed from, or in machine code with its registers. */
  essence = 0;
  /** All of the text but its operands. */
  wording = 0;
  /** The wording with the operands' serials. */
  gist = 0;

  serial = 0;
  /** The same thing in the dump before or after, while the two are being matched. */
  partner?: Node;
}

export interface Code {
  kind: CodeKind;
  /** Everything, in an order that is the same each time that the text is read. */
  nodes: Node[];
  arguments: Node[];
  blocks: Node[];
  /** Whether the first block is the function's entry. */
  hasEntry: boolean;
  /** For a loop's dump: its blocks without the preheader and the exits. */
  loop?: Node[];
  /** A hash of what is no instruction: the signature, or the frame and the blocks' live registers. */
  heading: number;
  /** The lines within it that are other output. */
  foreignLines: number[];
}

/** Why a text is no code. */
export class Unreadable extends Error {}

export function emptyCode(kind: CodeKind): Code {
  return { kind, nodes: [], arguments: [], blocks: [], hasEntry: true, heading: 0, foreignLines: [] };
}

/** The result has 30 bits, which engines keep without a box. */
export function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ Math.imul(value, 0x85ebca6b), 0x9e3779b1);
  return (product ^ (product >>> 15)) & 0x3fffffff;
}

export function isDigit(character: number): boolean {
  return character >= 0x30 && character <= 0x39;
}

/** Leaves out the numbers of metadata and attributes, which differ between a module's dump and a function's. */
export function hashText(text: string, start = 0, end = text.length, seed = 0): number {
  let hash = seed;
  for (let position = start; position < end; position++) {
    const character = text.charCodeAt(position);
    hash = Math.imul(hash ^ character, 0x01000193);
    while ((character === 0x21 || character === 0x23) && isDigit(text.charCodeAt(position + 1))) {
      position++;
    }
  }
  return mix(hash, 1);
}

/** In IR. An operand that comes later in the text has no essence yet, and a block never counts. */
export function essenceOf({ shape, operands }: Node): number {
  let essence = shape;
  for (const operand of operands) {
    essence = mix(essence, operand.role === "block" ? 0 : operand.essence);
  }
  return essence;
}

/** Gives serials to what has none, and sets the gists. */
export function settle({ nodes, blocks }: Code, nextSerial: () => number): void {
  for (const node of nodes) {
    node.serial ||= nextSerial();
  }
  for (const block of blocks) {
    for (const member of block.members) {
      member.gist = member.name ? hashText(member.name, 0, undefined, member.wording) : member.wording;
      for (const operand of member.operands) {
        member.gist = mix(member.gist, operand.serial);
      }
    }
  }
}
