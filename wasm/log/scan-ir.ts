// Reads the IR of a function or of a loop, as LLVM prints it, into blocks, instructions and what each names.

import { irName, startsAt } from "./dumps.js";
import { type Code, emptyCode, essenceOf, hashText, isDigit, Node, Unreadable } from "./graph/code.js";

const terminators = new Set(
  "ret br switch indirectbr invoke callbr resume unreachable catchswitch catchret cleanupret".split(" "),
);
const withoutResult = new Set([...terminators, "store", "call", "fence"]);
const instructionStart = new RegExp(`(?:%(${irName}) = )?(?:(?:must|no)?tail )?(#dbg_\\w+|[a-z_]+\\b)`, "y");
const continuation = /to label |cleanup$|catch |filter /y;
const label = new RegExp(`^(${irName}):(\\s*;.*)?$`);
const name = new RegExp(irName, "y");
const callee = new RegExp(`@${irName}(?=\\()`);
const endingName = new RegExp(`%(${irName})$`);

/** A definition's parameters, each with its type and attributes. */
function parametersOf(signature: string): string[] {
  const found = callee.exec(signature);
  const rest = found ? signature.slice(found.index + found[0].length + 1) : "";
  const parameters: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: sign, index } of rest.matchAll(/"[^"]*"|[,()[\]{}<>]/g)) {
    depth += "([{<".includes(sign) ? 1 : ")]}>".includes(sign) ? -1 : 0;
    if (depth < 0 || (depth === 0 && sign === ",")) {
      parameters.push(rest.slice(start, index).trim());
      start = index + 1;
    }
    if (depth < 0) {
      break;
    }
  }
  return parameters;
}

class IrScanner {
  readonly code = emptyCode("ir");
  readonly #named = new Map<string | number, Node>();
  #block?: Node;
  #members: Node[] = [];
  #operands: Node[] = [];
  #successors: Node[] = [];
  #place = -1;
  #isEnded = false;
  #isInCases = false;
  /** A loop's dump has an exit once for each edge to it. */
  #isRepeating = false;
  #isInLoop = true;

  constructor(
    readonly isLoop: boolean,
    readonly signature: string,
  ) {
    this.code.loop = isLoop ? [] : undefined;
    this.code.hasEntry = !isLoop;
    for (const text of parametersOf(signature)) {
      const [, spelled] = endingName.exec(text) ?? [];
      if (spelled) {
        const argument = this.#define(spelled, "argument", text, 0);
        argument.essence = this.code.arguments.push(argument);
      }
    }
  }

  read(whole: string, line: number): void {
    const text = whole.trim();
    if (text === "") {
      return;
    }
    if (whole[0] === " " || whole[0] === "\t") {
      if (!this.#isRepeating && !this.#readContinuation(text, whole) && !this.#readInstruction(text, line)) {
        this.#readOther(text, line);
      }
      return;
    }
    const [, spelled, comment] = label.exec(text) ?? [];
    if (spelled && (comment || !this.isLoop || !this.#block)) {
      this.#beginBlock(spelled, line);
    } else if (text.startsWith("define ") || text.startsWith("; Function Attrs:")) {
      this.code.heading = hashText(text, 0, undefined, this.code.heading);
      for (const argument of this.code.arguments) {
        argument.line = line;
      }
    } else if (text !== "}") {
      this.#readOther(text, line);
    }
  }

  finish(): Code {
    this.#endBlock();
    const { blocks, loop, foreignLines } = this.code;
    const lastLine = blocks.at(-1)?.members.at(-1)?.line ?? 0;
    this.code.foreignLines = foreignLines.filter((line) => line < lastLine);
    for (const block of loop ?? (this.code.heading ? blocks : [])) {
      if (block.successors.some(({ role }) => role !== "block")) {
        throw new Unreadable(`the branch on line ${block.members.at(-1)?.line} goes to a block that the dump lacks`);
      }
    }
    return this.code;
  }

  #readOther(text: string, line: number): void {
    if (text[0] !== ";") {
      this.code.foreignLines.push(line);
    } else if (text === "; Preheader:" || text === "; Loop:" || text === "; Exit blocks") {
      this.#isInLoop = text === "; Loop:";
    }
  }

  #nodeNamed(spelled: string): Node {
    const isNumbered = isDigit(spelled.charCodeAt(0));
    const key = isNumbered ? Number(spelled) || 0 : spelled;
    let node = this.#named.get(key);
    if (!node) {
      node = new Node();
      node.isNumbered = isNumbered;
      node.name = isNumbered ? "" : spelled;
      node.place = isNumbered ? (key as number) : this.#place;
      this.#named.set(key, node);
      this.code.nodes.push(node);
    }
    return node;
  }

  #define(spelled: string | undefined, role: Node["role"], text: string, line: number): Node {
    let node = spelled === undefined ? undefined : this.#nodeNamed(spelled);
    if (node?.role !== "outside") {
      node = new Node();
      this.code.nodes.push(node);
    }
    if (node.isNumbered) {
      this.#place = node.place;
    }
    node.place = this.#place;
    node.role = role;
    node.text = text;
    node.line = line;
    return node;
  }

  #endBlock(): void {
    if (this.#block && !this.#isRepeating && (!this.#isEnded || this.#isInCases)) {
      throw new Unreadable(
        `the block on line ${this.#block.line} has no terminator, so the dump is cut off or garbled`,
      );
    }
  }

  #beginBlock(spelled: string, line: number): void {
    this.#endBlock();
    this.#isRepeating = this.#nodeNamed(spelled).role === "block";
    if (this.#isRepeating && !this.isLoop) {
      throw new Unreadable(`line ${line} has a second block ${spelled}, as when two threads print at once`);
    }
    if (!this.#isRepeating) {
      this.#block = this.#define(spelled, "block", spelled, line);
      this.#block.members = this.#members = [];
      this.#block.successors = this.#successors = [];
      this.#isEnded = false;
      this.code.blocks.push(this.#block);
      if (this.#isInLoop) {
        this.code.loop?.push(this.#block);
      }
    }
  }

  /** The cases of a `switch`, the destinations of an `invoke`, and the clauses of a `landingpad`. */
  #readContinuation(text: string, whole: string): boolean {
    const last = this.#members.at(-1);
    if (!last || !(this.#isInCases || startsAt(continuation, text, 0))) {
      return false;
    }
    this.#isInCases &&= text[0] !== "]";
    last.text += `\n${whole.trimEnd()}`;
    this.#readOperands(last, text, 0);
    return true;
  }

  #readInstruction(text: string, line: number): boolean {
    instructionStart.lastIndex = 0;
    const [, result, opcode] = instructionStart.exec(text) ?? [];
    if (!opcode || this.#isEnded || !(result || withoutResult.has(opcode) || opcode[0] === "#")) {
      return false;
    }
    if (!this.#block) {
      // An entry with no name has the number after the arguments', which only the signature tells.
      this.#beginBlock(this.signature ? String(this.#place + 1) : "entry", line);
    }
    const instruction = this.#define(result, "instruction", text, line);
    const isCall = opcode === "call" || opcode === "invoke";
    instruction.operation = hashText((isCall && callee.exec(text)?.[0]) || opcode);
    instruction.operands = this.#operands = [];
    instruction.home = this.#block;
    this.#members.push(instruction);
    this.#isEnded = terminators.has(opcode);
    this.#isInCases = opcode === "switch" && text.endsWith("[");
    this.#readOperands(instruction, text, result ? result.length + "% = ".length : 0);
    return true;
  }

  #readOperands(instruction: Node, text: string, start: number): void {
    let hash = instruction.wording;
    let hashed = start;
    let position = start;
    for (; position < text.length && text[position] !== ";"; position++) {
      if (text[position] === '"') {
        position = Math.max(text.indexOf('"', position + 1), position);
      } else if (text[position] === "%" && startsAt(name, text, position + 1)) {
        const operand = this.#nodeNamed(text.slice(position + 1, name.lastIndex));
        this.#operands.push(operand);
        if (this.#isEnded && text.endsWith("label ", position)) {
          this.#successors.push(operand);
        }
        hash = hashText(text, hashed, position, hash);
        hashed = name.lastIndex;
        position = hashed - 1;
      }
    }
    instruction.shape = instruction.wording = hashText(text, hashed, position, hash);
    instruction.essence = essenceOf(instruction);
  }
}

/** A loop and a difference have no signature of their own, and take the function's last. Throws `Unreadable`. */
export function scanIr(text: string, firstLine: number, isLoop: boolean, signature: string): Code {
  const scanner = new IrScanner(isLoop, signature);
  let line = firstLine;
  for (const whole of text.split("\n")) {
    scanner.read(whole, line++);
  }
  return scanner.finish();
}
