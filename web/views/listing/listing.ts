// Highlighted lines of code. Only the pages near the scroll position exist, so length costs little. Arrow keys move a
// cursor that points at its line, and Enter selects it.
import type { Remark } from "passlens";
import { escapeMarkup, highlight, type Language, oneLine } from "passlens/render";
import type { OriginOf } from "../../steps/origins.js";
import type { Lit, Position } from "../../steps/subject.js";
import { element } from "../common/dom.js";
import { announce, isLit } from "../common/links.js";
import { patchChildren } from "../common/patch.js";

export interface ListingLine {
  text: string;
  /** The input line that it came from, or 0. */
  line: number;
  serial?: number;
  /** For a line of a source. */
  at?: Position;
  change?: "kept" | "added" | "removed";
  /** For words that are no code. */
  remark?: Remark["kind"];
}

export interface ListingStyle<Line> {
  language: Language | ((line: Line) => Language);
  /** What to show for a line's text. */
  present?(text: string, line: Line): string;
  /** Markup in place of the highlighted text. */
  markupOf?(line: Line): string;
  /** A few words for the line's end. */
  noteOf?(line: Line, index: number): string | undefined;
  /** Markup that is laid over the lines from `start` up to `end`. */
  overlay?(start: number, end: number): string;
}

/** In pixels, as in listing.css. */
export const rowHeight = 18;
export const characterWidth = 7.25;
/** Around the lines, and beside them. */
const margin = { height: 12, width: 32 };
const remarkRow = { indent: 34, characterWidth: 5.9 };
const pageLength = 40;
const longestLine = 2000;
const tags = { kept: "div", added: "ins", removed: "del" };
const keyMoves = new Map([
  ["ArrowDown", 1],
  ["ArrowUp", -1],
  ["PageDown", 15],
  ["PageUp", -15],
  ["End", Number.POSITIVE_INFINITY],
  ["Home", Number.NEGATIVE_INFINITY],
]);

export class Listing<Line extends ListingLine = ListingLine> {
  readonly element: HTMLElement;
  readonly #sheet = element("div", { className: "sheet" });
  readonly #pages = new Map<number, HTMLElement>();
  #lines: readonly Line[] = [];
  #style: ListingStyle<Line> = { language: "ir" };
  #cursor = -1;
  /** As it was last measured, since asking the browser would have it lay the page out. */
  #view = { top: 0, height: 0 };
  /** The line to scroll to once the listing has room. */
  #wanted = -1;

  constructor(ariaLabel: string, header?: Element) {
    const properties = { className: "listing code", tabIndex: 0, role: "group", ariaLabel };
    this.element = element("div", properties, ...(header ? [header] : []), this.#sheet);
    this.element.addEventListener("scroll", () => this.#measure());
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    new ResizeObserver(() => this.#measure()).observe(this.element);
  }

  show(lines: readonly Line[], style: ListingStyle<Line>): void {
    this.#lines = lines;
    this.#style = style;
    this.#cursor = -1;
    this.#wanted = -1;
    this.#sheet.querySelector(".cursor")?.classList.remove("cursor");
    this.#sheet.style.height = `${lines.length * rowHeight}px`;
    this.#view.top = Math.min(this.#view.top, this.#lowestTop);
    this.#draw(true);
  }

  /** In pixels: how wide it must be for its first lines and their remarks, but for comments and notes at their ends. */
  get neededWidth(): number {
    const codes = [...this.#sheet.querySelectorAll("code")].map((code) => {
      const asides = [...code.querySelectorAll(".comment:last-child, .source-note")];
      return asides.reduce((rest, aside) => rest - aside.textContent.length, code.textContent.length) * characterWidth;
    });
    const remarks = [...this.#sheet.querySelectorAll(".said")].map(
      ({ textContent }) => remarkRow.indent + textContent.length * remarkRow.characterWidth,
    );
    return Math.ceil(Math.max(...codes, ...remarks, 0)) + margin.width;
  }

  get #lowestTop(): number {
    return Math.max(this.#lines.length * rowHeight + margin.height - this.#view.height, 0);
  }

  /** The line that an element of the listing is part of. */
  lineAt(part: Element): Line | undefined {
    const row = part.closest(".line");
    const [number] = [...this.#pages].find(([, page]) => page === row?.parentElement) ?? [];
    const rows = [...(row?.parentElement?.children ?? [])];
    return row && number !== undefined ? this.#lines[number * pageLength + rows.indexOf(row)] : undefined;
  }

  /** Scrolls a line into view, if it is not there. */
  reveal(index: number): void {
    const { top, height } = this.#view;
    const place = index * rowHeight;
    this.#wanted = height === 0 ? index : -1;
    // A header may take a row's room.
    if (height > 0 && index >= 0 && (place < top || place + 2.5 * rowHeight > top + height)) {
      this.element.scrollTop = place - height / 3;
      this.#measure();
    }
  }

  /** Scrolls to the first lit line, unless one is in view. */
  revealLit(lit: Lit | undefined): void {
    this.#measure();
    const [first, last] = [this.#view.top, this.#view.top + this.#view.height].map((y) => Math.floor(y / rowHeight));
    if (!this.#lines.slice(first, last).some((line) => isLit(lit, line))) {
      this.reveal(this.#lines.findIndex((line) => isLit(lit, line)));
    }
  }

  #measure(): void {
    this.#view = { top: this.element.scrollTop, height: this.element.clientHeight };
    this.#draw();
    if (this.#wanted >= 0) {
      this.reveal(this.#wanted);
    }
  }

  /** With `isNew`, the pages that are there show other lines. */
  #draw(isNew = false): void {
    const pageHeight = pageLength * rowHeight;
    const pageCount = Math.ceil(this.#lines.length / pageLength);
    const last = Math.min(Math.floor((this.#view.top + this.#view.height) / pageHeight + 0.25), pageCount - 1);
    const first = Math.max(Math.min(Math.floor(this.#view.top / pageHeight - 0.25), last), 0);
    const spare = isNew ? 0 : 2;
    for (const [number, page] of this.#pages) {
      if (number < first - spare || number > last + spare) {
        page.remove();
        this.#pages.delete(number);
      }
    }
    for (let number = first; number <= last; number++) {
      if (isNew || !this.#pages.has(number)) {
        const page = this.#pages.get(number) ?? this.#addPage(number);
        patchChildren(page, this.#markups(number * pageLength));
        announce(page, "drawn");
      }
    }
  }

  #addPage(number: number): HTMLElement {
    const page = element("div", { className: "page" });
    page.style.top = `${number * pageLength * rowHeight}px`;
    const following = Math.min(...[...this.#pages.keys()].filter((other) => other > number));
    this.#sheet.insertBefore(page, this.#pages.get(following) ?? null);
    this.#pages.set(number, page);
    return page;
  }

  #markups(start: number): string[] {
    const { language, present = (text: string) => text, markupOf, noteOf, overlay } = this.#style;
    const rows = this.#lines.slice(start, start + pageLength).map((row, offset) => {
      const { line, serial, at, change = "kept", remark } = row;
      if (remark) {
        return `<div class="line said ${remark}" data-line="${line}"><span>${escapeMarkup(row.text)}</span></div>`;
      }
      const text = present(oneLine(row.text), row);
      const shown = text.length > longestLine ? `${text.slice(0, longestLine)}…` : text;
      const link = at ? `data-at="${at.line}:${at.column}"` : `data-line="${line}"`;
      const code = markupOf?.(row) ?? highlight(shown, typeof language === "string" ? language : language(row));
      const note = noteOf?.(row, start + offset);
      return (
        `<${tags[change]} class="line" ${link}${serial ? ` data-serial="${serial}"` : ""}>` +
        `<code>${code}</code>${note ? `<small>${escapeMarkup(note)}</small>` : ""}</${tags[change]}>`
      );
    });
    return overlay ? [...rows, `<div>${overlay(start, start + rows.length)}</div>`] : rows;
  }

  #onKey(event: KeyboardEvent): void {
    const move = keyMoves.get(event.key);
    if (event.altKey || event.ctrlKey || event.metaKey || (move === undefined && event.key !== "Enter")) {
      return;
    }
    event.preventDefault();
    this.#cursor = Math.min(Math.max(this.#cursor + (move ?? 0), 0), this.#lines.length - 1);
    this.reveal(this.#cursor);
    this.#sheet.querySelector(".cursor")?.classList.remove("cursor");
    const row = this.#pages.get(Math.floor(this.#cursor / pageLength))?.children[this.#cursor % pageLength];
    if (row) {
      row.classList.add("cursor");
      announce(row, move === undefined ? "select" : "point");
    }
  }
}

/** Notes the front end's source line wherever it changes. */
export function originNotes(lines: readonly ListingLine[], originOf: OriginOf) {
  return ({ line }: ListingLine, index: number) => {
    const origin = originOf(line);
    return origin === originOf(lines[index - 1]?.line ?? 0) ? undefined : origin;
  };
}
