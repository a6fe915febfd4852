// Where the panes that are in sight stand, and the borders by which they are resized.
import { effect, signal } from "@preact/signals-core";
import { element } from "../views/common/dom.js";
import { byId } from "./page.js";
import { type Pane, paneTitles, visiblePanes } from "./panes.js";
import { readSetting, writeSetting } from "./preferences.js";
import { enlargement, windowWidth } from "./presentation.js";

/** In pixels, at 1280. The pipeline stays so wide, and the others share the rest in these proportions. */
const usualWidths = { source: 350, pipeline: 184, inspector: 480, output: 266 };
type Column = keyof typeof usualWidths;
const leastSize = 90;
const keySteps: Record<string, number> = { ArrowLeft: -24, ArrowUp: -24, ArrowRight: 24, ArrowDown: 24 };

/** How many targets' assembly is shown. */
export const targetCount = signal(1);

/** The proportions that the user has given a row or a column of panes, by their ids. */
const resized = signal<Record<string, number[] | undefined>>({});

function sharesOf(key: string): number[] | undefined {
  const shares = key in resized.value ? resized.value[key] : readSetting(`sizes ${key}`)?.split(" ").map(Number);
  return shares?.length === key.split(" ").length && shares.every((share) => share > 0) ? shares : undefined;
}

function resize(key: string, shares: number[] | undefined): void {
  resized.value = { ...resized.value, [key]: shares };
  writeSetting(`sizes ${key}`, shares?.map(Math.round).join(" ") ?? null);
}

/** Several targets get room side by side, as far as the view can spare it. */
function usualTracks(columns: readonly Column[]): string[] {
  const room = windowWidth.value / enlargement.value;
  const taken = columns.reduce((sum, column) => sum + (column === "output" ? 0 : usualWidths[column]), 0);
  const fitting = columns.includes("inspector") ? Math.round((room - taken) / usualWidths.output) : targetCount.value;
  const abreast = Math.min(Math.max(fitting, 1), targetCount.value);
  return columns.map((column) => {
    if (column === "pipeline" && columns.length > 1) {
      return `${(room > 1600 ? 250 : usualWidths.pipeline) * enlargement.value}px`;
    }
    const least = column === "source" ? "22%" : "0";
    return `minmax(${least}, ${usualWidths[column] * (column === "output" ? abreast : 1)}fr)`;
  });
}

/** The border after the track at `index`, which moves room between that and the next. */
function makeSplitter(key: string, index: number, label: string, axis: "x" | "y"): HTMLElement {
  const splitter = element("hr", { className: "splitter", ariaLabel: label, tabIndex: 0 });
  splitter.ariaOrientation = axis === "x" ? "vertical" : "horizontal";
  const measure = () => {
    const { gridTemplateColumns, gridTemplateRows } = getComputedStyle(byId("panes"));
    return (axis === "x" ? gridTemplateColumns : gridTemplateRows).split(" ").map(Number.parseFloat);
  };
  const tellPlace = () => {
    const sizes = measure();
    splitter.ariaValueNow = ((100 * sizes[index]) / sizes.reduce((sum, size) => sum + size)).toFixed(0);
  };
  const moveBy = (distance: number) => {
    const sizes = measure();
    const step = Math.min(Math.max(distance, leastSize - sizes[index]), sizes[index + 1] - leastSize);
    resize(key, sizes.toSpliced(index, 2, sizes[index] + step, sizes[index + 1] - step));
    tellPlace();
  };
  splitter.ariaValueNow = "50";
  splitter.onfocus = tellPlace;
  splitter.onpointerdown = (event) => {
    event.preventDefault();
    splitter.setPointerCapture(event.pointerId);
  };
  splitter.onpointermove = (event) =>
    splitter.hasPointerCapture(event.pointerId) && moveBy(event[axis] - splitter.getBoundingClientRect()[axis]);
  splitter.ondblclick = () => resize(key, undefined);
  splitter.onkeydown = (event) => {
    if (event.key in keySteps) {
      event.preventDefault();
      moveBy(keySteps[event.key]);
    }
  };
  return splitter;
}

/** The remarks stand under the source that they speak of, or else under the view. */
function columnsOverRemarks(columns: readonly Column[]): Column[] {
  const left = columns.filter((column) => column === "source" || column === "pipeline");
  return columns.includes("source") ? left : [columns.find((column) => column === "inspector") ?? columns[0]];
}

function placeSplitters(columns: readonly Column[], hasRemarks: boolean): () => void {
  const splitters = columns.slice(0, -1).map((column, index) => {
    const splitter = makeSplitter(columns.join(" "), index, `Width of ${paneTitles[column]}`, "x");
    const isShort =
      hasRemarks && columnsOverRemarks(columns).includes(columns[index + 1]) && columns.includes("source");
    splitter.style.gridArea = `1 / ${index + 1} / ${isShort ? 2 : -1}`;
    byId(column).after(splitter);
    return splitter;
  });
  if (hasRemarks) {
    const splitter = makeSplitter("panes remarks", 0, "Height of Remarks", "y");
    splitter.style.gridArea = "remarks";
    byId("remarks").before(splitter);
    splitters.push(splitter);
  }
  return () => {
    for (const splitter of splitters) {
      splitter.remove();
    }
  };
}

export function setUpGrid(): void {
  const isColumn = (pane: Pane): pane is Column => pane !== "remarks";
  const arrangement = () => {
    const columns = visiblePanes.value.filter(isColumn);
    return { columns, hasRemarks: columns.length > 0 && visiblePanes.value.includes("remarks") };
  };
  const tracksOf = (key: string) => sharesOf(key)?.map((share) => `minmax(0, ${share}fr)`);
  effect(() => {
    const { columns, hasRemarks } = arrangement();
    const under = hasRemarks ? columnsOverRemarks(columns) : [];
    const top = columns.length > 0 ? columns : ["remarks"];
    const rows = hasRemarks ? [top, columns.map((column) => (under.includes(column) ? "remarks" : column))] : [top];
    const heights = hasRemarks ? (tracksOf("panes remarks") ?? ["minmax(0, 77fr)", "minmax(0, 23fr)"]) : ["100%"];
    Object.assign(byId("panes").style, {
      gridTemplateAreas: rows.map((row) => `"${row.join(" ")}"`).join(" "),
      gridTemplateColumns: top.length > 1 ? (tracksOf(top.join(" ")) ?? usualTracks(columns)).join(" ") : "100%",
      gridTemplateRows: heights.join(" "),
    });
  });
  effect(() => {
    const { columns, hasRemarks } = arrangement();
    return placeSplitters(columns, hasRemarks);
  });
}
