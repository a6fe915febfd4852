// Shows any graph of blocks. A block keeps its element from one graph to the next, so it glides to its new place. Of a
// large graph only what is near the window exists, and from far away only its outline.
import { type Box, type Drawing, type GraphNode, type Point, rowBox } from "passlens/render";
import type { Lit } from "../../steps/subject.js";
import { element, signButton } from "../common/dom.js";
import { announce, isLit } from "../common/links.js";
import { patchChildren } from "../common/patch.js";
import { legibleScale, PanZoom } from "./pan-zoom.js";

/** A graph of up to this many rows and blocks is drawn whole. */
const smallGraph = 400;
/** With more than this in sight, only outlines are drawn. */
const mostInSight = 1500;

export interface CanvasOptions {
  /** Whether a plain wheel pans. If not, it is left to scroll the page. */
  takesWheel?: boolean;
  /** Gives loops a handle, and hears when a loop's or a folded loop's is pressed. */
  onFold?(header: number): void;
}

/** Something that a search found: an instruction, or a block's name, which has the block's serial. */
export interface Find {
  serial: number;
  block: number;
}

function svgElement<Name extends keyof SVGElementTagNameMap>(name: Name, className = "") {
  const result = document.createElementNS("http://www.w3.org/2000/svg", name);
  result.setAttribute("class", className);
  return result;
}

function overlap(first: Box, second: Box): boolean {
  return (
    first.x <= second.x + second.width &&
    second.x <= first.x + first.width &&
    first.y <= second.y + second.height &&
    second.y <= first.y + first.height
  );
}

function passesThrough(points: readonly Point[], area: Box): boolean {
  return points.slice(1).some((to, index) => {
    const from = points[index];
    const [x, y] = [Math.min(from.x, to.x), Math.min(from.y, to.y)];
    return overlap({ x, y, width: Math.abs(from.x - to.x), height: Math.abs(from.y - to.y) }, area);
  });
}

function weightOf(nodes: Drawing["nodes"]): number {
  return nodes.reduce((sum, { node }) => sum + node.instructions.length + 2, 0);
}

function foldHandle(serial: number, x: number, y: number, isFolded: boolean): string {
  return (
    `<g class="fold" data-fold="${serial}" transform="translate(${x} ${y})"><title>${isFolded ? "Unfold" : "Fold"} this loop</title>` +
    `<circle r="8"/><path d="M-4 0h8${isFolded ? "M0-4v8" : ""}"/></g>`
  );
}

export class GraphCanvas {
  readonly element: HTMLElement;
  /** The row under the graph, which ends with the zoom's buttons. */
  readonly tools: HTMLElement;
  readonly #viewport: HTMLElement;
  readonly #wires = svgElement("g", "wires");
  readonly #blocks = svgElement("g");
  readonly #panZoom: PanZoom;
  readonly #options: CanvasOptions;
  readonly #drawn = new Map<number, { group: SVGGElement; item: Drawing["nodes"][number] }>();
  #drawing: Drawing = { width: 0, height: 0, loops: [], edges: [], nodes: [] };
  /** What the elements cover. It is absent when they are out of date. */
  #covered?: { area: Box; isOutline: boolean };
  #subject?: string;
  #cursor?: number;
  #found = { serials: new Set<number>(), current: -1 };

  constructor(ariaLabel: string, options: CanvasOptions = {}) {
    this.#options = options;
    const [svg, scene] = [svgElement("svg", "cfg"), svgElement("g", "scene")];
    scene.append(this.#wires, this.#blocks);
    svg.append(scene);
    this.#viewport = element("div", { className: "viewport", tabIndex: 0, role: "group", ariaLabel }, svg);
    this.#panZoom = new PanZoom(this.#viewport, scene, {
      takesWheel: options.takesWheel ?? false,
      onMove: () => this.#draw(),
    });
    const zoom = element(
      "div",
      { className: "zoom choices" },
      signButton("−", "Zoom out", () => this.#panZoom.zoom(0.8)),
      signButton("+", "Zoom in", () => this.#panZoom.zoom(1.25)),
      signButton("Fit", "Fit the whole graph", () => this.#panZoom.fit()),
    );
    this.tools = element("div", { className: "canvas-tools" }, zoom);
    this.element = element("div", { className: "canvas" }, this.#viewport, this.tools);
    this.#viewport.addEventListener("click", ({ target }) => {
      const header = (target as Element).closest<SVGElement>("[data-fold]")?.dataset.fold;
      if (header) {
        options.onFold?.(Number(header));
      }
    });
    this.#viewport.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /**
   * While `subject` stays the same, so do the view and the blocks' places on the screen, as far as they can. Of a graph
   * that is too large, the nodes that pass `isFocus` are shown, or else the first.
   */
  show(drawing: Drawing, subject: string, isFocus = (_: GraphNode) => false): void {
    const shift = subject === this.#subject ? this.#shiftTo(drawing) : undefined;
    if (!shift) {
      this.#drawn.clear();
      this.#blocks.replaceChildren();
      this.#cursor = undefined;
    }
    this.#subject = subject;
    this.#drawing = drawing;
    this.#covered = undefined;
    // A block may be higher than the view, so its first changed row comes before it.
    const focus = drawing.nodes
      .filter(({ node }) => isFocus(node))
      .flatMap(({ node, box }) => {
        const row = node.instructions.findIndex(({ isChanged, remark }) => isChanged || remark);
        return [rowBox(node, box, Math.max(row, 0)), box];
      });
    this.element.style.setProperty("--graph-width", `${Math.ceil(drawing.width) || 1}`);
    this.element.style.setProperty("--graph-height", `${Math.ceil(drawing.height)}`);
    this.#panZoom.setContent(
      drawing,
      focus.length > 0 ? focus : drawing.nodes.slice(0, 1).map(({ box }) => box),
      shift,
    );
  }

  get neededWidth(): number {
    return Math.ceil(this.#drawing.width * legibleScale);
  }

  /**
   * Marks what a search found, and puts the cursor on the block of the `current` one. A find that is not drawn, as in a
   * folded loop, marks the heading of what stands for it.
   */
  markFinds(finds: readonly Find[], current: Find | undefined, reveals: boolean): void {
    const { nodes } = this.#drawing;
    const holders = new Map(
      nodes.flatMap((item) => (item.node.members ?? [item.node.serial]).map((block) => [block, item] as const)),
    );
    const rows = new Set(nodes.flatMap(({ node }) => node.instructions.map(({ serial }) => serial)));
    const markOf = ({ serial, block }: Find) => (rows.has(serial) ? serial : (holders.get(block)?.node.serial ?? -1));
    this.#found = { serials: new Set(finds.map(markOf)), current: current ? markOf(current) : -1 };
    const holder = current && holders.get(current.block);
    this.#cursor = holder?.node.serial;
    if (holder && reveals) {
      const { node, box } = holder;
      const row = node.instructions.findIndex(({ serial }) => serial === current.serial);
      this.#panZoom.reveal(box);
      if (row >= 0) {
        this.#panZoom.reveal(rowBox(node, box, row));
      }
    }
    this.#markCursor();
  }

  /** Brings a node that passes the test into sight, unless one is there. */
  reveal(test: (node: GraphNode) => boolean): void {
    const found = this.#drawing.nodes.filter(({ node }) => test(node));
    if (found.length > 0 && !found.some(({ box }) => overlap(box, this.#panZoom.window))) {
      this.#panZoom.keepInSight(found[0].box);
    }
  }

  revealLit(lit: Lit | undefined): void {
    const boxes = this.#drawing.nodes.flatMap(({ node, box }) => {
      const rows = node.instructions.flatMap((row, index) => (isLit(lit, row) ? rowBox(node, box, index) : []));
      return rows.length === 0 && lit?.serials.has(node.serial) ? box : rows;
    });
    const { window } = this.#panZoom;
    // A row that is cut off at its end can still be told and pointed at.
    const isInSight = (box: Box) => overlap(box, window) && this.#panZoom.shows({ ...box, x: window.x, width: 0 });
    if (boxes.length > 0 && !boxes.some(isInSight)) {
      this.#panZoom.reveal(boxes[0]);
    }
  }

  /** How far the topmost block in sight that both drawings have has moved. */
  #shiftTo(drawing: Drawing): Point {
    const { window } = this.#panZoom;
    const inSight = this.#drawing.nodes.filter(({ node, box }) => node.mark !== "removed" && overlap(box, window));
    const serials = new Set(inSight.map(({ node }) => node.serial));
    const live = drawing.nodes.filter(({ node }) => node.mark !== "removed" && serials.has(node.serial));
    const places = new Map(live.map(({ node, box }) => [node.serial, box]));
    const [landmark] = inSight.filter(({ node }) => places.has(node.serial)).sort((a, b) => a.box.y - b.box.y);
    const to = landmark && places.get(landmark.node.serial);
    if (!to) {
      // With nothing to hold on to, the view goes back to where the graph starts.
      return {
        x: window.x + window.width / 2 > drawing.width ? drawing.width / 2 - window.x - window.width / 2 : 0,
        y: window.y > drawing.height ? -window.y : 0,
      };
    }
    return { x: to.x + to.width / 2 - landmark.box.x - landmark.box.width / 2, y: to.y - landmark.box.y };
  }

  #draw(): void {
    const { nodes, edges, loops, width, height } = this.#drawing;
    const sight = this.#panZoom.window;
    const isSmall = nodes.length < smallGraph && weightOf(nodes) <= smallGraph;
    const isOutline = !isSmall && weightOf(nodes.filter(({ box }) => overlap(box, sight))) > mostInSight;
    if (this.#covered?.isOutline === isOutline) {
      const { x, y, width, height } = this.#covered.area;
      const holds =
        x <= sight.x && y <= sight.y && sight.x + sight.width <= x + width && sight.y + sight.height <= y + height;
      if (holds || isSmall || isOutline) {
        return;
      }
    }
    const margin = Math.min(sight.height / 3, 400);
    const near = {
      x: sight.x - margin,
      y: sight.y - margin,
      width: sight.width + 2 * margin,
      height: sight.height + 2 * margin,
    };
    const area = isSmall ? { x: 0, y: 0, width, height } : near;
    const isNew = !this.#covered;
    this.#covered = { area, isOutline };
    let markup: string[];
    if (isOutline) {
      const wires = edges.map(({ points }) => `M${points.map(({ x, y }) => `${x} ${y}`).join("L")}`);
      const boxes = nodes.map(({ box }) => `M${box.x} ${box.y}h${box.width}v${box.height}h${-box.width}z`);
      markup = [`<path class="outline-wires" d="${wires.join("")}"/><path class="outline" d="${boxes.join("")}"/>`];
    } else {
      const handle = ({ box, header }: Drawing["loops"][number]) =>
        this.#options.onFold ? foldHandle(header.serial, box.x + 3, box.y + 3, false) : "";
      markup = [
        ...loops.filter(({ box }) => overlap(box, area)).map((loop) => loop.markup() + handle(loop)),
        ...edges.filter(({ points }) => passesThrough(points, area)).map((edge) => edge.markup()),
      ];
    }
    const hasMoved = this.#placeBlocks(isOutline ? [] : nodes.filter(({ box }) => overlap(box, area)));
    if (isNew && hasMoved) {
      patchChildren(this.#wires, []);
    }
    patchChildren(this.#wires, [`<g>${markup.join("")}</g>`]);
    if (isNew && hasMoved) {
      this.#wires.firstElementChild?.classList.add("arriving");
    }
    this.#markCursor();
    announce(this.#blocks, "drawn");
  }

  /** Says whether any block that was there has moved. */
  #placeBlocks(items: Drawing["nodes"]): boolean {
    const wanted = new Set(items.map(({ node }) => node.serial));
    for (const [serial, { group }] of this.#drawn) {
      if (!wanted.has(serial)) {
        group.remove();
        this.#drawn.delete(serial);
      }
    }
    let hasMoved = false;
    for (const item of items) {
      const { node, box } = item;
      const old = this.#drawn.get(node.serial);
      const group = old?.group ?? this.#blocks.appendChild(svgElement("g", "block"));
      if (old?.item !== item) {
        hasMoved ||= !!old && (old.item.box.x !== box.x || old.item.box.y !== box.y);
        group.style.transform = `translate(${box.x}px, ${box.y}px)`;
        patchChildren(group, [item.markup(), ...(node.mark === "folded" ? [foldHandle(node.serial, 0, 0, true)] : [])]);
        this.#drawn.set(node.serial, { group, item });
      }
    }
    return hasMoved;
  }

  #moveCursor(direction: number): void {
    const { nodes } = this.#drawing;
    const current = nodes.findIndex(({ node }) => node.serial === this.#cursor);
    const next = nodes[current < 0 ? 0 : (current + direction + nodes.length) % nodes.length];
    this.#cursor = next?.node.serial;
    if (next) {
      this.#panZoom.reveal(next.box);
    }
    this.#markCursor();
  }

  #markCursor(): void {
    for (const [serial, { group }] of this.#drawn) {
      group.classList.toggle("cursor", serial === this.#cursor);
      const { serials, current } = this.#found;
      for (const part of group.querySelectorAll<SVGElement>(serials.size > 0 ? "[data-serial]" : ".found")) {
        part.classList.toggle("found", serials.has(Number(part.dataset.serial)));
        part.classList.toggle("current", Number(part.dataset.serial) === current);
      }
    }
  }

  #onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || !/^(?:[npf]|Enter)$/.test(event.key)) {
      return;
    }
    event.preventDefault();
    if (event.key === "n" || event.key === "p") {
      this.#moveCursor(event.key === "n" ? 1 : -1);
    } else if (event.key === "f" && this.#cursor) {
      this.#options.onFold?.(this.#cursor);
    }
    const target = this.#drawn.get(this.#cursor ?? 0)?.group.querySelector("[data-serial]");
    if (target) {
      announce(target, event.key === "Enter" ? "select" : "point");
    }
  }
}
