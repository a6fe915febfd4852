// Sets an embed's panes side by side as far as they fit whole, and in further rows beyond that.
import { ChoiceBar } from "../views/common/choice-bar.js";
import { element } from "../views/common/dom.js";
import type { Options } from "./options.js";

/** In pixels. In a frame whose rows would be lower, the panes become tabs. */
const leastRowHeight = 170;

export interface FlowedPane {
  title: string;
  element: HTMLElement;
  /** In pixels. */
  neededWidth(): number;
}

export function replaceIfOther(parent: HTMLElement, children: HTMLElement[]): void {
  if (children.length !== parent.children.length || children.some((child, index) => child !== parent.children[index])) {
    parent.replaceChildren(...children);
  }
}

export class PaneFlow {
  readonly element = element("div", { className: "panes" });
  readonly tabs = element("div", { className: "pane-tabs", hidden: true });
  /** A pane only grows while the example stays the same, so that stepping does not shuffle the page. */
  readonly #widths = new Map<FlowedPane, number>();
  #panes: readonly FlowedPane[] = [];
  #height: Options["height"] = "fit";
  #bar?: ChoiceBar<FlowedPane>;
  #chosen?: FlowedPane;
  #room = 0;

  constructor() {
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width !== this.#room) {
        this.#room = contentRect.width;
        this.#forgetHeights();
      }
      // It may change the element's size, which an observer must not do at once.
      requestAnimationFrame(() => this.#chooseTabs());
    }).observe(this.element);
  }

  arrange(panes: readonly FlowedPane[], height: Options["height"]): void {
    if (
      height === this.#height &&
      panes.length === this.#panes.length &&
      panes.every((pane, at) => pane === this.#panes[at])
    ) {
      return;
    }
    this.#panes = panes;
    this.#height = height;
    this.element.replaceChildren(...panes.map((pane) => pane.element));
    this.element.dataset.height = typeof height === "number" ? "given" : height;
    this.element.style.setProperty("--height", typeof height === "number" ? `${height}px` : null);
    const choose = (pane: FlowedPane) => {
      this.#chosen = pane;
      this.#chooseTabs();
    };
    this.#bar = new ChoiceBar(
      "Pane",
      panes.map((pane) => [pane, pane.title] as const),
      choose,
    );
    this.tabs.replaceChildren(this.#bar.element);
    this.forgetSizes();
  }

  /** Call this before what the panes show changes. */
  holdHeights(): void {
    const heights = this.#height === "fit" ? this.#panes.map(({ element }) => element.offsetHeight) : [];
    for (const [index, height] of heights.entries()) {
      this.#panes[index].element.style.minHeight = `${height}px`;
    }
  }

  /** Call this when the panes have been drawn. */
  fit(): void {
    for (const pane of this.#panes) {
      const width = Math.max(this.#widths.get(pane) ?? 0, pane.neededWidth());
      if (width !== this.#widths.get(pane)) {
        this.#widths.set(pane, width);
        pane.element.style.flex = `${width} 1 ${width}px`;
      }
    }
    this.#chooseTabs();
  }

  forgetSizes(): void {
    this.#widths.clear();
    this.#forgetHeights();
  }

  #forgetHeights(): void {
    for (const { element } of this.#panes) {
      element.style.minHeight = "";
    }
  }

  #chooseTabs(): void {
    let [rowCount, left] = [0, 0];
    for (const width of this.#panes.map((pane) => this.#widths.get(pane) ?? 0)) {
      [rowCount, left] = width < left ? [rowCount, left - width - 1] : [rowCount + 1, this.#room - width];
    }
    const hasTabs =
      this.#height === "fill" &&
      rowCount > 1 &&
      this.element.offsetHeight + this.tabs.offsetHeight < rowCount * leastRowHeight;
    const chosen = this.#panes.find((pane) => pane === this.#chosen) ?? this.#panes[0];
    this.tabs.hidden = !hasTabs;
    this.#bar?.press(chosen);
    for (const pane of this.#panes) {
      pane.element.hidden = hasTabs && pane !== chosen;
    }
  }
}
