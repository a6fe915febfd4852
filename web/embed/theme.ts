// Pages switch themes in many ways, but each way changes the colour of their text. A probe inherits that colour, and a
// transition on it tells of every change.
import { element } from "../views/dom.js";

export type Theme = "light" | "dark";

export class ThemeProbe {
  /** Its style mixes the colour in sRGB, so that it is read in one notation whichever the page uses. */
  readonly #sample = element("i");
  readonly element = element("i", { className: "probe" }, this.#sample);

  constructor(onChange: () => void) {
    this.element.ontransitionend = onChange;
  }

  get theme(): Theme {
    const channels = getComputedStyle(this.#sample).color.match(/-?[\d.]+(?:e-?\d+)?/g) ?? [];
    const [red = 0, green = 0, blue = 0] = channels.map(Number);
    return 0.3 * red + 0.59 * green + 0.11 * blue > 0.55 ? "dark" : "light";
  }
}
