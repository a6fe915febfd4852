// What LLVM made of a function, beside what Passlens makes of the same module.
import type { Snapshot, Step } from "passlens";
import { languageOf } from "passlens/render";
import { levels } from "../../state/options.js";
import { defaultSettings } from "../../state/settings.js";
import { cutShort, type Request } from "../../steps/step-source.js";
import { TracedFunction } from "../../steps/traced-function.js";
import { assemblyLines, countInstructions, presentAssembly } from "../assembly/assembly-view.js";
import { ChoiceBar } from "../common/choice-bar.js";
import { countOf, element, setText, toolbar } from "../common/dom.js";
import type { Presenter } from "../common/presenter.js";
import { choose, lacking, NothingToShow, type View, type ViewHost } from "../common/view.js";
import { Listing } from "../listing/listing.js";
import { linesOfBlocks } from "./lines.js";

/** These stand among machine instructions, and become no code. */
const directive =
  /^(?:[a-z][-a-z]* )*(?:CFI_INSTRUCTION|DBG_\w+|\w*_LABEL|BUNDLE)\b|= (?:KILL|IMPLICIT_DEF|BUNDLE)\b|^}/;

const hasCode = ({ blocks, dump }: Step) => blocks > 0 && !dump?.problem;

/** The back end's own passes on IR are no part of the optimizer's result. */
function lastOptimized({ rows }: TracedFunction): Step | undefined {
  const steps = rows.filter(({ step }) => step?.kind === "ir" && hasCode(step) && step.dump?.scope !== "loop");
  return (steps.findLast(({ kind }) => kind !== "back end") ?? steps.at(-1))?.step;
}

async function compileFrom(
  logged: TracedFunction,
  start: Step,
  level: Request["settings"]["level"],
  signal: AbortSignal,
) {
  const { stepSource } = logged;
  const source = (await stepSource.moduleAt?.(logged.request, start.index, signal)) ?? "";
  const settings = { ...defaultSettings(), level };
  const wish: Request = { source, function: logged.trace.function, target: "", settings };
  const outline = await stepSource.outline(wish, signal);
  const request = { ...wish, target: outline.target };
  const trace = outline.status === "ok" ? await stepSource.trace(request, signal) : cutShort(outline);
  return new TracedFunction(stepSource, request, outline.functions, trace);
}

class Side {
  readonly listing: Listing;
  readonly element: HTMLElement;
  readonly #heading = element("h3", { className: "caption" });

  constructor(readonly owner: string) {
    this.listing = new Listing(`${owner}'s result`);
    this.element = element("div", { className: "log-side" }, this.#heading, this.listing.element);
  }

  count(instructions: number, blocks?: number): void {
    const rest = blocks === undefined ? "" : `, ${countOf(blocks, "block")}`;
    setText(this.#heading, `${this.owner}: ${countOf(instructions, "instruction")}${rest}`);
  }

  showBlocks(snapshot: Snapshot, presenter: Presenter, areLinked: boolean): void {
    const present = (text: string) => presenter.code(text, snapshot.kind);
    this.listing.show(linesOfBlocks(snapshot, areLinked), { language: languageOf(snapshot), present });
  }
}

export function createCompareView(host: ViewHost): View {
  const [theirs, ours] = [new Side("LLVM"), new Side("Passlens")];
  const kinds = [
    ["ir", "IR"],
    ["machine", "Machine code"],
  ] as const;
  const kindBar = new ChoiceBar("Code to compare", kinds, (kind) => choose(host, "compared", kind));
  const levelBar = new ChoiceBar(
    "Level of Passlens",
    levels.map((level) => [level, `-O${level}`] as const),
    (level) => choose(host, "compared-level", `${level}`),
  );
  const summary = element("p", { className: "difference", role: "status" });
  const sides = element("div", { className: "beside" }, theirs.element, ours.element);
  return {
    element: element("div", { className: "view" }, toolbar(kindBar.element, levelBar.element), summary, sides),
    revealLit: (lit) => theirs.listing.revealLit(lit),
    async show({ traced, presenter, signal }) {
      const { compared, "compared-level": wanted } = host.state.choices ?? {};
      const level = levels.find((known) => `${known}` === wanted) ?? defaultSettings().level;
      const { steps } = traced.trace;
      const start = steps.find(({ dump }) => dump?.isComplete);
      const lastMachine = steps.findLast((step) => step.kind === "machine" && hasCode(step));
      const last = (compared === "machine" && lastMachine) || lastOptimized(traced);
      if (!start || !last) {
        throw new NothingToShow(
          "No dump has this function with its whole module, so Passlens cannot compile it. Give LLVM -print-module-scope.",
        );
      }
      const own = await compileFrom(traced, start, level, signal);
      const optimized = lastOptimized(own);
      const [theirCode, ourCode] = [
        await traced.snapshot(last.index, signal),
        optimized && (await own.snapshot(optimized.index, signal)),
      ];
      if (!theirCode || !optimized || !ourCode) {
        throw lacking(own, "Passlens does not compile this module");
      }
      kindBar.offer((kind) => kind === "ir" || lastMachine !== undefined);
      kindBar.press(last.kind);
      levelBar.press(level);
      const origin = start.name === "input" ? "LLVM's input" : `the module after ${start.name}`;
      const [error] = own.trace.diagnostics.filter(({ severity }) => severity === "error" && last.kind === "machine");
      setText(summary, `LLVM after ${last.name}, and Passlens on ${origin}${error ? `: ${error.message}` : ""}.`);
      if (last.kind === "ir") {
        theirs.showBlocks(theirCode, presenter, true);
        theirs.count(last.instructions, last.blocks);
        ours.count(optimized.instructions, optimized.blocks);
        ours.showBlocks(ourCode, presenter, false);
        return;
      }
      const blocks = theirCode.blocks.map((block) => ({
        ...block,
        instructions: block.instructions.filter(({ text }) => !directive.test(text)),
      }));
      theirs.showBlocks({ ...theirCode, blocks }, presenter, true);
      theirs.count(blocks.reduce((sum, { instructions }) => sum + instructions.length, 0));
      ours.count(countInstructions(own.trace));
      const lines = assemblyLines(own.trace, false).map(({ text }) => ({ text, line: 0 }));
      ours.listing.show(lines, { language: "assembly", present: (text) => presentAssembly(text, presenter) });
    },
  };
}
