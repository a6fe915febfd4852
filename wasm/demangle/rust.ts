// Rust's two schemes: the older, which escapes a path's text in a C++ name and ends with a hash, and v0, which starts
// with `_R`. Hashes, the crates' own too, are left out.
import { table } from "./codes.js";
import { Cursor } from "./cursor.js";
import { decodePunycode } from "./punycode.js";
import { mostNodes } from "./tree.js";

const escapes = table("SP @; BP *; RF &; LT <; GT >; LP (; RP ); C ,");
const basicTypes =
  table(`a i8; b bool; c char; d f64; e str; f f32; h u8; i isize; j usize; l i32; m u32; n i128; o u128;
  p _; s i16; t u16; u (); v ...; x i64; y u64; z !`);
const namespaces = table("C closure; S shim");
const base62 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

function unescaped(part: string): string {
  return part
    .replace(/^_\$/, "$")
    .replaceAll("..", "::")
    .replace(/\$u([\da-f]+)\$|\$([A-Z]+)\$/g, (whole, number, code) =>
      number ? String.fromCodePoint(Number.parseInt(number, 16)) : (escapes.get(code) ?? whole),
    );
}

function readOlderScheme(cursor: Cursor): string {
  cursor.expect(/__?ZN/y);
  const parts: string[] = [];
  while (!cursor.skip(/17h[\da-f]{16}E(?=\.|$)/y)) {
    parts.push(unescaped(cursor.identifier()));
  }
  return parts.length > 0 ? parts.join("::") : cursor.fail();
}

/** It reads what follows `_R`, since back references count from there. */
class PathReader extends Cursor {
  #partCount = 0;
  /** How many lifetimes the enclosing `for<...>`s have declared. */
  #lifetimeCount = 0;

  /** A value's generic arguments follow `::`, and a type's do not. */
  path(isValue = false): string {
    switch (this.#tag()) {
      case "B":
        return this.#earlier(() => this.path(isValue));
      case "C":
        this.#optionalNumber("s");
        return this.#name();
      case "N":
        return this.#nestedPath(isValue);
      case "I":
        return `${this.path(isValue)}${isValue ? "::" : ""}<${this.until("E", () => this.#argument()).join(", ")}>`;
      case "M":
        this.#skipPlaceOfImplementation();
        return `<${this.#type()}>`;
      case "X":
        this.#skipPlaceOfImplementation();
        return `<${this.#type()} as ${this.path()}>`;
      case "Y":
        return `<${this.#type()} as ${this.path()}>`;
      default:
        return this.fail();
    }
  }

  #count(parts = 1): void {
    this.#partCount += parts;
    if (this.#partCount > mostNodes) {
      this.fail();
    }
  }

  #tag(): string {
    this.#count();
    return this.expect(/./y);
  }

  /** `_` is 0, `0_` is 1, and so on. */
  #number(): number {
    const digits = [...this.expect(/[\da-z]*_/iy).slice(0, -1)];
    return digits.length > 0 ? digits.reduce((sum, digit) => sum * 62 + base62.indexOf(digit), 0) + 1 : 0;
  }

  #optionalNumber(tag: string): number {
    return this.skip(tag) ? this.#number() + 1 : 0;
  }

  #name(): string {
    const isEncoded = this.skip("u");
    const length = Number(this.expect(/0|\d+/y));
    this.skip("_");
    const text = this.take(length);
    const split = text.lastIndexOf("_");
    this.#count(isEncoded ? length : 0);
    return isEncoded ? decodePunycode(text.slice(0, Math.max(split, 0)), text.slice(split + 1)) : text;
  }

  /** Reads what stands at the place that a back reference names. */
  #earlier(read: () => string): string {
    const own = this.position - 1;
    const place = this.#number();
    const after = this.position;
    this.position = place < own ? place : this.fail();
    const text = read();
    this.position = after;
    return text;
  }

  #skipPlaceOfImplementation(): void {
    this.#optionalNumber("s");
    this.path();
  }

  #nestedPath(isValue: boolean): string {
    const namespace = this.expect(/[a-z]/iy);
    const parent = this.path(isValue);
    const number = this.#optionalNumber("s");
    const name = this.#name();
    if (/[a-z]/.test(namespace)) {
      return name ? `${parent}::${name}` : parent;
    }
    return `${parent}::{${namespaces.get(namespace) ?? namespace}${name && `:${name}`}#${number}}`;
  }

  #argument(): string {
    if (this.skip("L")) {
      return this.#lifetime(this.#number()) || "'_";
    }
    return this.skip("K") ? this.#constant() : this.#type();
  }

  /** Lifetimes count back from the one declared last; 0 is one that was erased. */
  #lifetime(number: number): string {
    const index = number <= this.#lifetimeCount ? this.#lifetimeCount - number : this.fail();
    return number === 0 ? "" : `'${index < 26 ? base62[10 + index] : `_${index}`}`;
  }

  #withLifetimes(read: () => string): string {
    const count = this.#optionalNumber("G");
    this.#count(count);
    this.#lifetimeCount += count;
    const names = Array.from({ length: count }, (_, index) => this.#lifetime(count - index));
    const text = read();
    this.#lifetimeCount -= count;
    return count > 0 ? `for<${names.join(", ")}> ${text}` : text;
  }

  #constant(): string {
    const tag = this.#tag();
    if (tag === "B" || tag === "p") {
      return tag === "p" ? "_" : this.#earlier(() => this.#constant());
    }
    const sign = this.skip("n") ? "-" : "";
    const number = BigInt(`0x0${this.expect(/[\da-f]{0,32}_/y).slice(0, -1)}`);
    if (tag === "b" || tag === "c") {
      return tag === "b" ? String(number !== 0n) : `'${String.fromCodePoint(Number(number))}'`;
    }
    return /^[iu]/.test(basicTypes.get(tag) ?? "") ? sign + number : this.fail();
  }

  #functionType(): string {
    const safety = this.skip("U") ? "unsafe " : "";
    const convention = this.skip("K") ? `extern "${this.skip("C") ?? this.#name().replaceAll("_", "-")}" ` : "";
    const parameters = this.until("E", () => this.#type()).join(", ");
    return `${safety}${convention}fn(${parameters})${this.skip("u") ? "" : ` -> ${this.#type()}`}`;
  }

  /** Its associated types join its generic arguments. */
  #trait(): string {
    let text = this.path();
    while (this.skip("p")) {
      text = `${text.endsWith(">") ? `${text.slice(0, -1)}, ` : `${text}<`}${this.#name()} = ${this.#type()}>`;
    }
    return text;
  }

  #type(): string {
    if (this.sees(/[CMXYNI]/y)) {
      return this.path();
    }
    const tag = this.#tag();
    switch (tag) {
      case "B":
        return this.#earlier(() => this.#type());
      case "R":
      case "Q": {
        const lifetime = this.skip("L") ? this.#lifetime(this.#number()) : "";
        return `&${lifetime && `${lifetime} `}${tag === "Q" ? "mut " : ""}${this.#type()}`;
      }
      case "P":
        return `*const ${this.#type()}`;
      case "O":
        return `*mut ${this.#type()}`;
      case "A":
        return `[${this.#type()}; ${this.#constant()}]`;
      case "S":
        return `[${this.#type()}]`;
      case "T": {
        const types = this.until("E", () => this.#type());
        return `(${types.join(", ")}${types.length === 1 ? "," : ""})`;
      }
      case "F":
        return this.#withLifetimes(() => this.#functionType());
      case "D": {
        const traits = this.#withLifetimes(() => this.until("E", () => this.#trait()).join(" + "));
        this.expect("L");
        const lifetime = this.#lifetime(this.#number());
        return `dyn ${traits}${lifetime && ` + ${lifetime}`}`;
      }
      default:
        return basicTypes.get(tag) ?? this.fail();
    }
  }
}

/** The path of a Rust symbol. Nothing for one that cannot be read, or is nested too deeply for the stack. */
export function demangleRust(symbol: string): string | undefined {
  const newer = /^__?R/.exec(symbol)?.[0];
  if (!newer && !/17h[\da-f]{16}E/.test(symbol)) {
    return undefined;
  }
  try {
    return newer ? new PathReader(symbol.slice(newer.length)).path(true) : readOlderScheme(new Cursor(symbol));
  } catch {
    return undefined;
  }
}
