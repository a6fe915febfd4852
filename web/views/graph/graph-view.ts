// A function's control-flow graph after a step, or its dominator tree, with the tools to search, fold and export it.
import {
  dominatorTree,
  drawInStages,
  foldLoops,
  type Graph,
  type GraphNode,
  languageOf,
  markChanges,
  oneLine,
  renderDot,
  renderSvg,
  type Staged,
} from "passlens/render";
import type { StepContent } from "../../steps/traced-function.js";
import { type Find, GraphCanvas } from "../canvas/graph-canvas.js";
import { ChoiceBar } from "../common/choice-bar.js";
import { breathe, button, checkbox, download, element, labelled, toolbar } from "../common/dom.js";
import { type Presenter, presentNodes } from "../common/presenter.js";

const mostRowsInBlock = 120;
/** In milliseconds. */
const longestTask = 25;

export interface GraphContent extends StepContent {
  presenter: Presenter;
  /** How often each block ran, by its serial. */
  counts?: ReadonlyMap<number, number>;
}

function withHeat(nodes: readonly GraphNode[], counts: ReadonlyMap<number, number>): GraphNode[] {
  const most = [...counts.values()].reduce((most, count) => Math.max(most, count), 1);
  return nodes.map((node) => {
    const count = counts.get(node.serial);
    if (count === undefined || node.mark === "removed") {
      return node;
    }
    const badge = [node.badge, `ran ${count.toLocaleString("en")}×`].filter(Boolean).join(", ");
    return { ...node, badge, heat: Math.log1p(count) / Math.log1p(most) };
  });
}

export class GraphView {
  readonly element: HTMLElement;
  /** The toolbar, which a host may hide. */
  readonly tools: HTMLElement;
  readonly canvas: GraphCanvas;
  readonly #shapes = new ChoiceBar(
    "Kind of graph",
    [
      [false, "Flow"],
      [true, "Dominators"],
    ],
    (isTree) => {
      this.#isTree = isTree;
      this.#draw();
    },
  );
  readonly #search = element("input", { type: "search", placeholder: "Find", ariaLabel: "Find in the graph" });
  readonly #found = element("output", { className: "quiet" });
  /** The loops that are folded, or with `#foldsAll` those that are not. */
  readonly #exceptions = new Set<number>();
  #drawing = new AbortController();
  #foldsAll = false;
  #isTree = false;
  #content?: GraphContent;
  #subject = "";
  #nodes: GraphNode[] = [];
  #current?: Find;

  constructor({ takesWheel = false } = {}) {
    this.canvas = new GraphCanvas("Graph", {
      takesWheel,
      onFold: (header) => {
        if (!this.#exceptions.delete(header)) {
          this.#exceptions.add(header);
        }
        this.#draw();
      },
    });
    const foldAll = checkbox((isChecked) => {
      this.#foldsAll = isChecked;
      this.#exceptions.clear();
      this.#draw();
    });
    this.#search.oninput = () => {
      this.#current = undefined;
      this.#find(0);
    };
    this.#search.onkeydown = ({ key, shiftKey }) => {
      if (key === "Enter") {
        this.#find(shiftKey ? -1 : 1);
      }
    };
    this.tools = toolbar(
      this.#shapes.element,
      labelled("Fold loops", foldAll),
      this.#search,
      this.#found,
      element("span", { className: "spacer" }),
      button("SVG", () => this.#export("svg", (graph) => renderSvg([graph])), { title: "Download as SVG" }),
      button("DOT", () => this.#export("dot", renderDot), { title: "Download for Graphviz" }),
    );
    this.element = element("div", { className: "view graph-view" }, this.tools, this.canvas.element);
  }

  /** A new `subject` starts afresh, with the whole graph framed. */
  show(content: GraphContent, subject: string): Promise<void> {
    if (subject !== this.#subject) {
      this.#exceptions.clear();
    }
    const isNew = content.after !== this.#content?.after;
    this.#content = content;
    this.#subject = subject;
    return this.#draw(isNew);
  }

  /** A large graph is made over several tasks, and given up if another is asked for meanwhile. */
  async #draw(revealsFind = false): Promise<void> {
    this.#drawing.abort();
    this.#drawing = new AbortController();
    const { signal } = this.#drawing;
    this.#shapes.press(this.#isTree);
    let start = performance.now();
    for (const _ of this.#content ? this.#stages(this.#content) : []) {
      if (performance.now() - start > longestTask) {
        await breathe();
        if (signal.aborted) {
          return;
        }
        start = performance.now();
      }
    }
    if (this.#search.value !== "") {
      this.#find(0, revealsFind);
    }
  }

  *#stages({ step, before, after, presenter, counts }: GraphContent): Staged<void> {
    let nodes: GraphNode[] = before ? markChanges(before, after, step.derivations) : after.blocks;
    nodes = counts ? withHeat(nodes, counts) : nodes;
    yield;
    if (this.#isTree) {
      nodes = dominatorTree(nodes);
    } else if (this.#foldsAll || this.#exceptions.size > 0) {
      nodes = foldLoops(nodes, ({ serial }) => this.#exceptions.has(serial) !== this.#foldsAll);
    }
    const shown = presentNodes(nodes, after.kind, presenter, mostRowsInBlock);
    yield;
    const drawing = yield* drawInStages(shown, languageOf(after));
    yield;
    this.#nodes = nodes;
    this.canvas.show(drawing, `${this.#isTree} ${this.#subject}`);
  }

  /** Searches the function as it reads after the step, with what is folded or left out of a long block. */
  #findAll(): Find[] {
    const query = this.#search.value.toLowerCase();
    if (!this.#content || query === "") {
      return [];
    }
    const { after, presenter } = this.#content;
    const has = (text: string) => text.toLowerCase().includes(query);
    return after.blocks.flatMap(({ serial: block, name, instructions }) => {
      const rows = instructions.filter(({ text }) => has(presenter.code(oneLine(text), after.kind)));
      return [...(has(`${name}:`) ? [block] : []), ...rows.map(({ serial }) => serial)].map((serial) => ({
        serial,
        block,
      }));
    });
  }

  /** Goes `distance` finds on from the current one, or else to the first. */
  #find(distance: number, reveals = true): void {
    const finds = this.#findAll();
    const last = finds.findIndex(({ serial }) => serial === this.#current?.serial);
    const place = last < 0 ? 0 : (last + distance + finds.length) % finds.length;
    this.#current = finds[place];
    this.canvas.markFinds(finds, this.#current, reveals);
    this.#found.value = finds.length > 0 ? `${place + 1} of ${finds.length}` : this.#search.value && "none";
  }

  #export(extension: "svg" | "dot", render: (graph: Graph) => string): void {
    if (this.#content) {
      const { after, step, presenter } = this.#content;
      const blocks = presentNodes(this.#nodes, after.kind, presenter);
      const text = render({ function: presenter.name(after.function), kind: after.kind, blocks });
      download(
        `${after.function}-${step.name}.${extension}`,
        text,
        extension === "svg" ? "image/svg+xml" : "text/plain",
      );
    }
  }
}
