// Allocated machine code, with a lane beside it for each register and stack slot, and a slider for the budget.
import type { TargetInfo } from "passlens";
import { type Allocation, escapeMarkup, findLiveRanges, type LiveBar, type LiveRanges } from "passlens/render";
import { countOf, element, labelled, toolbar } from "../common/dom.js";
import type { Presenter } from "../common/presenter.js";
import { Listing, rowHeight } from "../listing/listing.js";

const laneWidth = 36;
const loopPitch = 4;
const mostLoopMarks = 4;
const characterWidth = 7.25;
const mostLanes = 160;

export interface RegistersContent extends Allocation {
  target: TargetInfo;
  /** 0 for all registers. */
  budget: number;
  presenter: Presenter;
}

function drawBar({ name, line, location, lane, firstRow, lastRow, isSplit }: LiveBar, left: number, start: number) {
  // A value is born halfway down its first instruction, and dies halfway down its last.
  const top = (firstRow - start + 0.55) * rowHeight;
  const height = Math.max((lastRow - firstRow - 0.1) * rowHeight, 6);
  const x = left + lane * laneWidth + laneWidth / 2;
  const room = Math.floor((height - 6) / 6.1);
  const label = `${name.replace(/(?<=[^%]):\d+$/, "")}`;
  const text = room < 2 ? "" : label.length > room ? `${label.slice(0, room - 1)}…` : label;
  return (
    `<g class="live${location === "stack" ? " stacked" : ""}${isSplit ? " split" : ""}" data-line="${line}">` +
    `<title>${escapeMarkup(`${name} in ${location === "stack" ? "its stack slot" : location}${isSplit ? ", and elsewhere at other times" : ""}`)}</title>` +
    `<rect x="${x - 8}" y="${top}" width="16" height="${height}" rx="4"/>` +
    `<text transform="translate(${x - 3.5} ${top + 4}) rotate(90)">${escapeMarkup(text)}</text></g>`
  );
}

function drawPage({ rows, bars }: LiveRanges, left: number, width: number, start: number, end: number): string {
  const loops = rows
    .slice(start, end)
    .flatMap(({ loopDepth }, row) =>
      Array.from(
        { length: Math.min(loopDepth, mostLoopMarks) },
        (_, depth) => `M${3 + depth * loopPitch} ${row * rowHeight}v${rowHeight}`,
      ),
    );
  const shown = bars.filter(({ firstRow, lastRow, lane }) => firstRow < end && lastRow >= start && lane < mostLanes);
  return (
    `<svg class="lanes" width="${width}" height="${(end - start) * rowHeight}"><path class="loop-marks" d="${loops.join("")}"/>` +
    `${shown.map((bar) => drawBar(bar, left, start)).join("")}</svg>`
  );
}

export class RegistersView {
  readonly element: HTMLElement;
  readonly listing: Listing<LiveRanges["rows"][number]>;
  readonly #heading = element("div", { className: "lane-names" });
  readonly #slider = element("input", { type: "range" });
  readonly #budget = element("output");
  readonly #summary = element("span", { className: "quiet" });

  /** `onBudget` gets 0 for all registers. */
  constructor(onBudget: (count: number) => void) {
    this.listing = new Listing("Live ranges", this.#heading);
    this.#slider.oninput = () => {
      const count = this.#slider.value === this.#slider.max ? 0 : this.#slider.valueAsNumber;
      this.#budget.value = String(count || "all");
      onBudget(count);
    };
    const tools = toolbar(labelled("Register budget", this.#slider), this.#budget, this.#summary);
    this.element = element("div", { className: "view registers-view" }, tools, this.listing.element);
  }

  show({ target, budget, presenter, ...allocation }: RegistersContent): void {
    Object.assign(this.#slider, { min: target.registers.least, max: target.registers.most });
    this.#slider.valueAsNumber = budget || target.registers.most;
    this.#budget.value = budget ? this.#slider.value : "all";

    const ranges = findLiveRanges(allocation);
    const { rows } = ranges;
    const lanes = ranges.lanes.slice(0, mostLanes);
    const splitCount = new Set(ranges.bars.filter(({ isSplit }) => isSplit).map(({ name }) => name)).size;
    const omitted = ranges.lanes.length - lanes.length;
    this.#summary.textContent = `${countOf(ranges.spills, "spill")}, ${countOf(ranges.reloads, "reload")}, ${countOf(splitCount, "split value")}${omitted > 0 ? `; ${omitted} more stack slots are not drawn` : ""}`;

    const columns = Math.min(
      rows.reduce((most, { text }) => Math.max(most, text.length), 20),
      44,
    );
    const left = Math.ceil(columns * characterWidth) + 92;
    const width = left + lanes.length * laneWidth;
    this.element.style.setProperty("--code-width", `${left}px`);
    this.element.style.setProperty("--sheet-width", `${width}px`);
    this.#heading.replaceChildren(...lanes.map((lane) => element("span", {}, lane === "stack" ? "slot" : lane)));
    this.listing.show(rows, {
      language: "assembly",
      present: (text) => presenter.code(text, "machine"),
      noteOf: ({ tag }) => tag,
      overlay: (start, end) => drawPage(ranges, left, width, start, end),
    });
  }
}
