// Links the views by input line. Anything that came from a line carries it as `data-line`, and one style rule lights
// all of them, so views need not know of each other.

function lineAt({ target }: Event): number {
  return Number((target as Element).closest("[data-line]")?.getAttribute("data-line") ?? 0);
}

export class LineLinks {
  readonly #sheet = new CSSStyleSheet();
  readonly #onLight: (line: number) => void;
  #line = 0;

  constructor(root: Document | ShadowRoot, onLight: (line: number) => void) {
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, this.#sheet];
    this.#onLight = onLight;
  }

  /** Lights what the pointer is over in a view, and tells of clicks on it. */
  watch(view: HTMLElement, onChoose: (line: number) => void): void {
    view.addEventListener("pointerover", (event) => this.light(lineAt(event)));
    view.addEventListener("pointerleave", () => this.light(0));
    view.addEventListener("click", (event) => lineAt(event) > 0 && onChoose(lineAt(event)));
  }

  /** Line 0 lights nothing. */
  light(line: number): void {
    if (line !== this.#line) {
      this.#line = line;
      const lit = `[data-line="${line}"]`;
      this.#sheet.replaceSync(line > 0 ? `${lit}{background:var(--lit)} .cfg .row${lit} rect{fill:var(--lit)}` : "");
      this.#onLight(line);
    }
  }
}
