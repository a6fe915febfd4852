// An editor that is a plain text area, for phones, where Monaco does not work. It also defines what an editor is.
import type { Diagnostic } from "passlens";
import type { OriginOf } from "../../steps/origins.js";
import { element } from "../common/dom.js";

export interface EditorHost {
  onEdit(text: string): void;
  /** The line under the pointer or the caret, or 0. */
  onPoint(line: number): void;
  onSelect(line: number): void;
  originOf: OriginOf;
  demangle(name: string): string;
}

export interface SourceEditor {
  /** Starts on another document. */
  open(text: string): void;
  showDiagnostics(diagnostics: readonly Diagnostic[]): void;
  light(lines: Iterable<number>): void;
  /** Scrolls to a line, and with `takesFocus` puts the caret there. */
  reveal(line: number, takesFocus?: boolean): void;
}

export function isPhone(): boolean {
  return matchMedia("(max-width: 600px), (hover: none) and (pointer: coarse)").matches;
}

export class PlainEditor implements SourceEditor {
  readonly #area = element("textarea", {
    className: "plain-editor",
    ariaLabel: "LLVM IR",
    wrap: "off",
    spellcheck: false,
    autocapitalize: "off",
  });

  constructor(host: HTMLElement, { onEdit }: Pick<EditorHost, "onEdit">) {
    this.#area.setAttribute("autocorrect", "off");
    this.#area.oninput = () => onEdit(this.#area.value);
    host.replaceChildren(this.#area);
  }

  open(text: string): void {
    this.#area.value = text;
    this.#area.scrollTo(0, 0);
  }

  showDiagnostics(diagnostics: readonly Diagnostic[]): void {
    this.#area.ariaInvalid = String(diagnostics.some(({ severity }) => severity === "error"));
  }

  /** A text area cannot colour a line. */
  light(): void {}

  reveal(line: number, takesFocus = false): void {
    const area = this.#area;
    if (takesFocus) {
      // A caret, since the next letter would replace a selection.
      const start = area.value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0);
      area.setSelectionRange(start, start);
      area.focus();
    }
    area.scrollTo(0, (line - 3) * Number.parseFloat(getComputedStyle(area).lineHeight));
  }
}
