// A function's listing after a step, with what the step added and removed.
import { compareSnapshots, type DifferenceLine, languageOf } from "passlens/render";
import type { OriginOf } from "../../steps/origins.js";
import type { StepContent } from "../../steps/traced-function.js";
import { ChoiceBar } from "../common/choice-bar.js";
import { countOf, element, toolbar } from "../common/dom.js";
import type { Presenter } from "../common/presenter.js";
import { Listing, originNotes } from "../listing/listing.js";

type Side = "both" | "before" | "after";

export class ChangesView {
  readonly element: HTMLElement;
  readonly listing = new Listing<DifferenceLine>("Changes");
  readonly #summary = element("span", { className: "quiet" });
  readonly #sides = new ChoiceBar<Side>(
    "Side",
    [
      ["before", "Before"],
      ["both", "Both"],
      ["after", "After"],
    ],
    (side) => {
      this.#side = side;
      this.#draw();
    },
  );
  #side: Side = "both";
  #draw = () => {};

  constructor() {
    const tools = toolbar(this.#sides.element, this.#summary);
    this.element = element("div", { className: "view changes-view" }, tools, this.listing.element);
  }

  show({ before, after }: StepContent, presenter: Presenter, originOf: OriginOf): void {
    const all = compareSnapshots(before ?? after, after);
    const count = (kind: string) => all.reduce((sum, { change }) => sum + Number(change === kind), 0);
    this.#summary.textContent = before ? `${countOf(count("added"), "line")} added, ${count("removed")} removed` : "";
    this.#draw = () => {
      const hidden = { both: "", before: "added", after: "removed" }[this.#side];
      const isBefore = this.#side === "before";
      const lines = all
        .filter(({ change }) => change !== hidden)
        .map((line) => (isBefore ? { ...line, text: line.oldText ?? line.text } : line));
      // Selection removes IR and adds machine code.
      const sideOf = ({ change }: DifferenceLine) => (isBefore || change === "removed" ? (before ?? after) : after);
      this.#sides.press(this.#side);
      this.listing.show(lines, {
        language: (line) => languageOf(sideOf(line)),
        present: (text, line) => presenter.code(text, sideOf(line).kind),
        noteOf: originNotes(lines, originOf),
      });
      this.listing.reveal(lines.findIndex(({ change }) => change !== "kept"));
    };
    this.#draw();
  }
}
