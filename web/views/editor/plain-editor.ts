// An editor that is a plain text area, for phones, where Monaco does not work. The numbers of the lines in sight stand
// beside it, and their marks lie behind it, on an unseen copy of their text.
import type { Diagnostic, Language } from "passlens";
import { languageNames } from "../../../wasm/api/languages.js";
import { type SourceNote, summarize } from "../../steps/source-notes.js";
import type { Lit } from "../../steps/subject.js";
import { element } from "../common/dom.js";
import { type EditorHost, placeholders, type SourceEditor, stretchOf } from "./source-editor.js";

/** In pixels, as in plain-editor.css. */
const lineHeight = 20;
const longestNote = 60;

export function isPhone(): boolean {
  return matchMedia("(max-width: 600px), (hover: none) and (pointer: coarse)").matches;
}

export class PlainEditor implements SourceEditor {
  readonly #area = element("textarea", {
    ariaLabel: languageNames.ir,
    wrap: "off",
    spellcheck: false,
    autocapitalize: "off",
  });
  readonly #numbers = element("div", { className: "numbers", ariaHidden: "true" });
  readonly #marks = element("div", { className: "marks", ariaHidden: "true" });
  readonly #root: HTMLElement;
  /** Of the text, once they have been asked for. */
  #lines?: string[];
  #diagnostics: readonly Diagnostic[] = [];
  #notes = new Map<number, SourceNote[]>();
  #lit?: Lit;

  constructor(room: HTMLElement, { onEdit, onSelect, onCaret }: EditorHost) {
    const area = this.#area;
    area.setAttribute("autocorrect", "off");
    area.oninput = () => {
      this.#lines = undefined;
      onEdit(area.value);
      this.#draw();
    };
    area.onscroll = () => this.#draw();
    area.onclick = () =>
      area.selectionStart === area.selectionEnd &&
      onCaret?.(area.value.slice(0, area.selectionStart).split("\n").length);
    this.#numbers.onclick = ({ target }) =>
      target !== this.#numbers && onSelect(Number((target as Element).textContent));
    this.#root = element("div", { className: "plain-editor" }, this.#numbers, element("div", {}, this.#marks, area));
    room.replaceChildren(this.#root);
    new ResizeObserver(() => this.#draw()).observe(area);
  }

  open(text: string): void {
    this.#area.value = text;
    this.#lines = undefined;
    this.#area.scrollTo(0, 0);
    this.#draw();
  }

  setLanguage(language: Language): void {
    Object.assign(this.#area, { ariaLabel: languageNames[language], placeholder: placeholders[language] ?? "" });
  }

  enlarge(factor: number): void {
    this.#root.style.zoom = `${factor}`;
  }

  showDiagnostics(diagnostics: readonly Diagnostic[]): void {
    this.#area.ariaInvalid = String(diagnostics.some(({ severity }) => severity === "error"));
    this.#diagnostics = diagnostics.filter(({ severity }) => severity !== "note");
    this.#draw();
  }

  showNotes(notes: readonly SourceNote[]): void {
    this.#notes = summarize(notes, longestNote);
    this.#draw();
  }

  light(lit: Lit | undefined): void {
    this.#lit = lit;
    this.#draw();
  }

  reveal(line: number, takesFocus = false): void {
    const area = this.#area;
    if (takesFocus) {
      // A caret, since the next letter would replace a selection.
      const start = area.value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0);
      area.setSelectionRange(start, start);
      area.focus();
    }
    const top = (line - 1) * lineHeight;
    const isInSight = top >= area.scrollTop && top + 2 * lineHeight <= area.scrollTop + area.clientHeight;
    area.scrollTo(0, isInSight ? area.scrollTop : top - 2 * lineHeight);
  }

  #draw(): void {
    const { scrollTop, scrollLeft, clientHeight } = this.#area;
    if (clientHeight === 0) {
      return;
    }
    this.#lines ??= this.#area.value.split("\n");
    const first = Math.max(Math.floor(scrollTop / lineHeight) - 1, 0);
    const texts = this.#lines.slice(first, first + Math.ceil(clientHeight / lineHeight) + 3);
    const shift = first * lineHeight - scrollTop;
    this.#root.style.setProperty("--digits", `${Math.max(String(this.#lines.length).length, 2)}`);
    this.#numbers.style.marginTop = `${shift}px`;
    this.#numbers.replaceChildren(...texts.map((_, index) => element("div", {}, `${first + index + 1}`)));
    this.#marks.style.margin = `${shift}px 0 0 ${-scrollLeft}px`;
    this.#marks.replaceChildren(...texts.map((text, index) => this.#markLine(text, first + index + 1)));
  }

  #markLine(text: string, line: number): HTMLElement {
    const problem = this.#diagnostics.find((diagnostic) => diagnostic.line === line);
    const [start, end] = problem ? stretchOf(text, problem) : [text.length, text.length];
    const notes = (this.#notes.get(line) ?? []).map(({ kind, text }) =>
      element("span", { className: `source-note ${kind}-note` }, text),
    );
    return element(
      "div",
      { className: this.#lit?.lines.has(line) ? "lit-line" : "" },
      text.slice(0, start),
      problem ? element("u", { className: problem.severity }, text.slice(start, end) || " ") : "",
      text.slice(end),
      ...notes,
    );
  }
}
