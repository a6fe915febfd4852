import { button } from "./dom.js";

/** A row of buttons, of which some are pressed. Its owner decides what a press does. */
export class ChoiceBar<Value> {
  readonly #buttons: Map<Value, HTMLButtonElement>;

  constructor(host: HTMLElement, choices: readonly { value: Value; label: string }[], onPress: (value: Value) => void) {
    this.#buttons = new Map(choices.map(({ value, label }) => [value, button(label, () => onPress(value))]));
    host.replaceChildren(...this.#buttons.values());
  }

  show(...pressed: Value[]): void {
    for (const [value, choice] of this.#buttons) {
      choice.ariaPressed = String(pressed.includes(value));
    }
  }
}
