// What a launch's accesses cost and where its warps split, as a table, with a picture of one warp for the chosen row.
import type { LaunchResult, PtxPlace, WarpSample } from "passlens";
import { renderBanks, renderSectors, renderSplit } from "passlens/render";
import { describeCost, groupAccesses, isWasteful } from "../../../wasm/api/traffic.js";
import { button, element, labelled, table } from "../common/dom.js";
import { announce, linkToPlace } from "../common/links.js";

const mostRows = 200;

interface Row {
  place: PtxPlace;
  what: string;
  executions: number;
  cost: string;
  isWasteful: boolean;
  sample?: WarpSample;
  legend: string;
  draw(): string | undefined;
}

export function trafficRows({ accesses, divergentBranches }: LaunchResult): Row[] {
  const ofAccesses = groupAccesses(accesses).map((access): Row => {
    const { space, kind, bytes, requests, sample } = access;
    const isGlobal = space === "global";
    return {
      place: access,
      what: `${space} ${kind}, ${bytes} B`,
      executions: requests,
      cost: describeCost(access),
      isWasteful: isWasteful(access),
      sample,
      legend: isGlobal
        ? "its lanes, and the sectors of 32 bytes that they touch"
        : "its lanes, the 32 banks, and under each bank the words that it must give one after another",
      draw: () => sample && (isGlobal ? renderSectors : renderBanks)(sample, bytes),
    };
  });
  const ofBranches = divergentBranches.map(
    ({ executions, divergences, sample, ...place }): Row => ({
      place,
      what: "branch",
      executions,
      cost: `${divergences} split${divergences === 1 ? "" : "s"}`,
      isWasteful: false,
      sample,
      legend: "the lanes that go on, and below them those that jump",
      draw: () => sample && renderSplit(sample),
    }),
  );
  return [...ofAccesses, ...ofBranches].sort((left, right) => left.place.line - right.place.line).slice(0, mostRows);
}

export class TrafficView {
  readonly element = element("section", { className: "traffic", ariaLabel: "Memory and branches" });
  readonly #warp = element("input", { type: "number", min: "0", placeholder: "worst" });
  readonly #heading: HTMLElement;
  /** The PTX line of the row that the reader chose. */
  #chosen = "";

  /** A host that can launch again lets the reader choose the warp. */
  constructor(onWarp?: (warp: number | undefined) => void) {
    this.#warp.onchange = () => onWarp?.(/^\d{1,9}$/.test(this.#warp.value) ? Number(this.#warp.value) : undefined);
    const title = element("h3", { className: "spacer" }, "Memory and branches");
    this.#heading = element("div", { className: "actions" }, title, onWarp ? labelled("Warp", this.#warp) : "");
    this.element.append(this.#heading);
  }

  show(result: LaunchResult, warp?: number): void {
    const rows = trafficRows(result);
    const keyOf = ({ place, what }: Row) => `${place.line} ${place.span?.column} ${what}`;
    const chosen = rows.find((row) => keyOf(row) === this.#chosen) ?? rows.find((row) => row.isWasteful) ?? rows[0];
    const list = table(
      ["Line", "Does", "Times", "Each"],
      rows.map(({ place, what, executions, cost }) => [
        `${place.line || "–"}`,
        what,
        executions.toLocaleString("en"),
        cost,
      ]),
    );
    const figure = element("figure");
    const choose = (row: Row) => {
      for (const [index, line] of [...list.tBodies[0].rows].entries()) {
        line.querySelector("button")?.setAttribute("aria-pressed", String(rows[index] === row));
      }
      const caption = row.sample ? `Warp ${row.sample.warp}: ${row.legend}.` : "That warp has no part in this.";
      figure.replaceChildren(
        element("div", { innerHTML: row.draw() ?? "" }),
        element("figcaption", { className: "quiet" }, caption),
      );
    };
    for (const [index, line] of [...list.tBodies[0].rows].entries()) {
      const row = rows[index];
      linkToPlace(line, row.place).classList.toggle("wasteful", row.isWasteful);
      line.cells[1].replaceChildren(button(row.what, () => {}, { className: "link" }));
      line.onclick = (event) => {
        // It chooses a picture, and not a history.
        event.stopPropagation();
        this.#chosen = keyOf(row);
        choose(row);
      };
    }
    if (chosen) {
      choose(chosen);
    }
    this.#warp.value = `${warp ?? ""}`;
    // The heading stays, so that its field keeps the focus.
    while (this.#heading.nextSibling) {
      this.#heading.nextSibling.remove();
    }
    this.element.append(figure, list);
    this.element.hidden = rows.length === 0;
    announce(this.element, "drawn");
  }
}
