// The page for iframes: one embed, whose attributes are the fragment's parameters.
import type { PasslensView } from "./element.js";

const { observedAttributes } = (await customElements.whenDefined("passlens-view")) as typeof PasslensView;
const known = observedAttributes.filter((name) => name !== "playground");

function show(): void {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const unknown = [...parameters.keys()].find((name) => !known.includes(name));
  if (unknown !== undefined || !(parameters.has("source") || parameters.has("src"))) {
    const problem = unknown === undefined ? "gives neither source nor src" : `has the unknown parameter '${unknown}'`;
    document.body.replaceChildren(`This address ${problem}. After its # it may have ${known.join(", ")}.`);
    return;
  }
  const view = document.createElement("passlens-view");
  if (!parameters.has("height")) {
    view.setAttribute("height", "fill");
    view.style.height = "100vh";
  }
  for (const [name, value] of parameters) {
    view.setAttribute(name, value);
  }
  document.body.replaceChildren(view);
}

addEventListener("hashchange", show);
show();
