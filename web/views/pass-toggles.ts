// A checkbox for each pass. The user's departures from an optimization level become `enable` and `disable`.
import type { PassInfo } from "passlens";
import { element } from "./dom.js";

export class PassToggles {
  readonly #boxes: Map<PassInfo, HTMLInputElement>;
  #level = 0;

  constructor(host: HTMLElement, passes: readonly PassInfo[], onChange: () => void) {
    this.#boxes = new Map(passes.map((pass) => [pass, element("input", { type: "checkbox", onchange: onChange })]));
    host.replaceChildren(
      ...[...this.#boxes].map(([{ name, help, kind }, box]) =>
        element("label", { title: help, className: `toggle ${kind}` }, box, name),
      ),
    );
  }

  /** Checks exactly the passes of a level. */
  reset(level: number): void {
    this.#level = level;
    for (const [{ levels }, box] of this.#boxes) {
      box.checked = levels.includes(level);
    }
  }

  options(): { enable: string[]; disable: string[] } {
    const departures = (checked: boolean) =>
      [...this.#boxes]
        .filter(([{ levels }, box]) => box.checked === checked && levels.includes(this.#level) !== checked)
        .map(([{ name }]) => name);
    return { enable: departures(true), disable: departures(false) };
  }
}
