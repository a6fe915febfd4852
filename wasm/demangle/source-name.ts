// The forms in which a user may write the name of a function.
import { Reader } from "./reader.js";
import { demangleRust } from "./rust.js";
import type { Node } from "./tree.js";
import { Writer } from "./writer.js";

/** For `int ns::Box<int>::get<char>(char) const`. What a symbol lacks, or cannot be read from it, is empty. */
export interface Spelling {
  /** `ns::Box<int>::get<char>` */
  full: string;
  /** `(char)` */
  parameters: string;
  /** ` const`; or the hash of a Rust symbol. */
  qualifiers: string;
  /** All of it. */
  signature: string;
}

export interface SourceName {
  /** `ns::Box::get` */
  bare: string;
  /** The rest costs more to read, and few of a module's functions need it. */
  spell(): Spelling;
}

function named(full: string, qualifiers = ""): Spelling {
  return { full, parameters: "", qualifiers, signature: full + qualifiers };
}

/** `<a::Point<T> as b::Show>::show::<u8>` is `a::Point::show`. */
function withoutGenerics(path: string): string {
  let [bare, depth, isInSelf] = ["", 0, path.startsWith("<")];
  for (const piece of path.split(/(->|(?:::)?<|>| as )/)) {
    if (depth === 1 && (piece === ">" || piece === " as ")) {
      isInSelf = false;
    }
    if (piece.endsWith("<") || piece === ">") {
      depth += piece === ">" ? -1 : 1;
    } else if (depth === Number(isInSelf)) {
      bare += piece;
    }
  }
  return bare;
}

/** Without template arguments, ABI tags, and the parameters of a function that is a scope. */
function bareName(node: Node): Node {
  if (node.kind === "scoped") {
    return { ...node, scope: bareName(node.scope), name: bareName(node.name) };
  }
  if (node.kind === "template" || node.kind === "encoding") {
    return bareName(node.name);
  }
  return node.kind === "form" && node.format.includes("[abi:") ? bareName(node.parts[0]) : node;
}

function write(node: Node): string {
  return new Writer().text(node);
}

function spellCpp(symbol: string): Spelling {
  const whole = new Reader(symbol).symbol();
  const signature = write(whole);
  const clones = / \[clone .*/.exec(signature)?.[0] ?? "";
  let node = whole;
  while (node.kind === "form" && node.format.includes("[clone ")) {
    [node] = node.parts;
  }
  if (node.kind !== "encoding") {
    // What the compiler makes, such as a thunk, has no name of its own, and is found only by all of its signature.
    return /^__?Z[TG]/.test(symbol) ? { ...named(symbol), signature } : named(write(node), clones);
  }
  const full = write(node.name);
  const type = { ...node.type, result: undefined };
  const unqualified = write({ ...node, type: { ...type, qualifiers: [] } });
  const qualifiers = write({ ...node, type }).slice(unqualified.length) + clones;
  return { full, parameters: unqualified.slice(full.length), qualifiers, signature };
}

function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function sourceNameOf(given: string): SourceName {
  // A symbol that starts with the byte 1 is exactly as the rest has it, which on Apple's systems has two underscores.
  const symbol = given.startsWith("\x01_") ? given.slice(1) : given;
  const path = demangleRust(symbol);
  if (path !== undefined) {
    const hash = /^__?ZN.*17(h[\da-f]{16})E/.exec(symbol)?.[1];
    return { bare: withoutGenerics(path), spell: () => named(path, hash ? `::${hash}` : "") };
  }
  if (!/^__?Z/.test(symbol)) {
    return { bare: symbol, spell: () => named(symbol) };
  }
  const bare = attempt(() => write(bareName(new Reader(symbol).leadingName()))) ?? symbol;
  return { bare, spell: () => attempt(() => spellCpp(symbol)) ?? named(bare) };
}
