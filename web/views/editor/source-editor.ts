// What an editor is, be it Monaco or a text area.
import type { Diagnostic, Language } from "passlens";
import { textBeforeColumn } from "../../../wasm/api/columns.js";
import type { OriginOf } from "../../steps/origins.js";
import type { SourceNote } from "../../steps/source-notes.js";
import type { Lit } from "../../steps/subject.js";

export interface EditorHost {
  onEdit(text: string): void;
  /** The line under the pointer or the caret, or 0; and in C the column, if that is on a character. */
  onPoint(line: number, column?: number): void;
  onSelect(line: number): void;
  /** The user has put the caret on a line, and not by typing. */
  onCaret?(line: number): void;
  originOf: OriginOf;
  demangle(name: string): string;
}

export interface SourceEditor {
  /** Starts on another document. */
  open(text: string): void;
  setLanguage(language: Language): void;
  /** Sets the size of the type, as a multiple of the usual one. */
  enlarge(factor: number): void;
  showDiagnostics(diagnostics: readonly Diagnostic[]): void;
  showNotes(notes: readonly SourceNote[]): void;
  light(lit: Lit | undefined): void;
  /** Scrolls to a line, and with `takesFocus` puts the caret there. */
  reveal(line: number, takesFocus?: boolean): void;
}

export const placeholders: Partial<Record<Language, string>> = {
  ir: "define i32 @f(i32 %x) { … }",
  c: "int square(int x) { … }",
  cuda: "__global__ void f(float *p) { … }",
};

/** Where a message's underline starts and ends in the text of its line: the word at its column, or else all of it. */
export function stretchOf(text: string, { column, span }: Pick<Diagnostic, "column" | "span">): [number, number] {
  const start = column > 0 ? textBeforeColumn(text, column).length : text.search(/\S|$/);
  if (span && !span.file) {
    const end = span.endLine > span.line ? text.length : textBeforeColumn(text, span.endColumn).length;
    return [textBeforeColumn(text, span.column).length, end];
  }
  return [start, column > 0 ? start + (/^[%@!#]?[-\w$.]+/.exec(text.slice(start))?.[0].length ?? 1) : text.length];
}
