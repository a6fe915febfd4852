// Allocated machine code, with a lane beside it for each register and stack slot, and a slider for the budget.
import type { TargetInfo } from "passlens";
import {
  type Allocation,
  escapeMarkup,
  findLiveRanges,
  type LiveBar,
  type LiveRanges,
  spellSpan,
} from "passlens/render";
import { countOf, element, labelled, toolbar } from "../common/dom.js";
import type { Presenter } from "../common/presenter.js";
import { characterWidth, Listing, rowHeight } from "../listing/listing.js";

const laneWidth = 32;
const loopPitch = 4;
const mostLoopMarks = 4;
const mostLanes = 160;

export interface RegistersContent extends Allocation {
  target: TargetInfo;
  /** 0 for all registers. */
  budget: number;
  presenter: Presenter;
}

function drawBar(
  { name, line, span, location, lane, firstRow, lastRow, isSplit }: LiveBar,
  left: number,
  start: number,
) {
  // A value is born halfway down its first instruction, and dies halfway down its last.
  const top = (firstRow - start + 0.55) * rowHeight;
  const height = Math.max((lastRow - firstRow - 0.1) * rowHeight, 6);
  const x = left + lane * laneWidth + laneWidth / 2;
  const room = Math.floor((height - 6) / 6.1);
  const label = `${name.replace(/(?<=[^%]):\d+$/, "")}`;
  const text = room < 2 ? "" : label.length > room ? `${label.slice(0, room - 1)}…` : label;
  const place = `data-line="${line}"${span && !span.file ? ` data-span="${spellSpan(span)}"` : ""}`;
  return (
    `<g class="live${location === "stack" ? " stacked" : ""}${isSplit ? " split" : ""}" ${place}>` +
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

/** A short name, for one lane's width, a longer one, and what it means. */
const groupNames = {
  arguments: ["args", "arguments", "For arguments and results. A call may change them."],
  scratch: ["free", "scratch", "Free for any use. A call may change them."],
  preserved: [
    "kept",
    "kept by calls",
    "A call leaves them as they were, so this function must save those that it uses.",
  ],
  stack: ["stack", "the stack", "Slots of the frame, for what found no register."],
};

function drawLaneGroups(lanes: readonly string[], roles: LiveRanges["roles"]): HTMLElement[] {
  return Object.entries(groupNames).flatMap(([role, [short, long, title]]) => {
    const members = lanes.filter((lane) => (roles[lane] ?? "stack") === role);
    const names = members.map((lane) => element("span", {}, lane === "stack" ? "slot" : lane));
    const caption = element("b", {}, members.length > 2 ? long : short);
    return members.length > 0 ? [element("div", { title }, caption, element("div", {}, ...names))] : [];
  });
}

export class RegistersView {
  readonly element: HTMLElement;
  readonly listing: Listing<LiveRanges["rows"][number]>;
  readonly #heading = element("div", { className: "lane-names" });
  readonly #slider = element("input", { type: "range" });
  readonly #budget = element("output");
  readonly #summary = element("span", { className: "quiet" });
  #fitToWidth = () => {};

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
    // It may change the element's height, which an observer must not do at once.
    new ResizeObserver(() => requestAnimationFrame(() => this.#fitToWidth())).observe(this.element);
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

    this.#heading.replaceChildren(...drawLaneGroups(lanes, ranges.roles));
    const longest = rows.reduce((most, { text }) => Math.max(most, text.length), 20);
    let drawnColumns = 0;
    // In a narrow pane the code gives way, since the lanes are what the view is for.
    this.#fitToWidth = () => {
      const room = (this.element.clientWidth - lanes.length * laneWidth - 92) / characterWidth;
      const columns = Math.min(longest, 44, Math.max(Math.floor(room), 24));
      if (columns !== drawnColumns) {
        drawnColumns = columns;
        this.#draw(ranges, lanes.length, columns, presenter);
      }
    };
    this.#fitToWidth();
  }

  #draw(ranges: LiveRanges, laneCount: number, columns: number, presenter: RegistersContent["presenter"]): void {
    const left = Math.ceil(columns * characterWidth) + 92;
    const width = left + laneCount * laneWidth;
    this.element.style.setProperty("--code-width", `${left}px`);
    this.element.style.setProperty("--sheet-width", `${width}px`);
    this.listing.show(ranges.rows, {
      language: "assembly",
      present: (text) => presenter.code(text, "machine"),
      noteOf: ({ tag }) => tag,
      overlay: (start, end) => drawPage(ranges, left, width, start, end),
    });
  }
}
