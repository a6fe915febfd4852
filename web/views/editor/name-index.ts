// Where the editor's names are defined, for completion, hovers and going to a definition. These must work while the text
// is broken, when the compiler has nothing to tell. Lines count from 1. Nothing is computed until it is asked for.

export const namePattern = String.raw`(?:[-\w$.]+|"[^"]*")`;
const labelLine = new RegExp(`^\\s*(${namePattern}):`);
const localLine = new RegExp(`^\\s*(%${namePattern})\\s*=`);
const topLine = new RegExp(
  `^\\s*(?:([@$!]${namePattern})\\s*=|(%${namePattern})\\s*=\\s*type\\b|attributes\\s+(#\\d+)|(?:define|declare)\\b[^@]*(@${namePattern}))`,
);

export class NameIndex {
  #globals?: Map<string, number>;

  constructor(readonly lines: readonly string[]) {}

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

  /** The line of the `define` whose function a line is in, or 0. */
  #scopeAt(line: number): number {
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
    const first = this.#scopeAt(line);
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
}
