// An embed's bar: the choice of a step, the toggles, and the link to the playground.
import { isIdle, neighbourOf, type PipelineRow, titleOfInput } from "../state/pipeline-rows.js";
import { checkbox, element, labelled, signButton } from "../views/common/dom.js";
import type { Options } from "./options.js";
import { replaceIfOther } from "./pane-flow.js";

export interface BarEvents {
  onStep(key: string): void;
  onToggle(name: string, isOn: boolean): void;
}

const directions = [-1, 1];

function optionFor(row: PipelineRow): HTMLOptionElement {
  const { key, kind, isOn, step } = row;
  const outcome = isOn === false ? " (off)" : !step ? " (not reached)" : step.changed ? "" : " (no change)";
  return new Option(kind === "input" ? titleOfInput(row) : `After ${key}${outcome}`, key);
}

export class StepBar {
  readonly element: HTMLElement;
  readonly link = element("a", { target: "_blank", rel: "noopener", hidden: true }, "Open in the playground");
  readonly #events: BarEvents;
  readonly #steps = element("select", { ariaLabel: "Step" });
  readonly #arrows: HTMLButtonElement[];
  readonly #stepper: HTMLElement;
  readonly #toggleRoom = element("div", { className: "toggles" });
  readonly #toggles = new Map<string, HTMLLabelElement>();
  #neighbours: (PipelineRow | undefined)[] = [];

  constructor(events: BarEvents) {
    this.#events = events;
    this.#steps.onchange = () => events.onStep(this.#steps.value);
    const move = (index: number) => {
      const row = this.#neighbours[index];
      row && events.onStep(row.key);
    };
    this.#arrows = [signButton("‹", "Previous change", () => move(0)), signButton("›", "Next change", () => move(1))];
    this.#stepper = element(
      "div",
      { className: "actions", hidden: true },
      this.#arrows[0],
      this.#steps,
      this.#arrows[1],
    );
    this.element = element("div", { className: "tools bar" }, this.#stepper, this.#toggleRoom, this.link);
  }

  showToggles({ toggles, off }: Options): void {
    const labels = toggles.map((name) => {
      const onChange = (isOn: boolean) => this.#events.onToggle(name, isOn);
      const label = this.#toggles.get(name) ?? labelled(name, checkbox(onChange));
      this.#toggles.set(name, label);
      (label.firstChild as HTMLInputElement).checked = !off.includes(name);
      return label;
    });
    replaceIfOther(this.#toggleRoom, labels);
  }

  /** With `isOffered` false no pane follows the step, and choosing one would change nothing. */
  showSteps(rows: readonly PipelineRow[], chosen: PipelineRow, isOffered: boolean): void {
    const idle = rows.filter((row) => row.step && isIdle(row));
    this.#stepper.hidden = !isOffered;
    this.#steps.replaceChildren(
      ...rows.filter((row) => !idle.includes(row)).map(optionFor),
      idle.length > 0 ? element("optgroup", { label: "Idle" }, ...idle.map(optionFor)) : "",
    );
    this.#steps.value = chosen.key;
    this.#steps.title = chosen.help;
    this.#neighbours = directions.map((direction) => neighbourOf(rows, chosen.key, direction));
    for (const [index, arrow] of this.#arrows.entries()) {
      arrow.ariaDisabled = String(!this.#neighbours[index]);
    }
  }
}
