// Reads a machine function as `llc` prints it, for any target. Its graph comes from the blocks' own successor lists.
import { type Code, emptyCode, hashText, mix, Node, Unreadable } from "./graph/code.js";

/** Where the register allocator has numbered the instructions, each line starts with that number and a tab. */
const slotIndex = /^(?:\d+B)?\t/;
const label = /^bb\.(\d+)(?:\.(.+?))?(?: \((.*)\))?:$/;
const word = /"[^"]*"|[^\s,"]+/g;

/** An instruction's hashes, and the numbers of the blocks that it names. */
type Words = Pick<Node, "operation" | "shape" | "essence" | "wording"> & { targets: number[] };

function hashWords(text: string): Words {
  const words: Words = { operation: 0, shape: 0, essence: 0, wording: 0, targets: [] };
  for (const token of text.match(word) ?? []) {
    const [, number] = token.startsWith("%bb.") ? (/^%bb\.(\d+)/.exec(token) ?? []) : [];
    if (number) {
      words.targets.push(Number(number));
      continue;
    }
    const hash = hashText(token);
    words.wording = mix(words.wording, hash);
    if (token[0] === "%" || token[0] === "$") {
      const end = token.search(/[:(]/);
      words.essence = mix(words.essence, end < 0 ? hash : hashText(token, 0, end));
    } else if (!/^[a-z][-a-z]*$/.test(token)) {
      // Words in lower case, such as `killed`, are flags that come and go.
      words.operation ||= token === "=" ? 0 : hash;
      words.shape = mix(words.shape, hash);
      words.essence = mix(words.essence, hash);
    }
  }
  return words;
}

/** Registers keep their numbers, so most lines of a dump are those of the last. */
export type WordMemory = Map<string, Words>;

class MachineScanner {
  readonly code = emptyCode("machine");
  readonly #numbered = new Map<number, Node>();
  #block?: Node;
  #members: Node[] = [];

  constructor(readonly memory: WordMemory) {}

  read(whole: string, line: number): void {
    const unnumbered = whole.replace(slotIndex, "");
    const text = unnumbered.trim();
    const heading = unnumbered.startsWith("bb.") && label.exec(text);
    if (heading) {
      this.#beginBlock(heading, line);
    } else if (text === "" || text[0] === ";" || text.startsWith("# End machine code")) {
      return;
    } else if (!this.#block || text.startsWith("liveins:")) {
      this.code.heading = hashText(text, 0, undefined, this.code.heading);
    } else if (text.startsWith("successors:")) {
      const numbers = text.split(";")[0].match(/(?<=%bb\.)\d+/g) ?? [];
      this.#block.successors = numbers.map((number) => this.#blockNumbered(Number(number)));
    } else if (unnumbered[0] === " ") {
      this.#readInstruction(text, line);
    } else {
      this.code.foreignLines.push(line);
    }
  }

  finish(): Code {
    const broken = this.code.blocks.find(({ successors }) => successors.some(({ role }) => role !== "block"));
    if (broken) {
      throw new Unreadable(`the block on line ${broken.line} has a successor that the dump lacks`);
    }
    return this.code;
  }

  #blockNumbered(number: number): Node {
    let block = this.#numbered.get(number);
    if (!block) {
      block = Object.assign(new Node(), { place: number, isNumbered: true });
      this.#numbered.set(number, block);
      this.code.nodes.push(block);
    }
    return block;
  }

  /** Its name is that of the IR's block that it was made for. */
  #beginBlock([text, number, name, attributes = ""]: RegExpExecArray, line: number): void {
    const block = this.#blockNumbered(Number(number));
    if (block.role === "block") {
      throw new Unreadable(`line ${line} has a second block bb.${number}, as when two threads print at once`);
    }
    block.role = "block";
    block.text = text.slice(0, -1);
    block.line = line;
    block.name = name ?? /%ir-block\.(\d+)/.exec(attributes)?.[1] ?? "";
    block.members = this.#members = [];
    this.#block = block;
    this.code.blocks.push(block);
  }

  #wordsOf(text: string): Words {
    let words = this.memory.get(text);
    if (!words) {
      words = hashWords(text);
      this.memory.set(text, words);
    }
    return words;
  }

  #readInstruction(text: string, line: number): void {
    const instruction = new Node();
    const { operation, shape, essence, wording, targets } = this.#wordsOf(text);
    instruction.operation = operation;
    instruction.shape = shape;
    instruction.essence = essence;
    instruction.wording = wording;
    instruction.role = "instruction";
    instruction.text = text;
    instruction.line = line;
    instruction.operands = targets.map((number) => this.#blockNumbered(number));
    instruction.home = this.#block;
    instruction.place = this.code.nodes.push(instruction);
    this.#members.push(instruction);
  }
}

/** Throws `Unreadable`. */
export function scanMachine(text: string, firstLine: number, memory: WordMemory): Code {
  const scanner = new MachineScanner(memory);
  let line = firstLine;
  for (const whole of text.split("\n")) {
    scanner.read(whole, line++);
  }
  return scanner.finish();
}
