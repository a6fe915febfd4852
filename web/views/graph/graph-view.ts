// A function's control-flow graph after a step, or its dominator tree, with the tools to search, fold and export it.
import type { Remark } from "passlens";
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
import { button, checkbox, download, element, labelled } from "../common/dom.js";
import { menu } from "../common/menu.js";
import { type Presenter, presentNodes } from "../common/presenter.js";
import { anchorRemarks, plainWords } from "../common/remark-places.js";
import { StagedWork } from "../common/staged.js";

const mostRowsInBlock = 120;

export interface GraphContent extends StepContent {
  presenter: Presenter;
  /** How often each block ran, by its serial. */
  counts?: ReadonlyMap<number, number>;
  remarks?: readonly Remark[];
  /** Whether to draw the dominator tree. */
  isTree?: boolean;
}

export interface GraphOptions {
  takesWheel?: boolean;
  /** Whether it can be searched, folded whole and exported. */
  hasTools?: boolean;
  /** Hears which kind of graph the reader asks for. */
  onShape?(isTree: boolean): void;
}

function withRemarks(nodes: GraphNode[], remarks: readonly Remark[], presenter: Presenter): GraphNode[] {
  const rows = nodes.flatMap(({ instructions }) => instructions);
  const anchors = anchorRemarks<{ line?: number }>(remarks, [
    ...rows.filter((row) => row.isChanged),
    ...rows,
    ...nodes,
  ]);
  const marked = <Part extends { line?: number }>(part: Part): Part => {
    const own = anchors.get(part);
    const text = own?.map(({ message }) => plainWords(presenter.code(message, "machine"))).join("\n");
    return own ? { ...part, remark: { isDeclined: own.every(({ kind }) => kind === "declined"), text } } : part;
  };
  return nodes.map((node) => ({ ...marked(node), instructions: node.instructions.map(marked) }));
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

/** Whether the step did something to a block, or has something to say of it. */
function isAffected({ mark, remark, instructions }: GraphNode): boolean {
  const isMade = mark === "new" || mark === "cloned";
  return isMade || remark !== undefined || instructions.some((row) => row.isChanged || row.remark);
}

export class GraphView {
  readonly element: HTMLElement;
  readonly canvas: GraphCanvas;
  readonly #shapes: ChoiceBar<boolean>;
  readonly #search = element("input", { type: "search", placeholder: "Find", ariaLabel: "Find in the graph" });
  readonly #found = element("output", { className: "quiet" });
  /** The loops that are folded, or with `#foldsAll` those that are not. */
  readonly #exceptions = new Set<number>();
  readonly #work = new StagedWork();
  #foldsAll = false;
  #content?: GraphContent;
  #subject = "";
  #nodes: GraphNode[] = [];
  #current?: Find;

  constructor({ takesWheel = false, hasTools = false, onShape }: GraphOptions = {}) {
    const shapes = [
      [false, "Flow"],
      [true, "Dominators"],
    ] as const;
    this.#shapes = new ChoiceBar<boolean>("Kind of graph", shapes, (isTree) => onShape?.(isTree));
    this.#shapes.element.hidden = true;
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
    const more = menu(
      "Options",
      "Options of the graph",
      labelled("Fold loops", foldAll),
      element("hr"),
      button("Download as SVG", () => this.#export("svg", (graph) => renderSvg([graph]))),
      button("Download for Graphviz", () => this.#export("dot", renderDot)),
    );
    this.canvas.tools.prepend(this.#shapes.element, ...(hasTools ? [this.#search, this.#found, more] : []));
    this.element = element("div", { className: "view graph-view" }, this.canvas.element);
  }

  offerShapes(isOffered: boolean): void {
    this.#shapes.element.hidden = !isOffered;
  }

  /** A new `subject` starts afresh, on what the step changed. */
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
    this.#shapes.press(this.#content?.isTree ?? false);
    const isDrawn = this.#content && (await this.#work.run(this.#stages(this.#content)));
    if (isDrawn && this.#search.value !== "") {
      this.#find(0, revealsFind);
    }
  }

  *#stages({ step, before, after, presenter, counts, remarks = [], isTree }: GraphContent): Staged<void> {
    let nodes: GraphNode[] = before ? markChanges(before, after, step.derivations) : after.blocks;
    nodes = counts ? withHeat(nodes, counts) : nodes;
    yield;
    if (isTree) {
      nodes = dominatorTree(nodes);
    } else if (this.#foldsAll || this.#exceptions.size > 0) {
      nodes = foldLoops(nodes, ({ serial }) => this.#exceptions.has(serial) !== this.#foldsAll);
    }
    let shown = presentNodes(nodes, after.kind, presenter, mostRowsInBlock);
    yield;
    shown = remarks.length > 0 ? withRemarks(shown, remarks, presenter) : shown;
    yield;
    const drawing = yield* drawInStages(shown, languageOf(after));
    yield;
    this.#nodes = nodes;
    this.canvas.show(drawing, `${isTree} ${this.#subject}`, isAffected);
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
