import { button, element } from "./dom.js";

/** A row of buttons, of which some are pressed. */
export class ChoiceBar<Value> {
  readonly element: HTMLElement;
  readonly #buttons = new Map<Value, HTMLButtonElement>();

  constructor(ariaLabel: string, choices: readonly (readonly [Value, string])[], onChoose: (value: Value) => void) {
    for (const [value, label] of choices) {
      this.#buttons.set(
        value,
        button(label, () => onChoose(value), { ariaPressed: "false" }),
      );
    }
    this.element = element("div", { className: "choices", role: "group", ariaLabel }, ...this.#buttons.values());
  }

  /** Disables the others. */
  offer(isOffered: (value: Value) => boolean): void {
    for (const [value, choice] of this.#buttons) {
      choice.disabled = !isOffered(value);
    }
  }

  relabel(value: Value, label: string): void {
    this.#buttons.get(value)?.replaceChildren(label);
  }

  press(...values: readonly (Value | undefined)[]): void {
    for (const [value, choice] of this.#buttons) {
      choice.ariaPressed = String(values.includes(value));
    }
  }
}
