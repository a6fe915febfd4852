// A C++ symbol once it is read. Substitutions share nodes, so it is a graph with no cycles.

/** How an expression is written. In `format`, `$1` is the first part, and `#1` the same as an operand, in parentheses. */
export interface Form {
  kind: "form";
  format: string;
  parts: Node[];
  /** Whether it needs no parentheses as an operand. */
  isSimple?: boolean;
}

export interface FunctionType {
  kind: "function";
  result?: Node;
  parameters: Node[];
  /** What follows the parameters, such as ` const`. */
  qualifiers: Node[];
}

export interface Template {
  kind: "template";
  name: Node;
  arguments: Node[];
}

export type Node =
  | Form
  | FunctionType
  | Template
  | { kind: "word"; text: string; isSimple?: boolean }
  | { kind: "scoped"; scope: Node; name: Node }
  /** A function's name with its type. */
  | { kind: "encoding"; name: Node; type: FunctionType }
  | { kind: "lambda"; parameters: Node[]; number: number }
  /** A pointer, a reference or a qualifier: `text` is what it adds to the declarator. */
  | { kind: "modified"; type: Node; text: string }
  | { kind: "member"; owner: Node; type: Node }
  | { kind: "array"; element: Node; length: Node }
  | { kind: "parameter"; index: number }
  /** The arguments that a parameter pack stands for, or any other list. */
  | { kind: "list"; items: Node[] }
  | { kind: "expansion"; pattern: Node }
  | { kind: "pack size"; pack: Node };

export class Unreadable extends Error {}

/** A few hundred letters can name a type of billions, so writing stops here. */
export const mostNodes = 100_000;

export function word(text: string, isSimple = true): Node {
  return { kind: "word", text, isSimple };
}

export function form(format: string, ...parts: Node[]): Form {
  return { kind: "form", format, parts };
}

export function list(items: Node[]): Node {
  return { kind: "list", items };
}
