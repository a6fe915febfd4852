// C, or the source that IR was made from, to read and to point at token by token.
import { escapeMarkup, type Token, tokenizeSource } from "passlens/render";
import { type SourceNote, summarize } from "../../steps/source-notes.js";
import type { Position } from "../../steps/subject.js";
import { Listing, type ListingLine } from "./listing.js";

interface SourceLine extends ListingLine {
  at: Position;
  tokens: Token[];
}

const mostTokens = 1000;
const longestNote = 60;

export class SourceListing extends Listing<SourceLine> {
  #text?: string;
  #lines: SourceLine[] = [];

  constructor(ariaLabel: string) {
    super(ariaLabel);
    this.element.classList.add("source-listing");
  }

  showSource(text: string, notes: readonly SourceNote[] = []): void {
    if (text !== this.#text) {
      this.#text = text;
      this.#lines = tokenizeSource(text).map((tokens, index) => {
        return { text: "", line: 0, at: { line: index + 1, column: 0 }, tokens };
      });
    }
    const summaries = summarize(notes, longestNote);
    const digits = String(this.#lines.length).length;
    const markupOf = ({ at: { line }, tokens }: SourceLine) => {
      let column = 1;
      const code = tokens.slice(0, mostTokens).map(({ kind, text }) => {
        const start = column;
        column += [...text].length;
        return `<span${kind === "plain" ? "" : ` class="${kind}"`} data-at="${line}:${start}">${escapeMarkup(text)}</span>`;
      });
      const said = (summaries.get(line) ?? []).map(
        ({ kind, text }) => `<span class="source-note ${kind}-note">${escapeMarkup(text)}</span>`,
      );
      return `<span class="line-number">${String(line).padStart(digits)}</span>${code.join("")}${said.join("")}`;
    };
    this.show(this.#lines, { language: "ir", markupOf });
  }
}
