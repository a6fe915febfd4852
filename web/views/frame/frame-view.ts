// One target's stack frame as a column of slots, under the places of the function's arguments and results.
import type { FrameLayout, FrameSlot } from "passlens";
import { describeSlot, frameNotes } from "passlens/render";
import { countOf, element } from "../common/dom.js";
import { linkToPlace } from "../common/links.js";

const mostSlots = 300;

function slotRow(kind: string, address: string, words: string, size: number): HTMLElement {
  // A large array stands out, and still leaves room for the rest.
  const height = 22 + Math.min(Math.max(Math.log2(size) - 3, 0) * 5, 40);
  const row = element(
    "li",
    { className: kind },
    element("code", {}, address),
    element("span", { className: "box" }, element("span", {}, words), element("small", {}, countOf(size, "byte"))),
  );
  row.style.minHeight = `${height}px`;
  return row;
}

function drawSlots({ slots, size }: FrameLayout): HTMLElement[] {
  const rows: HTMLElement[] = [];
  const edge = (words: string) => element("li", { className: "edge" }, words);
  const padTo = (end: number, above: number) =>
    above > end && rows.push(slotRow("padding", "", "padding", above - end));
  const draw = (slot: FrameSlot) => {
    const row = slotRow(slot.kind.replace(" ", "-"), slot.address, describeSlot(slot), slot.size);
    rows.push(slot.kind === "local" || slot.kind === "spill" ? linkToPlace(row, slot) : row);
  };
  slots
    .filter(({ offset }) => offset >= size)
    .slice(-mostSlots)
    .forEach(draw);
  rows.push(edge("the caller's stack pointer"));
  const own = slots.filter(({ offset }) => offset < size);
  let above = size;
  for (const slot of own.slice(0, mostSlots)) {
    padTo(slot.offset + slot.size, above);
    draw(slot);
    above = slot.offset;
  }
  if (own.length > mostSlots) {
    rows.push(slotRow("padding", "", `${own.length - mostSlots} more slots`, above));
  } else {
    padTo(0, above);
  }
  return size > 0 ? [...rows, edge("its own stack pointer")] : rows;
}

export function drawFrame(target: string, frame: FrameLayout | string): HTMLElement {
  if (typeof frame === "string") {
    return element("section", {}, element("h3", {}, target), element("p", { className: "quiet" }, frame));
  }
  const places = frame.places.map(({ name, isResult, location }) =>
    element(
      "div",
      { className: isResult ? "result" : "" },
      element("dt", {}, name),
      element("dd", {}, element("code", {}, location)),
    ),
  );
  return element(
    "section",
    {},
    element("h3", {}, target, element("small", {}, frame.size > 0 ? countOf(frame.size, "byte") : "no frame")),
    places.length > 0 ? element("dl", {}, ...places) : "",
    frame.slots.length > 0
      ? element("ol", { ariaLabel: `The stack on ${target}, from high addresses down` }, ...drawSlots(frame))
      : "",
    ...frameNotes(frame).map((note) => element("p", { className: "quiet" }, note)),
  );
}
