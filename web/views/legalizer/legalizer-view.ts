// A block's value graph, stepped through the legalizer's actions.
import { drawGraph, type GraphNode, Legalization } from "passlens/render";
import type { StepContent } from "../../steps/traced-function.js";
import { GraphCanvas } from "../canvas/graph-canvas.js";
import { countOf, element, labelled, notice, signButton, toolbar } from "../common/dom.js";
import { type Presenter, presentNodes, verbatim } from "../common/presenter.js";

const mostBlocksListed = 2000;

export class LegalizerView {
  readonly element: HTMLElement;
  readonly canvas: GraphCanvas;
  readonly #blocks = element("select", { onchange: () => this.#go(0) });
  readonly #slider = element("input", { type: "range", min: "0", ariaLabel: "Actions done" });
  readonly #place = element("output", { className: "quiet" });
  readonly #message = element("p", { className: "caption", ariaLive: "polite" });
  readonly #idle = notice();
  readonly #tools: HTMLElement;
  #legalization?: Legalization;
  #presenter: Presenter = verbatim;
  #subject = "";

  constructor({ takesWheel = false } = {}) {
    this.canvas = new GraphCanvas("Value graph", { takesWheel });
    this.#slider.oninput = () => this.#go(this.#slider.valueAsNumber);
    this.#tools = toolbar(
      labelled("Block", this.#blocks),
      signButton("‹", "Previous action", () => this.#go(this.#slider.valueAsNumber - 1)),
      this.#slider,
      signButton("›", "Next action", () => this.#go(this.#slider.valueAsNumber + 1)),
      this.#place,
    );
    const parts = [this.#tools, this.#message, this.#idle, this.canvas.element];
    this.element = element("div", { className: "view legalizer-view" }, ...parts);
  }

  /** `content` is that of the step `legalize`. */
  show({ step, before, after }: StepContent, presenter: Presenter, target: string, subject: string): void {
    const isSame = subject === this.#subject;
    const [chosen, count] = isSame ? [this.#blocks.selectedIndex, this.#slider.valueAsNumber] : [0, 0];
    this.#legalization = new Legalization(before ?? after, after, step);
    this.#presenter = presenter;
    this.#subject = subject;
    const { blocks } = this.#legalization;
    const labels = blocks
      .slice(0, mostBlocksListed)
      .map(({ name, actions }) => `${name} (${countOf(actions.length, "action")})`);
    const rest = element("option", { disabled: true }, `and ${blocks.length - labels.length} more`);
    this.#blocks.replaceChildren(
      ...labels.map((label) => element("option", {}, label)),
      ...(blocks.length > labels.length ? [rest] : []),
    );
    this.#blocks.selectedIndex = blocks[chosen] ? chosen : 0;
    this.#idle.textContent = `Every type and operation here is legal on ${target} already. The legalizer acts on such things as i7, i128, half and <3 x i32>.`;
    this.#idle.hidden = blocks.length > 0;
    this.#tools.hidden = this.#message.hidden = this.canvas.element.hidden = blocks.length === 0;
    this.#go(count);
  }

  /** Goes to the next action or the one before, in the next block if need be. Says whether there was one. */
  advance(direction: number): boolean {
    const count = this.#slider.valueAsNumber + direction;
    const next = this.#blocks.selectedIndex + direction;
    if (!this.#tools.hidden && count >= 0 && count <= Number(this.#slider.max)) {
      this.#go(count);
    } else if (next < mostBlocksListed && this.#legalization?.blocks[next]) {
      this.#blocks.selectedIndex = next;
      this.#go(direction > 0 ? 0 : Number.POSITIVE_INFINITY);
    } else {
      return false;
    }
    return true;
  }

  #go(wanted: number): void {
    const block = this.#legalization?.blocks[this.#blocks.selectedIndex];
    if (!block || !this.#legalization) {
      return;
    }
    const { length } = block.actions;
    const count = Math.min(Math.max(wanted, 0), length);
    this.#slider.max = String(length);
    this.#slider.valueAsNumber = count;
    this.#place.value = `${count} of ${length} done`;
    const [action, ...rest] = block.actions[count - 1]?.message.split(":") ?? [];
    this.#message.replaceChildren(
      ...(action
        ? [element("b", {}, `${action}:`), rest.join(":")]
        : [
            "Arrows lead from each value to its uses. Dashed values are illegal, and the one in bold is rewritten next.",
          ]),
    );
    const nodes = presentNodes(this.#legalization.graph(block, count), "ir", this.#presenter);
    const isFocus = ({ mark }: GraphNode) => mark === (count > 0 ? "new" : "next");
    this.canvas.show(drawGraph(nodes, "ir"), `${block.serial} ${this.#subject}`, isFocus);
    this.canvas.reveal(isFocus);
  }
}
