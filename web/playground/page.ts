// The parts of index.html that several modules use.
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

let pendingCount = 0;

/** The page is marked busy until all such work has ended. */
export async function whileBusy(work: () => Promise<unknown>): Promise<void> {
  pendingCount++;
  byId("workspace").ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    warn("fault", `Something went wrong: ${error instanceof Error ? error.message : error}`);
  } finally {
    byId("workspace").ariaBusy = String(--pendingCount > 0);
  }
}
