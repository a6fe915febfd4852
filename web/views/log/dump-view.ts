// A step of a log as LLVM printed it, with all that must be known in order to read it.
import type { Step } from "passlens";
import { languageOf } from "passlens/render";
import type { TracedFunction } from "../../steps/traced-function.js";
import { button, element, toolbar } from "../common/dom.js";
import type { View } from "../common/view.js";
import { Listing } from "../listing/listing.js";
import { linesOfDump } from "./lines.js";

export function createDumpView(onContinue: (traced: TracedFunction, step: Step) => void): View {
  const listing = new Listing("Dump");
  const notes = element("ul", { className: "log-notes", ariaLabel: "About this step", tabIndex: 0 });
  const place = element("span", { className: "quiet spacer" });
  const proceed = button("Continue here", () => {}, { title: "Open this module as Passlens's own input" });
  return {
    element: element("div", { className: "view dump-view" }, toolbar(place, proceed), notes, listing.element),
    revealLit: (lit) => listing.revealLit(lit),
    async show({ traced, row: { step }, signal }) {
      const snapshot = step && (await traced.snapshot(step.index, signal));
      if (!step?.dump || !snapshot) {
        return;
      }
      const { line, problem, isComplete } = step.dump;
      const isCode = !problem && snapshot.kind === "ir" && snapshot.blocks.length > 0;
      const flag = element("code", {}, "-print-module-scope");
      const cure = isCode && !isComplete ? ["To continue from any step, give LLVM ", flag, ". "] : [];
      notes.replaceChildren(
        problem ? element("li", {}, element("b", {}, "No graph: "), `${problem}.`) : "",
        ...step.dump.notes.map((note) => element("li", {}, note)),
        element("li", { className: "quiet" }, ...cure, "What is the same from step to step is inferred."),
      );
      place.textContent = `Line ${line.toLocaleString("en")}`;
      proceed.disabled = !isComplete;
      proceed.onclick = () => onContinue(traced, step);
      listing.show(snapshot.text ? linesOfDump(snapshot) : [], { language: languageOf(snapshot) });
    },
  };
}
