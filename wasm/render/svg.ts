// Draws a graph of blocks as SVG text, whole or a piece at a time.
import type { Snapshot } from "../schema/results.js";
import { type GraphNode, type GraphRemark, joinedEdges, oneLine } from "./graphs.js";
import { escapeMarkup, highlight, type Language } from "./highlight.js";
import { type Box, type Layout, layOutInStages, type Point } from "./layout.js";
import { codeStyle, type Palette, palettes } from "./palette.js";
import { finish, type Staged } from "./stages.js";

const characterWidth = 7.25;
const labelCharacterWidth = 6.1;
const lineHeight = 17;
const headingHeight = 22;
const inset = 11;
/** Where a pointer can ask for the rest. A file of its own cuts no line. */
const usualLongestLine = 72;
const longestLabel = 14;
const longestBadge = 40;

/** A graph that is laid out. Markup is made on demand, so that a view pays only for what is in sight. */
export interface Drawing {
  width: number;
  height: number;
  /** Outer loops come first. */
  loops: { box: Box; header: GraphNode; markup(): string }[];
  edges: { points: Point[]; markup(): string }[];
  /** A node's markup has its box's corner as the origin. */
  nodes: { box: Box; node: GraphNode; markup(): string }[];
}

function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

function rowsTop({ name }: GraphNode): number {
  return (name ? headingHeight : 0) + 3;
}

function measure(node: GraphNode, edges: readonly { label: string }[], longestLine: number) {
  const badgeColumns = node.badge ? Math.min(node.badge.length, longestBadge) + 2 : 0;
  const columns = node.instructions.reduce((most, { text }) => Math.max(most, oneLine(text).length), 0);
  const headingWidth = Math.min(node.name.length, longestLine) * characterWidth + badgeColumns * labelCharacterWidth;
  const labelColumns = edges.reduce((most, { label }) => Math.max(most, Math.min(label.length, longestLabel)), 0);
  // A label stands right of its port, which is in the middle of an equal share of the block's width.
  const portsWidth = edges.length * (labelColumns * labelCharacterWidth + 12);
  const textWidth = Math.max(Math.min(columns, longestLine) * characterWidth, headingWidth);
  const width = Math.max(textWidth + 2 * inset, portsWidth, 60);
  const rowCount = node.instructions.length;
  return {
    width: 2 * Math.ceil(width / 2),
    height: rowCount > 0 ? rowsTop(node) + rowCount * lineHeight + 3 : headingHeight,
  };
}

function tooltip(text: string, length: number): string {
  return text.length > length ? `<title>${escapeMarkup(text)}</title>` : "";
}

/** Where one of a node's instructions is drawn, given the node's box. */
export function rowBox(node: GraphNode, { x, y, width }: Box, index: number): Box {
  return { x, y: y + rowsTop(node) + index * lineHeight, width, height: lineHeight };
}

/** A dot on the block's right edge. */
function drawRemark(remark: GraphRemark | undefined, x: number, y: number): string {
  const look = `class="said${remark?.isDeclined ? " declined" : ""}" cx="${x}" cy="${y}" r="5"`;
  return remark ? `<circle ${look}><title>${escapeMarkup(remark.text)}</title></circle>` : "";
}

function drawHeading(node: GraphNode, width: number, longestLine: number): string {
  const { serial, name, badge, heat, instructions, remark } = node;
  const shape =
    instructions.length > 0
      ? `M.5 ${headingHeight}V6a5.5 5.5 0 0 1 5.5-5.5H${width - 6}a5.5 5.5 0 0 1 5.5 5.5V${headingHeight}z`
      : `M6 1H${width - 6}q5 0 5 5v10q0 5-5 5H6q-5 0-5-5V6q0-5 5-5z`;
  return (
    `<g class="head" data-serial="${serial}">${tooltip(name, longestLine)}<path class="heading" d="${shape}"/>` +
    (heat ? `<path class="heat" d="${shape}" fill-opacity="${(0.08 + 0.42 * heat).toFixed(2)}"/>` : "") +
    `<text class="name" x="${inset}" y="15.5">${escapeMarkup(shorten(name, longestLine))}</text>` +
    (badge ? `<text class="badge" x="${width - 8}" y="15">${escapeMarkup(shorten(badge, longestBadge))}</text>` : "") +
    `${drawRemark(remark, width, headingHeight / 2)}</g>`
  );
}

function drawNode(node: GraphNode, { width, height }: Box, language: Language, longestLine: number): string {
  const rows = node.instructions.map(({ text, line, serial, isChanged, remark }, index) => {
    const top = rowsTop(node) + index * lineHeight;
    const whole = oneLine(text);
    return (
      `<g class="row${isChanged ? " changed" : ""}" data-line="${line}" data-serial="${serial}">` +
      `${tooltip(whole, longestLine)}<rect x="1" y="${top}" width="${width - 2}" height="${lineHeight}"/>` +
      (isChanged ? `<path class="plus" d="M3 ${top + 8.5}h5m-2.5-2.5v5"/>` : "") +
      `<text x="${inset}" y="${top + 12.5}">${highlight(shorten(whole, longestLine), language, "tspan")}</text>` +
      `${drawRemark(remark, width, top + lineHeight / 2)}</g>`
    );
  });
  const frame = `<rect class="frame" width="${width}" height="${height}" rx="6"/>`;
  const heading = node.name && drawHeading(node, width, longestLine);
  return `<g class="${node.mark ?? "kept"}">${frame}${heading}${rows.join("")}</g>`;
}

/** A path through the corners, each rounded as far as its sides allow. */
function wire(points: readonly Point[]): string {
  const toward = (from: Point, to: Point) => {
    const distance = Math.abs(to.x - from.x) + Math.abs(to.y - from.y);
    const share = Math.min(6 / distance, 0.5);
    return `${(from.x + (to.x - from.x) * share).toFixed(1)} ${(from.y + (to.y - from.y) * share).toFixed(1)}`;
  };
  const corners = points
    .slice(1, -1)
    .map(
      (corner, index) =>
        `L${toward(corner, points[index])}Q${corner.x} ${corner.y.toFixed(1)} ${toward(corner, points[index + 2])}`,
    );
  return `M${points[0].x} ${points[0].y}${corners.join("")}V${points[points.length - 1].y - 4}`;
}

function drawEdge(points: readonly Point[], isBack: boolean, label: string): string {
  const [start, end] = [points[0], points[points.length - 1]];
  const text = escapeMarkup(shorten(label, longestLabel)) + tooltip(label, longestLabel);
  return (
    `<g class="edge${isBack ? " back" : ""}"><path class="wire" d="${wire(points)}"/>` +
    `<path d="M${end.x} ${end.y - 1.5}l-3-6h6z"/>` +
    `${label && `<text x="${start.x + 4}" y="${start.y + 13}">${text}</text>`}</g>`
  );
}

function drawLoop({ x, y, width, height }: Box): string {
  return `<rect class="loop" x="${x}" y="${y}" width="${width}" height="${height}" rx="10"/>`;
}

/** Nodes that are marked as removed have no edges, and stand in a row under the rest. They must come last. */
export function drawGraph(nodes: readonly GraphNode[], language: Language): Drawing {
  return finish(drawInStages(nodes, language));
}

/** Boxes in rows under the graph, no wider than that. */
function placeBelow({ width, height }: Layout, sizes: readonly Pick<Box, "width" | "height">[]): Box[] {
  const [margin, gap] = [22, 8];
  let [x, y] = [margin, height - gap];
  return sizes.map((size) => {
    if (x > margin && x + size.width > width - gap) {
      [x, y] = [margin, y + size.height + gap];
    }
    x += size.width + gap;
    return { ...size, x: x - size.width - gap, y };
  });
}

export function* drawInStages(
  nodes: readonly GraphNode[],
  language: Language,
  longestLine = usualLongestLine,
): Staged<Drawing> {
  const edgesByNode = nodes.map(joinedEdges);
  const edges = edgesByNode.flat();
  const sizes = nodes.map((node, index) => measure(node, edgesByNode[index], longestLine));
  const liveCount = nodes.findLastIndex(({ mark }) => mark !== "removed") + 1;
  yield;
  const layout = yield* layOutInStages(sizes.slice(0, liveCount), edges);
  const aside = placeBelow(layout, sizes.slice(liveCount));
  return {
    width: aside.reduce((most, { x, width }) => Math.max(most, x + width + 16), layout.width),
    height: Math.max(layout.height, (aside.at(-1)?.y ?? 0) + 32),
    loops: layout.loops.map((box) => ({ box, header: nodes[box.header], markup: () => drawLoop(box) })),
    edges: layout.edges.map(({ points, isBack }, index) => ({
      points,
      markup: () => drawEdge(points, isBack, edges[index].label),
    })),
    nodes: layout.nodes.concat(aside).map((box, index) => ({
      box,
      node: nodes[index],
      markup: () => drawNode(nodes[index], box, language, longestLine),
    })),
  };
}

/** What can be drawn: a snapshot, or a graph that is made from one. */
export type Graph = Pick<Snapshot, "function" | "kind"> & { blocks: readonly GraphNode[] };

export function languageOf({ kind }: Pick<Snapshot, "kind">): Language {
  return kind === "ir" ? "ir" : "assembly";
}

/** The graph's elements, to go in an `svg` of class `cfg` that `codeStyle` applies to. */
export function renderGraph(graph: Graph): { width: number; height: number; markup: string } {
  return renderWithin(graph, usualLongestLine);
}

function renderWithin(graph: Graph, longestLine: number): ReturnType<typeof renderGraph> {
  const { width, height, loops, edges, nodes } = finish(drawInStages(graph.blocks, languageOf(graph), longestLine));
  const parts = [
    ...[...loops, ...edges].map(({ markup }) => markup()),
    ...nodes.map(({ box, markup }) => `<g class="block" transform="translate(${box.x} ${box.y})">${markup()}</g>`),
  ];
  return { width, height, markup: parts.join("\n") };
}

/** A file of its own, with the functions one under another. */
export function renderSvg(snapshots: readonly Graph[]): string {
  const titleHeight = 28;
  let [width, height] = [1, 1];
  const parts = snapshots.map((snapshot) => {
    const graph = renderWithin(snapshot, Number.POSITIVE_INFINITY);
    const title = `@${snapshot.function}`;
    const part =
      `<text class="name" x="12" y="${height + 20}">${escapeMarkup(title)}</text>\n` +
      `<g transform="translate(0 ${height + titleHeight})">\n${graph.markup}\n</g>\n`;
    width = Math.max(width, graph.width, Math.ceil(title.length * characterWidth) + 24);
    height += titleHeight + graph.height;
    return part;
  });
  // Colours are written out, since many programs that read SVG know no custom properties.
  const style = codeStyle.replace(/var\(--code-(\w+)\)/g, (_, name: keyof Palette) => palettes.light[name]);
  return (
    `<svg xmlns="http://www.w3.org/2000/svg" class="cfg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">\n` +
    `<style>\n${style}\n</style>\n<rect width="100%" height="100%" fill="${palettes.light.surface}"/>\n${parts.join("")}</svg>\n`
  );
}
