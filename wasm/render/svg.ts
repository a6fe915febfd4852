// Draws a function's control-flow graph as SVG text.
import type { Snapshot, SnapshotBlock } from "../api/types.js";
import { escapeMarkup, highlight, type Language } from "./highlight.js";
import { type Box, layOutGraph, type Point } from "./layout.js";
import { codeStyle, type Palette, palettes } from "./palette.js";

const characterWidth = 7.25;
const labelCharacterWidth = 6.1;
const lineHeight = 17;
const headingHeight = 22;
const inset = 9;
const longestLine = 72;
const longestLabel = 14;

function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** One edge for each successor: a switch's cases with one destination share it. */
function edgesOf(block: SnapshotBlock, from: number) {
  const labels = new Map<number, string[]>();
  for (const { to, label } of block.edges) {
    const known = labels.get(to) ?? [];
    known.push(label);
    labels.set(to, known);
  }
  return [...labels].map(([to, names]) => ({ from, to, label: names.filter(Boolean).join(", ") }));
}

/** An instruction such as `switch` spans lines; a block shows each on one. */
function oneLine(text: string): string {
  return text.replace(/\n\s*/g, " ");
}

function measure(block: SnapshotBlock, edges: readonly { label: string }[]) {
  const columns = block.instructions.reduce(
    (most, { text }) => Math.max(most, oneLine(text).length),
    block.name.length,
  );
  const labelColumns = edges.reduce((most, { label }) => Math.max(most, Math.min(label.length, longestLabel)), 0);
  // A label stands right of its port, which is in the middle of an equal share of the block's width.
  const portsWidth = edges.length * (labelColumns * labelCharacterWidth + 12);
  const width = Math.max(Math.min(columns, longestLine) * characterWidth + 2 * inset, portsWidth, 60);
  return { width: 2 * Math.ceil(width / 2), height: headingHeight + block.instructions.length * lineHeight + 6 };
}

function tooltip(text: string, length: number): string {
  return text.length > length ? `<title>${escapeMarkup(text)}</title>` : "";
}

function drawBlock(block: SnapshotBlock, { x, y, width, height }: Box, language: Language): string {
  const rows = block.instructions.map(({ text, line, serial }, index) => {
    const top = headingHeight + 3 + index * lineHeight;
    const whole = oneLine(text);
    return (
      `<g class="row" data-line="${line}" data-serial="${serial}">${tooltip(whole, longestLine)}` +
      `<rect x="1" y="${top}" width="${width - 2}" height="${lineHeight}"/>` +
      `<text x="${inset}" y="${top + 12.5}">${highlight(shorten(whole, longestLine), language, "tspan")}</text></g>`
    );
  });
  return (
    `<g class="block" data-serial="${block.serial}" transform="translate(${x} ${y})">` +
    `<rect class="frame" width="${width}" height="${height}" rx="6"/>` +
    `<path class="heading" d="M.5 ${headingHeight}V6a5.5 5.5 0 0 1 5.5-5.5H${width - 6}a5.5 5.5 0 0 1 5.5 5.5V${headingHeight}z"/>` +
    `<text class="name" x="${inset}" y="15.5">${escapeMarkup(shorten(block.name, longestLine))}</text>${rows.join("")}</g>`
  );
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

/** The graph's elements, to go in an `svg` of class `cfg` that `codeStyle` applies to. */
export function renderGraph({ blocks, kind }: Snapshot): { width: number; height: number; markup: string } {
  const edgesByBlock = blocks.map(edgesOf);
  const edges = edgesByBlock.flat();
  const sizes = blocks.map((block, index) => measure(block, edgesByBlock[index]));
  const layout = layOutGraph(sizes, edges);
  const markup = [
    ...layout.loops.map(
      ({ x, y, width, height }) => `<rect class="loop" x="${x}" y="${y}" width="${width}" height="${height}" rx="10"/>`,
    ),
    ...layout.edges.map(({ points, isBack }, index) => drawEdge(points, isBack, edges[index].label)),
    ...blocks.map((block, index) => drawBlock(block, layout.nodes[index], kind === "ir" ? "ir" : "assembly")),
  ];
  return { width: layout.width, height: layout.height, markup: markup.join("\n") };
}

/** A file of its own, with the functions one under another. */
export function renderSvg(snapshots: readonly Snapshot[]): string {
  const titleHeight = 28;
  let [width, height] = [1, 1];
  const parts = snapshots.map((snapshot) => {
    const graph = renderGraph(snapshot);
    const title = shorten(`@${snapshot.function}`, longestLine);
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
