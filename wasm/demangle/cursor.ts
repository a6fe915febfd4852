// The part of a symbol that is still to be read.
import { Unreadable } from "./tree.js";

export class Cursor {
  position = 0;

  constructor(readonly text: string) {}

  get isAtEnd(): boolean {
    return this.position >= this.text.length;
  }

  /** `pattern` is a text, or an expression with the flag `y`. */
  sees(pattern: string | RegExp): boolean {
    return this.#match(pattern) !== undefined;
  }

  /** Gives what it has passed over, which is never empty. */
  skip(pattern: string | RegExp): string | undefined {
    const found = this.#match(pattern);
    this.position += found?.length ?? 0;
    return found;
  }

  expect(pattern: string | RegExp): string {
    return this.skip(pattern) ?? this.fail();
  }

  /** Passes over one of a table's codes, which have up to five letters, and gives its meaning. */
  skipCode(table: ReadonlyMap<string, string>): string | undefined {
    for (let length = 1; length <= 5; length++) {
      const code = this.text.slice(this.position, this.position + length);
      if (table.has(code)) {
        this.position += length;
        return table.get(code);
      }
    }
    return undefined;
  }

  /** A length, and then so many letters. */
  identifier(): string {
    return this.take(Number(this.expect(/\d+/y)));
  }

  take(length: number): string {
    this.position += length;
    return this.position <= this.text.length ? this.text.slice(this.position - length, this.position) : this.fail();
  }

  /** `_` is 0, `0_` is 1, and so on. */
  ordinal(radix = 10): number {
    const digits = this.expect(radix === 10 ? /\d*_/y : /[\dA-Z]*_/y).slice(0, -1);
    return digits ? Number.parseInt(digits, radix) + 1 : 0;
  }

  /** Items, until `end` has been passed over. */
  until<Item>(end: string, read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.skip(end)) {
      items.push(read());
    }
    return items;
  }

  fail(): never {
    throw new Unreadable();
  }

  #match(pattern: string | RegExp): string | undefined {
    if (typeof pattern === "string") {
      return this.text.startsWith(pattern, this.position) ? pattern : undefined;
    }
    pattern.lastIndex = this.position;
    return pattern.exec(this.text)?.[0] || undefined;
  }
}
