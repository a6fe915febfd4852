// One function under two configurations: how they differ, and what that does to the counts and the assembly.
import { diffArrays } from "diff";
import type { CompileResult } from "passlens";
import { assemblyLines, countInstructions, presentAssembly } from "../assembly/assembly-view.js";
import { button, element, notice, signed, table, toolbar } from "../common/dom.js";
import type { Presenter } from "../common/presenter.js";
import { Listing, type ListingLine } from "../listing/listing.js";
import { type Configuration, describeDifference } from "./configuration.js";

/** Past this many added and removed lines, finding the fewest takes too long. */
const mostEdits = 600;

const counts = [
  ["IR instructions", "instructions after optimizing"],
  ["IR blocks", "blocks after optimizing"],
  ["Spills", "spills"],
  ["Reloads", "reloads"],
  ["Copies", "copies"],
];

export interface Side {
  configuration: Configuration;
  result: CompileResult;
}

function compareLines(before: ListingLine[], after: ListingLine[]): ListingLine[] {
  const marked = (lines: ListingLine[], change: ListingLine["change"]) => lines.map((line) => ({ ...line, change }));
  const changes = diffArrays(before, after, { comparator: (a, b) => a.text === b.text, maxEditLength: mostEdits });
  if (!changes) {
    return marked(before, "removed").concat(marked(after, "added"));
  }
  return changes.flatMap(({ added, removed, value }) => marked(value, added ? "added" : removed ? "removed" : "kept"));
}

export class CompareView {
  readonly element: HTMLElement;
  readonly listing = new Listing("Difference in assembly");
  readonly #pin: HTMLButtonElement;
  readonly #unpin: HTMLButtonElement;
  readonly #summary = element("p", { className: "difference", role: "status" });
  readonly #counts = element("div", { className: "counts" });
  readonly #hint = notice("Pin this configuration, then turn a pass on or off, to see what that does to the assembly.");
  readonly #body = element("div", { className: "beside" }, this.#counts, this.listing.element);

  constructor(onPin: (isPinned: boolean) => void) {
    this.#pin = button("Pin", () => onPin(true));
    this.#unpin = button("Unpin", () => onPin(false));
    const tools = toolbar(this.#pin, this.#unpin);
    this.element = element("div", { className: "view compare-view" }, tools, this.#summary, this.#hint, this.#body);
  }

  show(pinned: Side | undefined, now: Side, presenter: Presenter): void {
    this.#hint.hidden = !!pinned;
    this.#body.hidden = this.#summary.hidden = this.#unpin.hidden = !pinned;
    this.#pin.textContent = pinned ? "Pin this instead" : "Pin this configuration";
    this.#pin.className = pinned ? "" : "primary";
    if (!pinned) {
      return;
    }
    const difference = describeDifference(pinned.configuration, now.configuration).join("; ");
    this.#summary.textContent = difference ? `Now: ${difference}` : "Pinned. Now turn a pass on or off.";
    const row = (label: string, count: (result: CompileResult) => number) => {
      const [before, after] = [count(pinned.result), count(now.result)];
      return [label, String(before), String(after), signed(after - before)];
    };
    const rows = counts.map(([label, key]) =>
      row(label, ({ stats }) => stats.find(({ name }) => name === key)?.value ?? 0),
    );
    const lines = compareLines(assemblyLines(pinned.result, false), assemblyLines(now.result, false));
    const isSame = lines.every(({ change }) => change === "kept");
    const failure = pinned.result.diagnostics.find(({ severity }) => severity === "error");
    this.#counts.replaceChildren(
      table([now.configuration.target, "Pinned", "Now", "Change"], [row("Instructions", countInstructions), ...rows]),
      failure
        ? notice(`The pinned configuration fails: ${failure.message}`)
        : isSame
          ? notice("The assembly is the same.")
          : "",
    );
    this.listing.show(lines, { language: "assembly", present: (text) => presentAssembly(text, presenter) });
    this.listing.reveal(lines.findIndex(({ change }) => change !== "kept"));
  }
}
