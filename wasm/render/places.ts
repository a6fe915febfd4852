// Where in the input something came from: a line of IR, or a span of C.
import type { Span } from "../schema/results.js";

export interface Place {
  line: number;
  span?: Span;
}

/** As in `3:10-3:15`. */
export function spellSpan({ line, column, endLine, endColumn }: Span): string {
  return `${line}:${column}-${endLine}:${endColumn}`;
}

export function readSpan(text: string): Span {
  const [line, column, endLine, endColumn] = text.split(/[-:]/).map(Number);
  return { line, column, endLine, endColumn };
}

/** The same for places that are the same. */
export function keyOf({ line, span }: Place): number | string {
  return span ? `${span.file ?? ""}${spellSpan(span)}` : line;
}
