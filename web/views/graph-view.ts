// The control-flow graph of one snapshot.
import type { Snapshot } from "passlens";
import { renderGraph } from "passlens/render";
import { button, countOf, element, notice } from "./dom.js";
import { PanZoom } from "./pan-zoom.js";

const svgNamespace = "http://www.w3.org/2000/svg";

/** Drawing more than this stalls the page, so the user is asked first. */
const mostInstructionsUnasked = 3000;

export class GraphView {
  readonly #drawing = document.createElementNS(svgNamespace, "g");
  readonly #message = element("div", { className: "overlay" });
  readonly #panZoom: PanZoom;
  #subject = "";
  #largeSubjectAllowed = "";

  constructor(host: HTMLElement) {
    const svg = document.createElementNS(svgNamespace, "svg");
    svg.classList.add("cfg");
    svg.append(this.#drawing);
    const ariaLabel = "Control-flow graph. Arrow keys pan, plus and minus zoom, and 0 fits.";
    const viewport = element("div", { className: "viewport", tabIndex: 0, role: "group", ariaLabel }, svg);
    this.#panZoom = new PanZoom(viewport, this.#drawing);
    const controls = element(
      "div",
      { className: "zoom choices" },
      button("−", () => this.#panZoom.zoom(0.8), { ariaLabel: "Zoom out" }),
      button("+", () => this.#panZoom.zoom(1.25), { ariaLabel: "Zoom in" }),
      button("Fit", () => this.#panZoom.fit()),
    );
    host.replaceChildren(viewport, controls, this.#message);
  }

  /** `changed` holds the serials of the instructions to mark. */
  show(snapshot: Snapshot | undefined, changed: ReadonlySet<number> = new Set()): void {
    this.#drawing.replaceChildren();
    this.#message.replaceChildren();
    if (!snapshot) {
      return;
    }
    const count = snapshot.blocks.reduce((sum, { instructions }) => sum + instructions.length, 0);
    if (snapshot.blocks.length === 0) {
      this.#message.append(notice(`Nothing uses @${snapshot.function} any more, so it is deleted.`));
    } else if (count > mostInstructionsUnasked && this.#largeSubjectAllowed !== snapshot.function) {
      const draw = button("Draw it", () => {
        this.#largeSubjectAllowed = snapshot.function;
        this.show(snapshot, changed);
      });
      this.#message.append(notice(`This graph has ${countOf(count, "instruction")}. `, draw));
    } else {
      const graph = renderGraph(snapshot);
      this.#drawing.innerHTML = graph.markup;
      for (const row of this.#drawing.querySelectorAll<SVGElement>(".row")) {
        row.classList.toggle("changed", changed.has(Number(row.dataset.serial)));
      }
      this.#panZoom.setContentSize(graph, snapshot.function !== this.#subject);
      this.#subject = snapshot.function;
    }
  }
}
