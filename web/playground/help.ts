// The help dialog's buttons.
import { copyButton, element } from "../views/common/dom.js";
import { byId, showHelp } from "./page.js";

export function setUpHelp(): void {
  byId("show-help").onclick = showHelp;
  for (const recipe of byId("help").querySelectorAll(".recipe")) {
    const code = recipe.querySelector("code");
    const text = code?.textContent ?? "";
    // A line must not break after a flag's dash.
    code?.replaceChildren(...text.split(" ").flatMap((word) => [element("span", {}, word), " "]));
    recipe.append(copyButton("Copy", () => text));
  }
}
