// What can be pointed at, and what lights up with it.
import type { Span } from "passlens";
import type { Place } from "passlens/render";

/** In C, or in the source that IR was made from. The column 0 stands for the whole line. */
export interface Position {
  line: number;
  column: number;
}

/** An instruction or a block if `serial` is not 0, else a position if there is one, and else a place in the input. */
export interface Subject extends Place {
  serial: number;
  at?: Position;
}

export interface Lit {
  serials: ReadonlySet<number>;
  /** Of the input. */
  lines: ReadonlySet<number>;
  /** Of C, or of the source that IR was made from. */
  spans: readonly Span[];
  /** The line that is itself pointed at, or 0. */
  ownLine: number;
}

function isBefore(line: number, column: number, otherLine: number, otherColumn: number): boolean {
  return line < otherLine || (line === otherLine && column < otherColumn);
}

export function holds(span: Span, { line, column }: Position): boolean {
  return !isBefore(line, column, span.line, span.column) && isBefore(line, column, span.endLine, span.endColumn);
}

export function isWithin(inner: Span, outer: Span): boolean {
  return holds(outer, inner) && !isBefore(outer.endLine, outer.endColumn, inner.endLine, inner.endColumn);
}

/** A statement stands for itself by its first line, and not by all that is in it. */
export function firstLineOf(span: Span): Span {
  return span.endLine > span.line ? { ...span, endLine: span.line, endColumn: 2 ** 30 } : span;
}
