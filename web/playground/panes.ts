// The panes' sizes, and on a phone, which one is shown.
import { ChoiceBar } from "../views/common/choice-bar.js";
import { byId } from "./page.js";
import { readSetting, writeSetting } from "./preferences.js";

/** As in widths.css. */
export const isNarrow = matchMedia("(max-width: 860px)");

const keySteps: Record<string, number> = { ArrowLeft: -2, ArrowUp: -2, ArrowRight: 2, ArrowDown: 2 };

/** A splitter sets the size of the pane before it, as a percentage of their parent's. */
function setUpSplitter(splitter: HTMLElement): void {
  const pane = splitter.previousElementSibling as HTMLElement;
  const [start, size] =
    splitter.ariaOrientation === "vertical" ? (["x", "width"] as const) : (["y", "height"] as const);
  const percentOf = (pixels: number) => (100 * pixels) / (pane.parentElement?.getBoundingClientRect()[size] || 1);
  const measure = () => percentOf(pane.getBoundingClientRect()[size]);
  const resize = (percent?: number) => {
    const kept = percent ? `${Math.min(Math.max(percent, 8), 85).toFixed(1)}%` : null;
    pane.style.setProperty("--size", kept);
    writeSetting(`size ${pane.id}`, kept);
  };
  resize(Number.parseFloat(readSetting(`size ${pane.id}`) ?? ""));
  new ResizeObserver(() => splitter.setAttribute("aria-valuenow", measure().toFixed(0))).observe(pane);
  splitter.onpointerdown = (event) => {
    event.preventDefault();
    splitter.setPointerCapture(event.pointerId);
  };
  splitter.onpointermove = (event) => {
    if (splitter.hasPointerCapture(event.pointerId)) {
      resize(percentOf(event[start] - pane.getBoundingClientRect()[start]));
    }
  };
  splitter.ondblclick = () => resize();
  splitter.onkeydown = (event) => {
    if (event.key in keySteps) {
      event.preventDefault();
      resize(measure() + keySteps[event.key]);
    }
  };
}

const names = { source: "IR", pipeline: "Pipeline", inspector: "View", output: "Assembly" };
const bar = new ChoiceBar("Pane", Object.entries(names), showPane);

export function showPane(name: string): void {
  byId("workspace").dataset.pane = name;
  bar.press(name);
}

export function setUpPanes(history: HTMLElement): void {
  document.querySelectorAll<HTMLElement>(".splitter").forEach(setUpSplitter);
  byId("pane-choice").append(bar.element);
  showPane("inspector");
  const placeHistory = () => byId(isNarrow.matches ? "workspace" : "source").append(history);
  isNarrow.addEventListener("change", placeHistory);
  placeHistory();
}
