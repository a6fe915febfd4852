// The steps of a trace, of which one is selected.
import type { Step } from "passlens";
import { countOf, element } from "./dom.js";

function describeChange(step: Step, previous: Step | undefined): string {
  if (!previous || previous.kind !== step.kind) {
    return String(step.instructions);
  }
  const growth = step.instructions - previous.instructions;
  return step.changed ? `${growth > 0 ? "+" : growth < 0 ? "−" : "±"}${Math.abs(growth)}` : "–";
}

export class StepList {
  readonly #host: HTMLElement;
  readonly #onSelect: (index: number) => void;
  #steps: readonly Step[] = [];
  #selected = 0;

  constructor(host: HTMLElement, onSelect: (index: number) => void) {
    this.#host = Object.assign(host, { role: "listbox", tabIndex: 0 });
    this.#onSelect = onSelect;
    host.addEventListener("keydown", (event) => this.#onKey(event));
  }

  show(steps: readonly Step[]): void {
    this.#steps = steps;
    const rows = steps.map((step) =>
      element(
        "div",
        {
          id: `step-${step.index}`,
          role: "option",
          className: `step ${step.kind}${step.changed ? "" : " idle"}`,
          title: `${step.changed ? "" : "No change. "}${countOf(step.instructions, "instruction")} in ${countOf(step.blocks, "block")}`,
          onclick: () => this.#onSelect(step.index),
        },
        element("span", { className: "step-name" }, step.name),
        element("span", { className: "quiet" }, describeChange(step, steps[step.index - 1])),
      ),
    );
    this.#host.replaceChildren(...rows);
  }

  select(index: number): void {
    this.#selected = index;
    for (const [position, row] of [...this.#host.children].entries()) {
      row.ariaSelected = String(position === index);
    }
    this.#host.setAttribute("aria-activedescendant", `step-${index}`);
    const row = this.#host.children[index] as HTMLElement | undefined;
    // Scrolling the list alone leaves the page around it where it is.
    if (row) {
      const lowest = row.offsetTop + row.offsetHeight - this.#host.clientHeight;
      this.#host.scrollTop = Math.min(Math.max(this.#host.scrollTop, lowest), row.offsetTop);
    }
  }

  /** Arrow keys pass over the steps that changed nothing. */
  #onKey(event: KeyboardEvent): void {
    const busy = this.#steps.filter(({ changed }) => changed);
    const destinations = new Map([
      ["ArrowUp", busy.findLast(({ index }) => index < this.#selected)],
      ["ArrowDown", busy.find(({ index }) => index > this.#selected)],
      ["Home", busy.at(0)],
      ["End", busy.at(-1)],
    ]);
    if (destinations.has(event.key)) {
      event.preventDefault();
      this.#onSelect(destinations.get(event.key)?.index ?? this.#selected);
    }
  }
}
