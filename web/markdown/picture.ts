// The static picture of an embed: the same panes, for readers without JavaScript and for the time until it is live.
import type { Diagnostic, Remark, Snapshot, Step, Trace } from "passlens";
import {
  compareSnapshots,
  highlight,
  type Language,
  languageOf,
  markChanges,
  oneLine,
  palettes,
  renderGraph,
} from "passlens/render";
import type { Options, PaneName } from "../embed/options.js";
import type { PipelineRow } from "../state/pipeline-rows.js";
import { assemblyLines, presentAssembly } from "../views/assembly/assembly-view.js";
import { presentNodes, tidyPresenter } from "../views/common/presenter.js";
import { partsOfRemark } from "../views/remarks/remarks-view.js";
import { type Element, type Node, node, styledTree } from "./tree.js";

export interface Scene {
  source: string;
  trace: Trace;
  rows: PipelineRow[];
  row: PipelineRow;
  step: Step;
  before?: Snapshot;
  after: Snapshot;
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

function listing(lines: readonly string[], language: Language): Node[] {
  const markup = lines.map((line) => highlight(line, language)).join("\n");
  return styledTree(`<pre class="code" style="${preStyle}">${markup}</pre>`);
}

function graph({ trace, step, before, after }: Scene): Node[] {
  if (after.blocks.length === 0) {
    return [node("div", { style: "padding:10px" }, "The function has no code at this step.")];
  }
  const nodes = before ? markChanges(before, after, step.derivations) : after.blocks;
  const { width, height, markup } = renderGraph({ ...after, blocks: presentNodes(nodes, after.kind, presenter) });
  // It shrinks to fit for as long as it can be read, and then it scrolls.
  const style = `display:block;margin:auto;width:100%;max-width:${width}px;min-width:${Math.round(width * 0.62)}px`;
  const [svg] = styledTree(`<svg class="cfg" viewBox="0 0 ${width} ${height}" style="${style}">${markup}</svg>`);
  Object.assign((svg as Element).properties, { role: "img", "aria-label": `The blocks of ${trace.function}` });
  return [svg];
}

function changes({ before, after }: Scene): Node[] {
  const lines = compareSnapshots(before ?? after, after).map(({ change, text }) => {
    const side = change === "removed" ? (before ?? after) : after;
    const code = highlight(presenter.code(oneLine(text), side.kind), languageOf(side));
    const tint = `background:color-mix(in srgb,var(--code-${change}) 12%,transparent)`;
    return change === "kept" ? `  ${code}` : `<span style="${tint}">${signs[change]} ${code}</span>`;
  });
  return styledTree(`<pre class="code" style="${preStyle}">${lines.join("\n")}</pre>`);
}

function pipeline({ rows, row }: Scene): Node[] {
  return rows.map(({ key, isOn, step }) => {
    const look = key === row.key ? "font-weight:600" : step?.changed ? "" : "color:var(--code-comment)";
    return node("div", { style: `padding:2px 10px;${look}` }, isOn === false ? `${key} (off)` : key);
  });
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

function pane(name: Exclude<PaneName, "remarks">, scene: Scene, height: number): Element {
  const { source, trace } = scene;
  const assembly = () => assemblyLines(trace, false).map(({ text }) => presentAssembly(text, presenter));
  const { title, flex, content } = {
    source: { title: "LLVM IR", flex: "3 1 220px", content: () => listing(source.trimEnd().split("\n"), "ir") },
    pipeline: { title: "Pipeline", flex: "1 1 150px", content: () => pipeline(scene) },
    cfg: { title: "Graph", flex: "4 1 260px", content: () => graph(scene) },
    changes: { title: "Changes", flex: "4 1 260px", content: () => changes(scene) },
    asm: { title: trace.target, flex: "2 1 180px", content: () => listing(assembly(), "assembly") },
  }[name];
  const style = `flex:${flex};min-width:0;height:${height}px;overflow:auto;background:var(--code-surface)`;
  const heading = node("div", { style: "padding:5px 10px;font-weight:600" }, title);
  return node("div", { style, role: "group", "aria-label": title, tabindex: "0" }, heading, content());
}

export function picture(scene: Scene, { show, height, theme }: Options): Element {
  const { row, trace } = scene;
  const frame =
    `${bothPalettes};${theme === "auto" ? "" : `color-scheme:${theme};`}overflow:hidden;white-space:normal;` +
    "border:1px solid var(--code-border);border-radius:8px;background:var(--code-surface);color:var(--code-plain);" +
    "font:12px/1.5 system-ui,sans-serif;text-align:left";
  const caption = row.kind === "input" ? "as it was read" : `after ${row.key}${row.isOn === false ? " (off)" : ""}`;
  const panes = show.flatMap((name) => (name === "remarks" ? [] : pane(name, scene, height)));
  return node(
    "div",
    { style: frame },
    node("div", { style: `${barStyle};line-height:24px` }, `@${trace.function} ${caption}`),
    node("div", { style: "display:flex;flex-wrap:wrap;gap:1px;background:var(--code-border)" }, panes),
    show.includes("remarks") ? (row.step?.remarks ?? []).map(remarkLine) : [],
    trace.diagnostics.map(diagnosticLine),
  );
}
