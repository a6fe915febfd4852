// A row of tabs. Those for which there is no room are in a menu at its end, but for the chosen one.
import { button, element } from "../views/common/dom.js";
import { menu } from "../views/common/menu.js";

export class Tabs {
  readonly element: HTMLElement;
  readonly #row = element("div", { className: "tabs", role: "group", ariaLabel: "View" });
  readonly #overflow = element("div");
  readonly #more: HTMLElement;
  readonly #buttons: HTMLButtonElement[];

  /** `extras` stand at the end of the menu. */
  constructor(tabs: readonly { name: string; title: string }[], onChoose: (name: string) => void, ...extras: Node[]) {
    this.#buttons = tabs.map(({ name, title }) => button(title, () => onChoose(name), { value: name }));
    this.#more = menu("More", "More views and options", this.#overflow, ...extras);
    this.element = element("div", { className: "tab-bar" }, this.#row, this.#more);
    new ResizeObserver(() => this.fit()).observe(this.element);
  }

  press(name: string): void {
    for (const tab of this.#buttons) {
      tab.ariaPressed = String(tab.value === name);
    }
    if (this.#overflow.querySelector("[aria-pressed=true]")) {
      this.fit();
    }
  }

  fit(): void {
    const focused = this.#buttons.find((tab) => tab.matches(":focus"));
    this.#row.replaceChildren(...this.#buttons);
    const widths = new Map(this.#buttons.map((tab) => [tab, tab.offsetWidth + 1]));
    const chosen = this.#buttons.filter((tab) => tab.ariaPressed === "true");
    let room = this.element.clientWidth - this.#more.offsetWidth;
    const spare = [...new Set([...chosen, ...this.#buttons])].filter((tab) => {
      room -= widths.get(tab) ?? 0;
      return room < 0 && !chosen.includes(tab);
    });
    this.#overflow.replaceChildren(...spare, ...(spare.length > 0 ? [element("hr")] : []));
    focused?.focus();
  }
}
