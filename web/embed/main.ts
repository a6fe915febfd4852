// The embed's script. A page may load it twice, and a server that renders pages may import it.
import { PasslensView } from "./element.js";
import type { PasslensAttributes, PasslensViewElement } from "./types.js";

/** The reflected properties are defined in a loop, where types cannot see them. */
const view: new () => Omit<PasslensViewElement, keyof PasslensAttributes> = PasslensView;

if (globalThis.customElements && !customElements.get("passlens-view")) {
  customElements.define("passlens-view", view);
}
