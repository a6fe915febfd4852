// What can be told of IR text without compiling it, and so even while it is broken: where names are defined, and what
// is noise. Lines count from 1. Nothing is computed until it is asked for.

export const namePattern = String.raw`(?:[-\w$.]+|"[^"]*")`;
const labelLine = new RegExp(`^\\s*(${namePattern}):`);
const localLine = new RegExp(`^\\s*(%${namePattern})\\s*=`);
const topLine = new RegExp(
  `^\\s*(?:([@$!]${namePattern})\\s*=|(%${namePattern})\\s*=\\s*type\\b|attributes\\s+(#\\d+)|(?:define|declare)\\b[^@]*(@${namePattern}))`,
);

export class SourceIndex {
  readonly #source: string;
  #lines?: string[];
  #globals?: Map<string, number>;

  constructor(source: string) {
    this.#source = source;
  }

  get lines(): readonly string[] {
    this.#lines ??= this.#source.split(/\r?\n/);
    return this.#lines;
  }

  text(line: number): string {
    return this.lines[line - 1] ?? "";
  }

  /** Functions, variables, types, attribute groups and metadata, by their names with sigils. */
  get globals(): ReadonlyMap<string, number> {
    if (!this.#globals) {
      this.#globals = new Map();
      for (const [index, text] of this.lines.entries()) {
        const match = topLine.exec(text);
        if (match) {
          this.#globals.set(match[1] ?? match[2] ?? match[3] ?? match[4], index + 1);
        }
      }
    }
    return this.#globals;
  }

  labelAt(line: number): string | undefined {
    return labelLine.exec(this.text(line))?.[1].replaceAll('"', "");
  }

  /** The line of the `define` whose function a line is in, or 0. */
  functionStart(line: number): number {
    let first = line;
    while (first > 0 && !/^\s*define\b/.test(this.text(first))) {
      if (first < line && /^\s*}/.test(this.text(first))) {
        return 0;
      }
      first--;
    }
    return first;
  }

  /** The arguments, values and blocks of the function around a line. */
  localsAt(line: number): Map<string, number> {
    const locals = new Map<string, number>();
    const first = this.functionStart(line);
    for (const [, name] of this.text(first).matchAll(new RegExp(`(%${namePattern})\\s*[,)]`, "g"))) {
      if (!this.globals.has(name)) {
        locals.set(name, first);
      }
    }
    for (let at = first + 1; first > 0 && at <= this.lines.length && !/^(?:}|define\b)/.test(this.text(at)); at++) {
      const label = labelLine.exec(this.text(at))?.[1];
      const name = label ? `%${label}` : localLine.exec(this.text(at))?.[1];
      if (name) {
        locals.set(name, at);
      }
    }
    return locals;
  }

  definitionOf(name: string, line: number): number | undefined {
    return (name.startsWith("%") ? this.localsAt(line).get(name) : undefined) ?? this.globals.get(name);
  }

  /** The place in the front end's source that debug information gives for a line, such as `prime.c:3`. */
  originOf(line: number): string | undefined {
    const follow = (text: string, field: RegExp) => {
      const name = field.exec(text)?.[1];
      return name ? this.text(this.globals.get(name) ?? 0) : "";
    };
    const location = follow(this.text(line), /!dbg (!\d+)/);
    const number = /\bline: ([1-9]\d*)/.exec(location)?.[1];
    const scope = location.includes("DILocation") ? follow(location, /\bscope: (!\d+)/) : location;
    const file = /filename: "(?:[^"]*\/)?([^"]*)"/.exec(follow(scope, /\bfile: (!\d+)/))?.[1];
    return number && `${file ?? "line"}:${number}`;
  }

  /** Whether the function that is defined on a line is a GPU kernel, by its convention or by an old annotation. */
  isKernel(line: number): boolean {
    const name = topLine.exec(this.text(line))?.[4];
    return /^[^@]*\bptx_kernel\b/.test(this.text(line)) || this.#source.includes(`${name}, !"kernel", i32 1`);
  }

  /** What can be folded. The first line of a range stays in view. */
  foldingRanges(): { start: number; end: number; isNoise: boolean }[] {
    const ranges = [];
    let [functionStart, runStart, runKind] = [0, 0, ""];
    for (let line = 1; line <= this.lines.length + 1; line++) {
      const text = this.text(line);
      const kind = /^(?:!|attributes |\s+(?=#dbg_|(?:tail )?call void @llvm\.dbg\.))/.exec(text)?.[0] ?? "";
      // A blank line does not end the metadata.
      if (kind !== runKind && !(runKind === "!" && text === "" && this.text(line + 1).startsWith("!"))) {
        if (runKind && line - 1 > runStart) {
          ranges.push({ start: runStart, end: line - 1, isNoise: true });
        }
        // Debug records fold into the line above them, unless that opens the function's own range.
        [runStart, runKind] = [/^\s/.test(kind) && line - 1 !== functionStart ? line - 1 : line, kind];
      }
      if (text.startsWith("define")) {
        functionStart = line;
      } else if (text.startsWith("}") && functionStart > 0) {
        ranges.push({ start: functionStart, end: line - 1, isNoise: false });
        functionStart = 0;
      }
    }
    return ranges;
  }
}
