// The index of a log: under each banner, where each function's text lies. It looks at the start of each line, and reads
// no instruction.
import type { Reach } from "../schema/results.js";
import { type Banner, readBanners } from "./banners.js";
import { endOfLine } from "./recognize.js";

/** The text of one function, or of one loop, in one dump. A difference is what -print-changed=diff writes. */
export interface Part {
  form: "function" | "loop" | "machine" | "difference";
  /** Absent for a loop or a difference, until its owner has been worked out. */
  name?: string;
  start: number;
  end: number;
  line: number;
  lastLine: number;
}

export interface ModuleText {
  id: string;
  start: number;
  end: number;
  /** False if the log ends within it. */
  isWhole: boolean;
  /** Whether lines of other output lie between its definitions. */
  isMixed: boolean;
}

export interface Dump extends Banner {
  line: number;
  /** Where the next banner's line starts. */
  bodyEnd: number;
  parts: Part[];
  module?: ModuleText;
}

export const irName = String.raw`(?:[-\w$.]+|"[^"\n]*")`;
const definedName = new RegExp(`[^@\\n]*@(${irName})\\(`, "y");
const machineOpening = "# Machine code for function ";
const loopOpening = new RegExp(`; Preheader:|; Loop:|${irName}: +; preds`, "y");
const moduleLine = /[;@%$!^]|\r?$|(?:define|declare|attributes|target|module asm|source_filename|uselistorder\w*) /my;
// biome-ignore lint/suspicious/noControlCharactersInRegex: -print-changed=cdiff colours its lines
export const colour = /\x1b\[[\d;]*m/g;
const differenceLine = new RegExp(
  String.raw`\*\*\* IR for function |(?:${colour.source})?[-+ ](?: {2}[%#a-z]|# Machine code|${irName}:\s)`,
  "y",
);

export function startsAt(pattern: RegExp, text: string, position: number): boolean {
  pattern.lastIndex = position;
  return pattern.test(text);
}

/** A symbol as banners and machine code write it, without the quotation marks and escapes of IR. */
function unquote(name: string): string {
  const decode = (escapes: string) =>
    new TextDecoder().decode(Uint8Array.from(escapes.split("\\").slice(1), (digits) => Number.parseInt(digits, 16)));
  return name.startsWith('"')
    ? name.slice(1, -1).replace(/\\\\|(?:\\[\dA-F]{2})+/g, (escapes) => (escapes === "\\\\" ? "\\" : decode(escapes)))
    : name;
}

/** Reads one dump's lines in order. */
class BodyReader {
  /** The part whose last line has not come yet. */
  #open?: Part;
  /** The line "; Function Attrs", which belongs to the definition after it. */
  #attributes = { start: 0, line: -1 };
  #hasOtherOutput = false;
  #isOver = false;

  constructor(
    readonly text: string,
    readonly dump: Dump,
  ) {}

  read(start: number, end: number, line: number): void {
    if (this.#open && this.#continues(this.#open, start)) {
      this.#open.end = end;
      this.#open.lastLine = line;
      if (this.#closes(this.#open, start)) {
        this.#open = undefined;
        this.#extendModule(end);
      }
    } else if (!this.#isOver) {
      this.#open = undefined;
      this.#readOutsideParts(start, end, line);
    }
  }

  /** `isLast` if no banner follows. */
  finish(isLast: boolean): void {
    const { module } = this.dump;
    if (module && isLast) {
      const text = this.text.slice(module.start, module.end + 1);
      const lacksAttributes = /\) [^\n]{0,80}#\d/.test(text) && !text.includes("\nattributes #");
      const lacksMetadata = /, !\w+ !\d/.test(text) && !/\n!\d+ = /.test(text);
      module.isWhole = text.endsWith("\n") && !lacksAttributes && !lacksMetadata;
    }
    if (module && this.#open) {
      module.isWhole = false;
    }
  }

  #continues({ form }: Part, start: number): boolean {
    const { text } = this;
    const first = text[start];
    if (form === "difference") {
      return " -+\x1b\r\n".includes(first);
    }
    return !(
      (first === "d" && text.startsWith("define ", start)) ||
      (first === ";" && text.startsWith("; ModuleID", start))
    );
  }

  #closes({ form }: Part, start: number): boolean {
    const first = this.text[start];
    return form === "machine"
      ? first === "#" && this.text.startsWith("# End machine code", start)
      : form === "function" && first === "}";
  }

  #extendModule(end: number): void {
    const { module } = this.dump;
    if (module) {
      module.end = end;
      module.isMixed ||= this.#hasOtherOutput;
    }
  }

  #begin(form: Part["form"], name: string | undefined, start: number, end: number, line: number): void {
    const { parts, module, subject } = this.dump;
    // What follows a function's dump is other output, such as that of -debug.
    if (parts.length > 0 && !module && form !== "difference" && /name$|function|loop/.test(subject.kind)) {
      this.#isOver = true;
    } else {
      this.#open = { form, name, start, end, line, lastLine: line };
      parts.push(this.#open);
    }
  }

  #readOutsideParts(start: number, end: number, line: number): void {
    const { text, dump } = this;
    if (text.startsWith("define ", start)) {
      definedName.lastIndex = start;
      const [, name] = definedName.exec(text) ?? [];
      const first = this.#attributes.line === line - 1 ? this.#attributes : { start, line };
      if (name) {
        this.#begin("function", unquote(name), first.start, end, first.line);
      }
    } else if (text.startsWith("; Function Attrs:", start)) {
      this.#attributes = { start, line };
    } else if (text.startsWith("; ModuleID = ", start)) {
      // A module after the dump is the tool's own output.
      this.#isOver = dump.module !== undefined || dump.parts.length > 0;
      if (!this.#isOver) {
        dump.module = { id: text.slice(start, end).trim(), start, end, isWhole: true, isMixed: false };
      }
    } else if (dump.module) {
      if (!startsAt(moduleLine, text, start)) {
        this.#hasOtherOutput = true;
      } else if (end > start + 1) {
        this.#extendModule(end);
      }
    } else if (text.startsWith(machineOpening, start)) {
      const words = text.slice(start + machineOpening.length, end);
      this.#begin("machine", words.slice(0, Math.max(words.lastIndexOf(":"), 0)), start, end, line);
    } else if (dump.parts.length === 0 && startsAt(loopOpening, text, start)) {
      this.#begin("loop", undefined, start, end, line);
    } else if ((dump.parts[0]?.form ?? "difference") === "difference" && startsAt(differenceLine, text, start)) {
      const isHeading = text[start] === "*";
      this.#begin("difference", undefined, isHeading ? end + 1 : start, end, isHeading ? line + 1 : line);
    }
  }
}

function countLines(text: string, start: number, end: number): number {
  let count = 0;
  for (let position = start; position < end; position = endOfLine(text, position) + 1) {
    count++;
  }
  return count;
}

/** Gives the number of the line after the dump. */
function readBody(text: string, dump: Dump): number {
  const reader = new BodyReader(text, dump);
  const { bodyEnd } = dump;
  let { line } = dump;
  // The older pass manager starts a cycle's first function on the banner's own line.
  for (let position = dump.end; position < bodyEnd; line++) {
    const end = endOfLine(text, position);
    reader.read(position, end, line);
    position = end + 1;
  }
  reader.finish(bodyEnd === text.length);
  return line;
}

export function indexDumps(text: string): Dump[] {
  const banners = readBanners(text);
  let line = 1 + countLines(text, 0, banners[0]?.start ?? 0);
  return banners.map((banner, index) => {
    const { start, outcome, subject } = banner;
    const bodyEnd = banners[index + 1]?.start ?? text.length;
    const dump: Dump = Object.assign(banner, { line, bodyEnd, parts: [], module: undefined });
    const hasBody = outcome === "printed" || (outcome === "invalidated" && subject.kind !== "unnamed");
    line = hasBody ? readBody(text, dump) : line + countLines(text, start, bodyEnd);
    return dump;
  });
}

/** One side of a difference. The other side's lines are left empty, so that each line keeps its number. */
export function sideOf(difference: string, side: "+" | "-"): string {
  const lines = difference.replace(colour, "").split("\n");
  return lines.map((line) => (line[0] === " " || line[0] === side ? line.slice(1) : "")).join("\n");
}

/** The module without the other output that came between its definitions. */
export function textOfModule(text: string, { start, end, isMixed }: ModuleText, parts: readonly Part[]): string {
  if (!isMixed) {
    return `${text.slice(start, end)}\n`;
  }
  const ownLines = (from: number, to: number) =>
    text
      .slice(from, to)
      .split("\n")
      .filter((line) => startsAt(moduleLine, line, 0))
      .join("\n");
  const pieces = parts.map(
    (part, index) => ownLines(parts[index - 1]?.end ?? start, part.start) + text.slice(part.start, part.end),
  );
  return `${pieces.join("")}${ownLines(parts.at(-1)?.end ?? start, end)}\n`;
}

/** The line that opens a definition. */
export function signatureOf(text: string, { form, start, end }: Part): string {
  return (form === "function" && /^define .*/m.exec(text.slice(start, end))?.[0]) || "";
}

export function reachOf(signature: string): Reach {
  const [, linkage = ""] = /^define (\w+)/.exec(signature) ?? [];
  if (linkage === "internal" || linkage === "private") {
    return "local";
  }
  return linkage === "available_externally" ? "borrowed" : /^(?:linkonce|weak)/.test(linkage) ? "shared" : "exported";
}
