// The parts of index.html that several modules use.
import { Work } from "../controller/work.js";
import { button, element, signButton } from "../views/common/dom.js";

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** A message across the top. Each `topic` has at most one, and no text takes it away. */
export function warn(topic: string, text?: string, action?: { label: string; run(): void }): void {
  const id = `warning-${topic}`;
  const old = document.getElementById(id);
  if (text && old?.firstChild?.textContent === text) {
    return;
  }
  old?.remove();
  if (text) {
    const parts = [element("span", {}, text), action ? button(action.label, action.run) : ""];
    byId("warnings").append(
      element(
        "p",
        { id, role: "alert" },
        ...parts,
        signButton("×", "Dismiss", () => warn(topic)),
      ),
    );
  }
}

export function showHelp(): void {
  byId<HTMLDialogElement>("help").showModal();
}

/** The page is marked busy until all of this has ended. */
export const work = new Work({
  onBusy: (isBusy) => byId("workspace").setAttribute("aria-busy", String(isBusy)),
  onFailure: ({ message }) => warn("fault", `Something went wrong: ${message}`),
});
