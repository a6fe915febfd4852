// Pages switch themes in many ways, but each way changes the colour of their text. A probe inherits that colour, and
// is read again when a transition on it ends, when the page's root changes, and when the system's theme does.
import { element } from "../views/common/dom.js";

export type Theme = "light" | "dark";

export class ThemeProbe {
  readonly #sample = element("i");
  readonly element = element("i", { className: "probe" }, this.#sample);
  readonly #system = matchMedia("(prefers-color-scheme: dark)");
  readonly #rootChanges: MutationObserver;
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = this.element.ontransitionend = onChange;
    this.#rootChanges = new MutationObserver(onChange);
  }

  watch(): void {
    this.#system.onchange = this.#onChange;
    for (const root of document.querySelectorAll("html, body")) {
      this.#rootChanges.observe(root, { attributes: true });
    }
  }

  stop(): void {
    this.#system.onchange = null;
    this.#rootChanges.disconnect();
  }

  themeAround(host: Element): Theme {
    // A mix in sRGB reads back in one notation, whichever the page uses.
    const { color } = getComputedStyle(host);
    this.#sample.style.color = `color-mix(in srgb, ${color}, ${color})`;
    const channels = getComputedStyle(this.#sample).color.match(/-?[\d.]+(?:e-?\d+)?/g) ?? [];
    const [red = 0, green = 0, blue = 0] = channels.map(Number);
    return 0.3 * red + 0.59 * green + 0.11 * blue > 0.55 ? "dark" : "light";
  }
}
