// A function's listing after a step, with what the step added and removed.
import type { Remark } from "passlens";
import { compareInStages, languageOf, type Staged } from "passlens/render";
import type { OriginOf } from "../../steps/origins.js";
import type { StepContent } from "../../steps/traced-function.js";
import { ChoiceBar } from "../common/choice-bar.js";
import { countOf, element, setText, toolbar } from "../common/dom.js";
import type { Presenter } from "../common/presenter.js";
import { anchorRemarks } from "../common/remark-places.js";
import { StagedWork } from "../common/staged.js";
import { Listing, type ListingLine, originNotes } from "../listing/listing.js";
import { withRemarkRows } from "../listing/remark-rows.js";

type Side = "both" | "before" | "after";

export class ChangesView {
  readonly element: HTMLElement;
  readonly listing = new Listing("Changes");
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
  readonly #work = new StagedWork();
  #side: Side = "both";
  #draw = () => {};

  constructor() {
    const tools = toolbar(this.#sides.element, this.#summary);
    this.element = element("div", { className: "view changes-view" }, tools, this.listing.element);
  }

  /** The remarks stand under their lines while both sides are shown. */
  async show(
    content: StepContent,
    presenter: Presenter,
    originOf: OriginOf,
    remarks: readonly Remark[],
  ): Promise<void> {
    await this.#work.run(this.#stages(content, presenter, originOf, remarks));
  }

  *#stages(
    { before, after }: StepContent,
    presenter: Presenter,
    originOf: OriginOf,
    remarks: readonly Remark[],
  ): Staged<void> {
    const all = yield* compareInStages(before ?? after, after);
    yield;
    const count = (kind: string) => all.reduce((sum, { change }) => sum + Number(change === kind), 0);
    setText(this.#summary, before ? `${countOf(count("added"), "line")} added, ${count("removed")} removed` : "");
    const openings = new Map([...(before?.blocks ?? []), ...after.blocks].map(({ serial, line }) => [serial, line]));
    const places = remarks.length > 0 ? all.map((row) => ({ row, line: row.line || openings.get(row.serial) })) : [];
    const byWeight = ["added", "removed", "kept"].flatMap((kind) => places.filter(({ row }) => row.change === kind));
    const said = new Map([...anchorRemarks(remarks, byWeight)].map(([{ row }, own]) => [row, own]));
    yield;
    this.#draw = () => {
      const hidden = { both: "", before: "added", after: "removed" }[this.#side];
      const isBefore = this.#side === "before";
      const code = all
        .filter(({ change }) => change !== hidden)
        .map((line) => (isBefore ? { ...line, text: line.oldText ?? line.text } : line));
      const words = (message: string) => presenter.code(message, "machine");
      const lines: ListingLine[] =
        hidden || said.size === 0 ? code : withRemarkRows(code, (line) => said.get(line), words);
      // Selection removes IR and adds machine code.
      const sideOf = ({ change }: ListingLine) => (isBefore || change === "removed" ? (before ?? after) : after);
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
