// Keeps the panes in step with the state: it compiles when that is needed, and redraws only what a change touches.
import type { CompileOptions, Step } from "passlens";
import type { Session } from "../controller/session.js";
import { type Catalog, chooseRow, optionsFor, ownTarget, pipelineRows } from "../state/settings.js";
import type { State } from "../state/state.js";
import type { TracedFunction } from "../steps/traced-function.js";
import { Links } from "../views/common/links.js";
import { type Presenter, tidyPresenter, verbatim } from "../views/common/presenter.js";
import { HistoryView } from "../views/history/history-view.js";
import type { Context, Shown } from "./context.js";
import { demangle, prepareDemangler } from "./demangle.js";
import type { Documents } from "./documents.js";
import { FunctionPicker } from "./function-picker.js";
import { Inspector } from "./inspector.js";
import { OutputPane } from "./output-pane.js";
import { byId, whileBusy } from "./page.js";
import { PipelinePane } from "./pipeline-pane.js";
import { Progress } from "./progress.js";
import { Runner } from "./runner.js";
import type { SourcePane } from "./source-pane.js";

/** After a trace slower than this, in milliseconds, the next waits for a pause in typing. */
const slowTrace = 80;
const typingPause = 150;
const tidy = tidyPresenter(demangle);

export class Workbench implements Context {
  readonly links: Links;
  readonly history: HistoryView;
  readonly #documents: Documents;
  readonly #source: SourcePane;
  readonly #pipeline: PipelinePane;
  readonly #runner: Runner;
  readonly #inspector: Inspector;
  readonly #output: OutputPane;
  readonly #functions: FunctionPicker;
  readonly #progress: Progress;
  #shown?: Shown;
  /** The function that was asked for. While the text lacks it, the state names the one that is shown in its place. */
  #wantedFunction = "";
  #isEdited = false;
  #documentCount = 0;
  #turn = 0;
  #isSlow = false;

  constructor(
    readonly catalog: Catalog,
    readonly session: Session,
    documents: Documents,
    source: SourcePane,
  ) {
    this.#documents = documents;
    this.#source = source;
    this.#pipeline = new PipelinePane(this);
    this.#runner = new Runner(this);
    this.#inspector = new Inspector(this, this.#runner);
    this.#output = new OutputPane(this);
    this.#functions = new FunctionPicker(byId("function"), byId("functions"), (name) =>
      this.change({ function: name }),
    );
    this.#progress = new Progress(() => session.cancel());
    this.history = new HistoryView(catalog, {
      onChoose: (name, step) => this.#goTo(name, step),
      onLearn: () => this.links.light(),
      onClose: () => this.links.select(undefined),
    });
    this.links = this.#connectLinks();
    const isTidy = byId<HTMLInputElement>("tidy");
    isTidy.onchange = () => this.change({ isTidy: isTidy.checked });
    for (const [id, direction] of Object.entries({ "previous-step": -1, "next-step": 1 })) {
      byId(id).onclick = () => {
        const row = this.#pipeline.view.neighbour(direction);
        row && this.change({ step: row.key });
      };
    }
  }

  get state(): State {
    return this.#documents.state;
  }

  get presenter(): Presenter {
    return this.state.isTidy ? tidy : verbatim;
  }

  /** Whether the lines that the views know are still the editor's. */
  get isCurrent(): boolean {
    return this.#shown?.traced.source === this.state.source;
  }

  /** The trace of the editor's text; none while a stale result is shown. */
  get traced(): TracedFunction | undefined {
    return this.isCurrent ? this.#shown?.traced : undefined;
  }

  /** What the state asks of the compiler. */
  get options(): CompileOptions {
    const { settings, target, source } = this.state;
    return {
      ...optionsFor(settings, this.catalog, target || ownTarget(source)),
      function: this.#shown?.traced.trace.function,
    };
  }

  /** Starts on the document that has been opened. */
  open(): void {
    this.#documentCount++;
    this.#wantedFunction = this.state.function;
    this.#isEdited = false;
    this.#shown = undefined;
    this.#isSlow = false;
    this.session.forget();
    this.#pipeline.forget();
    whileBusy(() => this.#compile());
  }

  change(patch: Partial<State>): void {
    const touches = (...keys: (keyof State)[]) => keys.some((key) => key in patch);
    const shown = this.#shown;
    this.#wantedFunction = patch.function ?? this.#wantedFunction;
    this.#isEdited ||= touches("source");
    // An edit leaves the same function on show, though the new text might have opened on another.
    const kept = touches("source") && !this.state.function && shown?.traced.trace.function;
    this.#documents.change(kept ? { function: kept, ...patch } : patch);
    if (touches("settings", "step")) {
      this.#pipeline.redraw();
    }
    if (touches("source", "settings", "function", "target")) {
      this.links.select(undefined);
      whileBusy(() => this.#compile(touches("source")));
    } else if (shown) {
      whileBusy(() =>
        Promise.all([
          touches("step", "view", "pinned", "isTidy") && this.#showStep(shown),
          touches("targets", "showsDirectives", "isTidy") && this.#output.show(shown),
          touches("run") && this.#run(shown),
        ]),
      );
    }
  }

  /** Every function has the same steps, so a step's index says which row it is. */
  #goTo(name: string, step?: Step): void {
    const key = this.#shown?.rows.find((row) => row.step?.index === step?.index)?.key ?? "";
    this.change({
      ...(name !== this.#shown?.traced.trace.function && { function: name }),
      ...(step && { step: key, view: this.state.view === "changes" ? "changes" : "graph" }),
    });
  }

  #connectLinks(): Links {
    return new Links(byId("workspace"), {
      kinOf: (subject) => this.#shown?.traced.kinOf(subject),
      onLight: (lit) => this.#source.editor?.light(lit && this.isCurrent ? lit.lines : []),
      onSelect: (subject, lit) => {
        const traced = this.#shown?.traced;
        if (!subject || !traced) {
          this.history.hide();
          return;
        }
        const [line] = lit?.lines ?? [];
        if (line && this.isCurrent) {
          this.#source.editor?.reveal(line);
        }
        this.#inspector.revealLit(lit);
        this.#output.revealLit(lit);
        whileBusy(() => this.history.show(traced, subject, this.presenter));
      },
    });
  }

  async #compile(isTyping = false): Promise<void> {
    const turn = ++this.#turn;
    if (isTyping && this.#isSlow) {
      await new Promise((resolve) => setTimeout(resolve, typingPause));
    }
    try {
      const shown = turn === this.#turn && (await this.#trace(turn));
      if (shown) {
        this.#progress.say("Compiling for the other targets");
        await this.#show(shown);
      }
    } finally {
      if (turn === this.#turn) {
        this.#progress.end();
      }
    }
    if (turn === this.#turn && this.#shown) {
      await this.#run(this.#shown);
    }
  }

  /** Gives nothing if what is shown should stay. */
  async #trace(turn: number): Promise<Shown | undefined> {
    const { source, settings } = this.state;
    const options = { ...this.options, function: this.#wantedFunction };
    const trace = (text: string) =>
      this.session.trace(text, options, {
        onStep: ({ name, index }) => this.#progress.say(`Compiling: step ${index}, ${name}`),
      });
    this.#progress.say("Compiling");
    const start = performance.now();
    let [traced] = await Promise.all([trace(source), prepareDemangler(source)]);
    if (!traced || turn !== this.#turn) {
      return undefined;
    }
    this.#isSlow = performance.now() - start > slowTrace;
    const { status, diagnostics } = traced.trace;
    this.#source.showProblems(diagnostics);
    const last = this.#shown?.traced;
    const isStale = status === "invalid" && !!last && last.trace.steps.length > 0;
    document.body.classList.toggle("stale", isStale);
    if (last && isStale) {
      // The controls go on working on the last text that was valid.
      const isSame =
        settings === this.#shown?.settings &&
        options.target === this.#shown.target &&
        [last.trace.function, ""].includes(options.function);
      traced = isSame ? undefined : await trace(last.source);
    }
    const target = options.target ?? "";
    if (!traced || turn !== this.#turn) {
      return undefined;
    }
    const rows = pipelineRows(settings, this.catalog, target, traced.trace.steps);
    return { traced, settings, target, rows, subject: `${this.#documentCount} ${traced.trace.function}` };
  }

  async #show(shown: Shown): Promise<void> {
    const { trace } = shown.traced;
    const isNewSubject = shown.subject !== this.#shown?.subject;
    this.#shown = shown;
    if (this.#isEdited && trace.functions.length > 0 && trace.function !== this.state.function) {
      this.#documents.change({ function: trace.function });
    }
    this.links.select(undefined);
    this.#functions.show(
      trace.functions.map(({ name }) => name),
      trace.function,
    );
    const line = trace.functions.find(({ name }) => name === trace.function)?.line;
    if (isNewSubject && line) {
      this.#source.reveal(line);
    }
    // The worker takes calls in order, so the viewed step comes before any other target's code.
    const input = trace.steps.length > 0 && shown.traced.snapshot("input", 0);
    await Promise.all([input, this.#showStep(shown), this.#output.show(shown)]);
  }

  async #showStep(shown: Shown): Promise<void> {
    const row = chooseRow(shown.rows, this.state.step);
    byId<HTMLInputElement>("tidy").checked = this.state.isTidy;
    this.#pipeline.show(shown, row, this.#runner.checkedSteps(shown));
    await this.#inspector.show(shown, row);
  }

  async #run(shown: Shown): Promise<void> {
    if ((await this.#runner.update(shown)) && shown === this.#shown) {
      await this.#showStep(shown);
    }
  }
}
