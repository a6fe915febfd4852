// One step of a trace: the graph after it or its changes as text, and its remarks.
import type { Snapshot, Step } from "passlens";
import { compareSnapshots } from "passlens/render";
import { element } from "./dom.js";
import { GraphView } from "./graph-view.js";
import { Listing } from "./listing.js";

export type StepMode = "graph" | "changes";

const mostRemarksShown = 200;

export class StepView {
  readonly #graphHost = element("div", { className: "graph" });
  readonly #graph = new GraphView(this.#graphHost);
  readonly #changes = new Listing("Changes");
  readonly #remarks = element("ul", { className: "remarks", ariaLabel: "Remarks", tabIndex: 0 });

  constructor(host: HTMLElement) {
    this.#changes.element.classList.add("changes");
    host.replaceChildren(this.#graphHost, this.#changes.element, this.#remarks);
  }

  setMode(mode: StepMode): void {
    this.#graphHost.hidden = mode !== "graph";
    this.#changes.element.hidden = mode !== "changes";
  }

  show(step?: Step, after?: Snapshot, before = after): void {
    const difference = before && after ? compareSnapshots(before, after) : [];
    // Instruction selection replaces everything, and marking everything says nothing.
    const added = before?.kind === after?.kind ? difference.filter(({ change }) => change === "added") : [];
    this.#graph.show(after, new Set(added.flatMap(({ serial }) => serial ?? [])));
    this.#changes.show(difference, after?.kind === "machine" ? "assembly" : "ir");

    const remarks = step?.remarks ?? [];
    const items = remarks.slice(0, mostRemarksShown).map(({ line, message, kind }) => {
      const place = element("span", { className: "quiet" }, line > 0 ? `line ${line}` : "");
      const item = element("li", { className: kind }, place, message);
      item.dataset.line = String(line);
      return item;
    });
    if (remarks.length > items.length) {
      items.push(element("li", { className: "quiet" }, `and ${remarks.length - items.length} more`));
    }
    this.#remarks.replaceChildren(...items);
    this.#remarks.hidden = items.length === 0;
  }
}
