// A loop's estimate: the three bounds on a trip, and each instruction on a time line of one trip.
import type { LoopEstimate, TimedInstruction } from "passlens";
import { describeBound, highlight, loopNotes } from "passlens/render";
import { element } from "../common/dom.js";
import type { Presenter } from "../common/presenter.js";

const mostInstructions = 1000;

function bar(className: string, start: number, length: number, whole: number): HTMLElement {
  const part = element("span", { className: `bar ${className}` });
  Object.assign(part.style, { marginLeft: `${(100 * start) / whole}%`, width: `${(100 * length) / whole}%` });
  return element("td", { className: "track" }, part);
}

function drawBounds(loop: LoopEstimate): HTMLElement {
  const bounds = [
    ["The chain from trip to trip", loop.carriedCycles],
    ["Starting the instructions", loop.issueCycles],
    [`The ${loop.busiestUnit} units`, loop.unitCycles],
  ] as const;
  const rows = bounds.map(([name, cycles]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, name),
      element("td", {}, String(cycles)),
      bar(cycles === loop.cycles ? "limit" : "", 0, cycles, loop.cycles),
    ),
  );
  return element(
    "table",
    { className: "bounds", ariaLabel: "The least cycles that each needs" },
    element("tbody", {}, ...rows),
  );
}

function drawInstruction(timed: TimedInstruction, whole: number, presenter: Presenter): HTMLElement {
  const { text, start, latency, isCarried, isOnLongestChain, serial, line } = timed;
  const code = element("code", { innerHTML: highlight(presenter.code(text, "machine"), "assembly"), title: text });
  const chains = [isCarried && "carried", isOnLongestChain && "longest"].filter(Boolean);
  const row = element(
    "tr",
    {},
    element("th", { scope: "row", className: "code" }, code),
    element("td", {}, String(latency)),
    Object.assign(bar(chains.join(" "), start, latency, whole), {
      ariaLabel: [`From cycle ${start}`, ...chains].join(", "),
    }),
  );
  Object.assign(row.dataset, { serial, line });
  return row;
}

export function drawEstimate(loop: LoopEstimate, presenter: Presenter): HTMLElement[] {
  const { cycles, processor, instructions, longestChain } = loop;
  const headings = ["Instruction", "Cycles", "Within a trip"];
  const key = (className: string, words: string) =>
    element("span", {}, element("span", { className: `bar ${className}` }), words);
  const rows = instructions.slice(0, mostInstructions).map((timed) => drawInstruction(timed, longestChain, presenter));
  const rest =
    instructions.length > rows.length ? [`${instructions.length - rows.length} more instructions are not listed.`] : [];
  const assumptions = "It takes every load to hit the cache, and every branch to be predicted.";
  return [
    element(
      "p",
      { className: "verdict" },
      "An estimate: ",
      element("b", {}, `${cycles} ${cycles === 1 ? "cycle" : "cycles"} a trip`),
      ` on a ${processor}. ${describeBound(loop)}`,
    ),
    drawBounds(loop),
    element(
      "p",
      { className: "legend" },
      key("carried", "Carried into the next trip"),
      key("longest", "The rest of the longest chain"),
    ),
    element(
      "table",
      { className: "timeline" },
      element("thead", {}, element("tr", {}, ...headings.map((text) => element("th", { scope: "col" }, text)))),
      element("tbody", {}, ...rows),
    ),
    element("p", { className: "quiet" }, [...loopNotes(loop), ...rest, assumptions].join(" ")),
  ];
}
