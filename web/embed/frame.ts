// The page for iframes: one embed, whose attributes are the fragment's parameters.
import { optionNames } from "./options.js";

const known: string[] = [...optionNames, "source", "src"];
/** The bar and the borders, in pixels. */
const furniture = 36;

function show(): void {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const unknown = [...parameters.keys()].find((name) => !known.includes(name));
  if (unknown !== undefined || !(parameters.has("source") || parameters.has("src"))) {
    const problem = unknown === undefined ? "gives neither source nor src" : `has the unknown parameter '${unknown}'`;
    document.body.replaceChildren(`This address ${problem}. After its # it may have ${known.join(", ")}.`);
    return;
  }
  const view = document.createElement("passlens-view");
  const fit = () => {
    // Errors and warnings stand below the panes, and must be in the frame too.
    const problems = view.shadowRoot?.querySelector<HTMLElement>(".problems")?.offsetHeight ?? 0;
    view.setAttribute("height", String(Math.min(Math.max(innerHeight - furniture - problems, 100), 4000)));
  };
  if (!parameters.has("height")) {
    fit();
    view.addEventListener("passlens-result", fit);
  }
  for (const [name, value] of parameters) {
    view.setAttribute(name, value);
  }
  document.body.replaceChildren(view);
}

addEventListener("hashchange", show);
show();
