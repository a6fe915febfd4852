// Panels that open from a control, above all else in the page.
import { element } from "./dom.js";

/** It opens towards the window's middle, and reaches no further than its edges. */
export function placeBeside(panel: HTMLElement, anchor: HTMLElement): void {
  const { top, right, bottom, left } = anchor.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const pixels = (length: number) => `${length / (anchor.currentCSSZoom || 1)}px`;
  const [opensUp, opensLeft] = [top > clientHeight / 2, left + right > clientWidth];
  Object.assign(panel.style, {
    top: opensUp ? "auto" : pixels(bottom + 4),
    bottom: opensUp ? pixels(clientHeight - top + 4) : "auto",
    left: opensLeft ? "auto" : pixels(left),
    right: opensLeft ? pixels(clientWidth - right) : "auto",
    maxWidth: pixels((opensLeft ? right : clientWidth - left) - 8),
    maxHeight: pixels((opensUp ? top : clientHeight - bottom) - 16),
  });
}

/** A button with its panel. A button in the panel closes it, and a checkbox leaves it open. */
export function menu(label: string, title: string, ...content: (Node | string)[]): HTMLElement {
  const panel = element("div", { className: "menu", popover: "auto", role: "group", ariaLabel: title }, ...content);
  const opener = element("button", { type: "button", className: "plain opener", title }, label);
  opener.popoverTargetElement = panel;
  panel.addEventListener("beforetoggle", () => placeBeside(panel, opener));
  panel.addEventListener("click", ({ target }) => (target as Element).closest("button") && panel.hidePopover());
  return element("div", { className: "menu-holder" }, opener, panel);
}
