// Finds the row that a remark speaks of, by its line of the input.
import type { Remark } from "passlens";
import type { SourceNote } from "../../steps/source-notes.js";

const mostOnOneRow = 8;

/** A remark quotes code between backticks. Every second part is such code. */
export function partsOfRemark(message: string): string[] {
  return message.split(/`([^`]+)`/);
}

export function plainWords(message: string): string {
  return partsOfRemark(message).join("");
}

/** For an editor of IR, where a remark is about a whole line. */
export function lineNotes(remarks: readonly Remark[], present: (message: string) => string): SourceNote[] {
  return remarks
    .filter(({ line }) => line > 0)
    .map(({ kind, line, message }) => {
      return { kind, text: present(message), span: { line, column: 1, endLine: line, endColumn: 2 ** 30 } };
    });
}

/** Each remark goes to the first of the rows that came from its line. One whose line has none goes nowhere. */
export function anchorRemarks<Row extends { line?: number }>(remarks: readonly Remark[], rows: readonly Row[]) {
  const byLine = new Map<number, Remark[]>();
  for (const remark of remarks.filter(({ line }) => line > 0)) {
    const known = byLine.get(remark.line) ?? [];
    if (known.length < mostOnOneRow) {
      byLine.set(remark.line, [...known, remark]);
    }
  }
  const anchors = new Map<Row, Remark[]>();
  for (const row of rows) {
    const own = byLine.get(row.line ?? 0);
    if (own) {
      anchors.set(row, own);
      byLine.delete(row.line ?? 0);
    }
  }
  return anchors;
}
