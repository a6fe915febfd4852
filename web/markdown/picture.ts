// The static picture of an embed: the same panes, for readers without JavaScript and for the time until it is live.
import type { CompileResult, Diagnostic, LaunchResult, Remark, RunResult, Snapshot, Step, Trace } from "passlens";
import {
  compareSnapshots,
  dominatorTree,
  highlight,
  highlightText,
  type Language,
  languageOf,
  markChanges,
  oneLine,
  palettes,
  renderGraph,
} from "passlens/render";
import { languageNames } from "../../wasm/api/languages.js";
import type { Options } from "../embed/options.js";
import type { PipelineRow } from "../state/pipeline-rows.js";
import { assemblyLines, presentAssembly } from "../views/assembly/assembly-view.js";
import { legibleScale } from "../views/canvas/pan-zoom.js";
import { presentNodes, tidyPresenter } from "../views/common/presenter.js";
import { partsOfRemark } from "../views/common/remark-places.js";
import type { ViewRow } from "../views/common/view.js";
import { characterWidth } from "../views/listing/listing.js";
import { trafficRows } from "../views/run/traffic-view.js";
import { remarksWith, viewNamed } from "../views/table.js";
import { type Element, type Node, node, styledTree } from "./tree.js";

export interface Scene {
  source: string;
  trace: Trace;
  rows: PipelineRow[];
  row: PipelineRow;
  step: Step;
  before?: Snapshot;
  after: Snapshot;
  snapshotAt(step: number): Snapshot | undefined;
  /** Of each target that is shown. */
  outputs: CompileResult[];
  launch?: LaunchResult;
  run?: RunResult;
}

interface Pane {
  title: string;
  /** In pixels: what it needs to be shown whole. */
  width: number;
  content: Node[];
}

const presenter = tidyPresenter();
const bothPalettes = Object.entries(palettes.light)
  .map(([name, light]) => `--code-${name}:light-dark(${light},${palettes.dark[name as keyof typeof palettes.dark]})`)
  .join(";");
const barStyle = "padding:5px 10px;background:var(--code-heading);overflow-wrap:anywhere";
const preStyle =
  "margin:0;padding:6px 10px;border:0;overflow:visible;background:none;color:inherit;white-space:pre;" +
  "font:12px/18px ui-monospace,SFMono-Regular,Menlo,Consolas,'DejaVu Sans Mono',monospace";
const signs = { kept: " ", added: "+", removed: "−" };

function widthOf(lines: readonly string[]): number {
  const longest = lines.reduce((most, { length }) => Math.max(most, length), 20);
  return Math.ceil(Math.min(longest, 80) * characterWidth) + 32;
}

function listing(title: string, text: string, language: Language | "c"): Pane {
  const markup = highlightText(text, language).join("\n");
  const content = styledTree(`<pre class="code" style="${preStyle}">${markup}</pre>`);
  return { title, width: widthOf(text.split("\n")), content };
}

function graph({ trace, step, before, after }: Scene, { choices }: Options): Pane {
  if (after.blocks.length === 0) {
    const content = [node("div", { style: "padding:10px" }, "The function has no code at this step.")];
    return { title: "Graph", width: 200, content };
  }
  const marked = before ? markChanges(before, after, step.derivations) : after.blocks;
  const nodes = choices?.graph === "dominators" ? dominatorTree(marked) : marked;
  const { width, height, markup } = renderGraph({ ...after, blocks: presentNodes(nodes, after.kind, presenter) });
  // It shrinks to fit for as long as it can be read, and then it scrolls.
  const style = `display:block;margin:auto;width:100%;max-width:${width}px;min-width:${Math.round(width * 0.62)}px`;
  const [svg] = styledTree(`<svg class="cfg" viewBox="0 0 ${width} ${height}" style="${style}">${markup}</svg>`);
  Object.assign((svg as Element).properties, { role: "img", "aria-label": `The blocks of ${trace.function}` });
  return { title: "Graph", width: Math.ceil(width * legibleScale), content: [svg] };
}

function changes({ before, after }: Scene): Pane {
  const compared = compareSnapshots(before ?? after, after);
  const lines = compared.map(({ change, text }) => {
    const side = change === "removed" ? (before ?? after) : after;
    const code = highlight(presenter.code(oneLine(text), side.kind), languageOf(side));
    const tint = `background:color-mix(in srgb,var(--code-${change}) 12%,transparent)`;
    return change === "kept" ? `  ${code}` : `<span style="${tint}">${signs[change]} ${code}</span>`;
  });
  const content = styledTree(`<pre class="code" style="${preStyle}">${lines.join("\n")}</pre>`);
  return { title: "Changes", width: widthOf(compared.map(({ text }) => presenter.code(text, after.kind))), content };
}

function pipeline({ rows, row }: Scene): Pane {
  const content = rows
    .filter(({ key, isOn, step }) => key === row.key || isOn === false || step?.changed)
    .map(({ key, isOn }) => {
      const look = key === row.key ? ";font-weight:600" : "";
      return node("div", { style: `padding:2px 10px${look}` }, isOn === false ? `${key} (off)` : key);
    });
  return { title: "Pipeline", width: 170, content };
}

function assembly(result: CompileResult): Pane {
  const lines = assemblyLines(result, false).map(({ text }) => presentAssembly(text, presenter));
  return listing(result.target, lines.join("\n"), "assembly");
}

function remarkLine({ kind, message }: Remark): Element {
  return node(
    "div",
    { style: "padding:2px 10px" },
    node("b", {}, kind === "applied" ? "Applied" : "Declined"),
    partsOfRemark(` ${message}`).map((part, index) => (index % 2 === 1 ? node("code", {}, part) : part)),
  );
}

function diagnosticLine({ severity, message, line }: Diagnostic): Element {
  return node("div", { style: "padding:4px 10px" }, node("b", {}, severity), line ? ` line ${line}: ` : " ", message);
}

function traffic(launch: LaunchResult): Node[] {
  const rows = trafficRows(launch);
  const drawn = (rows.find(({ isWasteful }) => isWasteful) ?? rows[0])?.draw() ?? "";
  return [
    ...launch.diagnostics.filter(({ message }) => message.startsWith("PTX line")).map(diagnosticLine),
    node("div", { style: "padding:4px 10px" }, styledTree(drawn)),
    ...rows.map(({ place, what, cost }) =>
      node("div", { style: "padding:2px 10px" }, `line ${place.line}: ${what}: ${cost}`),
    ),
  ];
}

function outcome({ value, output, diagnostics }: RunResult): Node[] {
  return [
    ...(value ? [node("div", { style: "padding:4px 10px" }, `Returned ${value}`)] : []),
    ...diagnostics.filter(({ severity }) => severity === "error").map(diagnosticLine),
    ...(output ? [node("pre", { style: preStyle }, output.slice(0, 4000))] : []),
  ];
}

/** A view that has no picture of its own shows the code that it is about. */
function plainPicture({ title, width = 0, steps = [] }: ViewRow, scene: Scene): Pane {
  const step = scene.trace.steps.find(({ name }) => name === steps.at(-1));
  const { blocks, kind } = (step && scene.snapshotAt(step.index)) ?? scene.after;
  const lines = blocks.flatMap(({ name, instructions }) => [
    `${name}:`,
    ...instructions.map(({ text }) => `  ${presenter.code(oneLine(text), kind)}`),
  ]);
  const pane = listing(title, lines.join("\n"), languageOf({ kind }));
  return { ...pane, width: Math.max(pane.width, width) };
}

function panesOf(name: string, scene: Scene, options: Options): Pane | Pane[] {
  const { source, launch, run } = scene;
  const ofRun = (title: string) => ({ title, width: 560, content: launch ? traffic(launch) : run ? outcome(run) : [] });
  const pictures: Record<string, () => Pane | Pane[]> = {
    source: () => listing(languageNames[options.language], source, options.language === "ir" ? "ir" : "c"),
    pipeline: () => pipeline(scene),
    graph: () => graph(scene, options),
    changes: () => changes(scene),
    asm: () => scene.outputs.map(assembly),
    launch: () => ofRun("Memory and branches"),
    run: () => ofRun("Run"),
    remarks: () => [],
  };
  return pictures[name]?.() ?? plainPicture(viewNamed(name), scene);
}

function framed({ title, width, content }: Pane, { height }: Options): Element {
  const size = typeof height === "number" ? `height:${height}px` : "max-height:820px";
  const style = `flex:${width} 1 ${width}px;min-width:0;${size};overflow:auto;background:var(--code-surface)`;
  const heading = node("div", { style: "padding:5px 10px;font-weight:600" }, title);
  return node("div", { style, role: "group", "aria-label": title, tabindex: "0" }, heading, content);
}

export function picture(scene: Scene, options: Options): Element {
  const { show, theme } = options;
  const { row, trace } = scene;
  const frame =
    `${bothPalettes};${theme === "auto" ? "" : `color-scheme:${theme};`}overflow:hidden;white-space:normal;` +
    "border:1px solid var(--code-border);border-radius:8px;background:var(--code-surface);color:var(--code-plain);" +
    "font:12px/1.5 system-ui,sans-serif;text-align:left";
  const caption =
    row.name === "input"
      ? "as it was read"
      : row.kind === "input"
        ? `as the ${row.name} made it`
        : `after ${row.key}${row.isOn === false ? " (off)" : ""}`;
  const panes = show.flatMap((name) => panesOf(name, scene, options)).map((pane) => framed(pane, options));
  const stillness = "A still picture: the live one needs JavaScript and a web server";
  return node(
    "div",
    { style: frame },
    node(
      "div",
      { style: `${barStyle};display:flex;flex-wrap:wrap;gap:0 16px;justify-content:space-between;line-height:22px` },
      node("span", {}, `@${trace.function} ${caption}`),
      node("span", { style: "color:var(--code-comment)" }, stillness),
    ),
    node("div", { style: "display:flex;flex-wrap:wrap;gap:1px;background:var(--code-border)" }, panes),
    show.includes("remarks") ? remarksWith(options.views, trace.steps, row).map(remarkLine) : [],
    trace.diagnostics.map(diagnosticLine),
  );
}
