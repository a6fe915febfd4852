// Remarks as rows of a listing, each under the line that it speaks of.
import type { Remark } from "passlens";
import { plainWords } from "../common/remark-places.js";
import type { ListingLine } from "./listing.js";

/** A listing's rows have one height, so a remark is broken into several. */
const rowOfWords = /\S(?:.{0,54}\S)?(?=\s|$)|\S{56}/g;

export function withRemarkRows<Line extends ListingLine>(
  lines: readonly Line[],
  remarksOf: (line: Line) => readonly Remark[] | undefined,
  present: (message: string) => string,
): (Line | ListingLine)[] {
  const rows: (Line | ListingLine)[] = [];
  for (const row of lines) {
    rows.push(row);
    for (const { kind, line, message } of remarksOf(row) ?? []) {
      for (const [text] of plainWords(present(message)).matchAll(rowOfWords)) {
        rows.push({ text, line, remark: kind });
      }
    }
  }
  return rows;
}
