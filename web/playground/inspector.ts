// The pane that looks into the chosen step, through one view at a time.
import type { Step } from "passlens";
import { optionsFor, type PipelineRow, stepAt, targetInfo } from "../state/settings.js";
import { type ViewName, viewNames } from "../state/state.js";
import { ChangesView } from "../views/changes/changes-view.js";
import { ChoiceBar } from "../views/common/choice-bar.js";
import { breathe, countOf, element, notice } from "../views/common/dom.js";
import type { Lit } from "../views/common/links.js";
import { CompareView } from "../views/compare/compare-view.js";
import { configurationOf } from "../views/compare/configuration.js";
import { GraphView, type StepContent } from "../views/graph/graph-view.js";
import { LegalizerView } from "../views/legalizer/legalizer-view.js";
import { RegistersView } from "../views/registers/registers-view.js";
import { RemarksView } from "../views/remarks/remarks-view.js";
import type { Context, Shown } from "./context.js";
import { byId } from "./page.js";
import type { Runner } from "./runner.js";

/** A function of more instructions is drawn in a task of its own. */
const largeFunction = 3000;

export class Inspector {
  readonly #context: Context;
  readonly #runner: Runner;
  readonly #tabs: ChoiceBar<ViewName>;
  readonly #graph = new GraphView({ takesWheel: true });
  readonly #changes = new ChangesView();
  readonly #legalizer = new LegalizerView({ takesWheel: true });
  readonly #registers: RegistersView;
  readonly #compare: CompareView;
  readonly #remarks = new RemarksView();
  readonly #notice = notice();
  readonly #parts: HTMLElement[];
  #turn = 0;

  constructor(context: Context, runner: Runner) {
    this.#context = context;
    this.#runner = runner;
    const labels = viewNames.map((name) => [name, name[0].toUpperCase() + name.slice(1)] as const);
    this.#tabs = new ChoiceBar("View", labels, (view) => context.change({ view }));
    this.#tabs.element.className = "tabs";
    this.#registers = new RegistersView((registers) =>
      context.change({ settings: { ...context.state.settings, registers } }),
    );
    this.#compare = new CompareView((isPinned) => context.change({ pinned: isPinned ? context.state.settings : null }));
    const views = [runner.view, this.#graph, this.#changes, this.#legalizer, this.#registers, this.#compare];
    this.#parts = [...views.map((view) => view.element), runner.buffers, this.#notice];
    byId("views").prepend(this.#tabs.element);
    byId("view").append(...this.#parts);
    byId("inspected").append(this.#remarks.element);
    this.say("Compiling…");
  }

  /** Shows a sentence in place of any view. */
  say(text: string): void {
    this.#turn++;
    this.#tabs.press(this.#context.state.view);
    this.#notice.textContent = text;
    this.#showRemarks();
    this.#display(this.#notice);
  }

  revealLit(lit: Lit | undefined): void {
    for (const view of [this.#graph, this.#legalizer].filter(({ element }) => !element.hidden)) {
      view.canvas.revealLit(lit);
    }
    for (const view of [this.#changes, this.#registers, this.#compare].filter(({ element }) => !element.hidden)) {
      view.listing.revealLit(lit);
    }
  }

  async show(shown: Shown, row: PipelineRow): Promise<void> {
    const turn = ++this.#turn;
    const { view } = this.#context.state;
    const isLatest = () => turn === this.#turn;
    this.#tabs.press(view);
    const followsStep = view === "graph" || view === "changes" || view === "run";
    byId("step-bar").hidden = !followsStep;
    this.#describe(row);
    if (followsStep) {
      await this.#showStep(shown, row, isLatest);
    } else if (view === "legalizer") {
      await this.#showLegalizer(shown, isLatest);
    } else if (view === "registers") {
      await this.#showRegisters(shown, isLatest);
    } else {
      await this.#showComparison(shown, isLatest);
    }
  }

  #display(...visible: HTMLElement[]): void {
    for (const part of this.#parts) {
      part.hidden = !visible.includes(part);
    }
  }

  /** The list keeps its room at a step that has no remarks, so that the graph stays still. */
  #showRemarks(...steps: (Step | undefined)[]): void {
    this.#remarks.element.hidden = steps.length === 0;
    const remarks = steps.flatMap((step) => step?.remarks ?? []);
    this.#remarks.show(remarks, (text) => this.#context.presenter.code(text, "machine"));
  }

  #describe({ name, help, step, isOn, kind }: PipelineRow): void {
    const size = step && `${countOf(step.instructions, "instruction")}, ${countOf(step.blocks, "block")}`;
    const outcome = isOn === false ? "turned off" : !step ? "not reached" : step.changed ? size : "no change";
    byId("step-title").replaceChildren(
      kind === "input" ? "" : "After ",
      element("b", {}, kind === "input" ? "Input" : name),
    );
    byId("step-summary").textContent = `${outcome}`;
    byId("step-help").textContent = byId("step-help").title = help;
  }

  async #contentOf({ traced }: Shown, step: Step, showsChanges: boolean): Promise<StepContent | undefined> {
    // The earlier one goes first, since a replay that rebuilds it rebuilds the later one too.
    const [before, after] = await Promise.all([
      showsChanges && step.changed && step.index > 0 ? traced.snapshot("before", step.index - 1) : undefined,
      traced.snapshot("after", step.index),
    ]);
    if (step.instructions > largeFunction) {
      await breathe();
    }
    traced.shownStep = step.index;
    return after && { step, before, after, presenter: this.#context.presenter };
  }

  #sayNotReached({ traced }: Shown, what: string): void {
    const { diagnostics } = traced.trace;
    const reason = diagnostics.find(({ severity }) => severity === "error") ?? diagnostics.at(-1);
    this.say(`${what}${reason ? `: ${reason.message}` : ""}.`);
  }

  async #showStep(shown: Shown, row: PipelineRow, isLatest: () => boolean): Promise<void> {
    const step = stepAt(shown.rows, row);
    const content = step && (await this.#contentOf(shown, step, step === row.step));
    if (!isLatest()) {
      return;
    }
    if (!content?.after.blocks.length) {
      this.#sayNotReached(shown, "There is no code to show");
      return;
    }
    const { view } = this.#context.state;
    this.#showRemarks(...(view === "run" ? [] : [row.step]));
    if (view === "changes") {
      this.#display(this.#changes.element);
      this.#changes.show(content, (line) => shown.traced.index.originOf(line));
    } else if (view === "run" && this.#runner.buffers.hasChildNodes()) {
      this.#display(this.#runner.view.element, this.#runner.buffers);
    } else {
      this.#display(this.#graph.element, ...(view === "run" ? [this.#runner.view.element] : []));
      this.#graph.tools.hidden = view === "run";
      await this.#graph.show({ ...content, counts: this.#runner.countsAt(shown, content.step.index) }, shown.subject);
    }
  }

  async #showLegalizer(shown: Shown, isLatest: () => boolean): Promise<void> {
    const step = shown.traced.stepNamed("legalize");
    const content = step && (await this.#contentOf(shown, step, true));
    if (isLatest() && content) {
      this.#showRemarks();
      this.#display(this.#legalizer.element);
      this.#legalizer.show(content, shown.target, shown.subject);
    } else if (isLatest()) {
      this.#sayNotReached(shown, "The function did not reach the legalizer");
    }
  }

  async #showRegisters(shown: Shown, isLatest: () => boolean): Promise<void> {
    const { traced, settings } = shown;
    const { catalog, presenter } = this.#context;
    const target = targetInfo(catalog, shown.target);
    if (!target.steps.some(({ name }) => name === "allocate")) {
      this.say(
        `On ${target.name} every register is virtual, and the GPU's driver allocates them. Choose a CPU above the pipeline.`,
      );
      return;
    }
    const [select, step] = [traced.stepNamed("select"), traced.stepNamed("allocate")];
    const legal = select && (await traced.snapshot("before", select.index - 1));
    const selected = select && isLatest() && (await traced.snapshot("before", select.index));
    const content = step && isLatest() && (await this.#contentOf(shown, step, false));
    if (isLatest() && legal && selected && content) {
      this.#showRemarks(traced.stepNamed("split-loops"), step);
      this.#display(this.#registers.element);
      this.#registers.show({
        legal,
        selected,
        allocated: content.after,
        step: content.step,
        target,
        budget: settings.registers,
        presenter,
      });
    } else if (isLatest()) {
      this.#sayNotReached(shown, "The function did not reach the register allocator");
    }
  }

  async #showComparison({ traced, settings, target }: Shown, isLatest: () => boolean): Promise<void> {
    const { catalog, session, state, presenter } = this.#context;
    const { pinned } = state;
    const options = pinned && optionsFor({ ...pinned, syntax: settings.syntax }, catalog, target);
    const result = options && (await session.compile(traced, options, "pinned"));
    if (isLatest() && (result || !pinned)) {
      this.#showRemarks();
      this.#display(this.#compare.element);
      this.#compare.show(
        pinned && result ? { configuration: configurationOf(pinned, catalog, target), result } : undefined,
        { configuration: configurationOf(settings, catalog, target), result: traced.trace },
        presenter,
      );
    }
  }
}
