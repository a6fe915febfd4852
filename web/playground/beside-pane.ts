// What stands beside the text: the source that IR was made from, or the headers and macros of C.
import { effect, type ReadonlySignal } from "@preact/signals-core";
import { flagsOf } from "../state/options.js";
import { isInC } from "../state/reading.js";
import { DebugSource, lastPartOf } from "../steps/debug-source.js";
import { type Findings, sourceNotes } from "../steps/source-notes.js";
import type { TracedFunction } from "../steps/traced-function.js";
import { button, element, setText, signButton } from "../views/common/dom.js";
import { SourceListing } from "../views/listing/source-listing.js";
import type { Context } from "./context.js";
import { byId } from "./page.js";

const mostNamed = 4;

/** The file that the function's debug location names, if it has one. */
export function sourceNameOf(traced: TracedFunction | undefined): string | undefined {
  return lastPartOf(traced?.trace.lineage?.origins[0]?.file ?? "") || undefined;
}

/** Ties the function to its source, if that is at hand. */
function attachSource(traced: TracedFunction): DebugSource | undefined {
  const beside = Object.entries(traced.request.files ?? {}).map(([file, text]) => ({ file, text }));
  traced.debugSource ??= DebugSource.find(traced.trace.lineage?.origins ?? [], [...traced.embeddedSources, ...beside]);
  return traced.debugSource;
}

export class BesidePane {
  readonly listing = new SourceListing("Source");
  #subject = "";

  /** `attach` puts files beside the text. */
  constructor(context: Context, findings: ReadonlySignal<Findings>, attach: (files: File[]) => void) {
    const { controller, state } = context;
    const picker = element("input", { type: "file", hidden: true, ariaLabel: "Source file" });
    picker.onchange = () => {
      attach([...(picker.files ?? [])]);
      picker.value = "";
    };
    const words = element("span", { className: "spacer" });
    const open = button("Open it beside the IR", () => picker.click(), { className: "link" });
    const drop = signButton("×", "Drop what stands beside the text", () =>
      context.change({ files: {}, includeDirectory: [], define: [] }),
    );
    byId("beside-bar").append(words, open, picker, drop);
    byId("beside").append(this.listing.element);
    effect(() => {
      const traced = controller.shown.value;
      const [source, wanted] = isInC(state) ? [] : [traced && attachSource(traced), sourceNameOf(traced)];
      const names = Object.keys(state.files);
      const flags = flagsOf({ includeDirectory: state.includeDirectory, define: state.define }).flat();
      const listed = names.length > mostNamed ? [`${names.length} headers`] : names;
      const extras = isInC(state) ? [...flags, ...listed].join(" ") : "";
      setText(words, wanted ? `Made from ${wanted}` : extras && `With ${extras}`);
      open.hidden = !wanted || source !== undefined;
      drop.hidden = names.length + flags.length === 0;
      byId("beside").hidden = !words.textContent;
      byId("beside").classList.toggle("has-source", source !== undefined);
      this.listing.element.hidden = !source;
      if (source && traced) {
        this.listing.showSource(source.text, sourceNotes(traced, findings.value));
        this.#revealFunction(traced, `${controller.subject.value} ${source.name}`);
      }
    });
  }

  #revealFunction({ trace }: TracedFunction, subject: string): void {
    if (subject !== this.#subject) {
      this.#subject = subject;
      this.listing.reveal((trace.lineage?.origins[0]?.sourceLine ?? 1) - 1);
    }
  }
}
