// Every view, for the playground's panes and tabs, the embed's `show`, and the Markdown plugins' pictures.
// A view that is imported on demand costs a page nothing until it is shown.
import type { Remark, Step } from "passlens";
import type { PipelineRow } from "../state/pipeline-rows.js";
import * as assembly from "./assembly/index.js";
import * as changes from "./changes/index.js";
import type { ViewRow } from "./common/view.js";
import * as graph from "./graph/index.js";
import { topics } from "./reasoning/topics.js";
import * as remarks from "./remarks/index.js";

/** In the order of the playground's tabs. */
export const viewTable: readonly ViewRow[] = [
  {
    name: "graph",
    alias: "cfg",
    title: "Graph",
    followsStep: true,
    choices: { graph: ["flow", "dominators"] },
    load: () => graph,
  },
  { name: "changes", title: "Changes", followsStep: true, load: () => changes },
  {
    name: "reasoning",
    title: "Reasoning",
    followsStep: true,
    choices: { analysis: Object.keys(topics), drawn: ["graph", "listing"] },
    width: 440,
    load: () => import("./reasoning/index.js"),
  },
  { name: "run", title: "Run", followsStep: true, runs: true, width: 640, load: () => import("./run/index.js") },
  {
    name: "registers",
    title: "Registers",
    steps: ["split-loops", "allocate"],
    width: 640,
    load: () => import("./registers/index.js"),
  },
  {
    name: "legalizer",
    title: "Legalizer",
    steps: ["legalize"],
    width: 440,
    load: () => import("./legalizer/index.js"),
  },
  { name: "frame", title: "Frame", steps: ["frame"], width: 340, load: () => import("./frame/index.js") },
  { name: "cycles", title: "Cycles", choices: { loop: [] }, width: 480, load: () => import("./cycles/index.js") },
  { name: "blame", title: "Which pass?", load: () => import("./blame/index.js") },
  { name: "compare", title: "Compare", width: 560, load: () => import("./compare/index.js") },
  { name: "asm", title: "Assembly", hasNoTab: true, load: () => assembly },
  { name: "remarks", title: "Remarks", hasNoTab: true, load: () => remarks },
  { name: "launch", title: "Launch", hasNoTab: true, runs: true, width: 560, load: () => import("./launch/index.js") },
];

/** A link may name a view that there is not, and then gets the first. */
export function viewNamed(wanted: string): ViewRow {
  return viewTable.find(({ name, alias }) => wanted === name || wanted === alias) ?? viewTable[0];
}

/** Those of the steps that these views are about, or else of the chosen one. */
export function remarksWith(views: readonly ViewRow[], all: readonly Step[], row: PipelineRow): Remark[] {
  const names = views.some(({ followsStep }) => followsStep) ? [] : views.flatMap(({ steps = [] }) => steps);
  const steps = names.length > 0 ? all.filter(({ name }) => names.includes(name)) : [row.step];
  return steps.flatMap((step) => step?.remarks ?? []);
}
