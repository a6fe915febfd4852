// The pane that looks into the chosen step, through one view at a time.
import { effect } from "@preact/signals-core";
import type { Step } from "passlens";
import { pause } from "../controller/work.js";
import { type PipelineRow, stepAt } from "../state/pipeline-rows.js";
import { targetInfo } from "../state/settings.js";
import { viewNames } from "../state/state.js";
import type { Lit } from "../steps/subject.js";
import type { TracedFunction } from "../steps/traced-function.js";
import { ChangesView } from "../views/changes/changes-view.js";
import { ChoiceBar } from "../views/common/choice-bar.js";
import { countOf, element, notice } from "../views/common/dom.js";
import type { Presenter } from "../views/common/presenter.js";
import { CompareView } from "../views/compare/compare-view.js";
import { configurationOf } from "../views/compare/configuration.js";
import { GraphView } from "../views/graph/graph-view.js";
import { LegalizerView } from "../views/legalizer/legalizer-view.js";
import { RegistersView } from "../views/registers/registers-view.js";
import { RemarksView } from "../views/remarks/remarks-view.js";
import type { Context } from "./context.js";
import { byId, work } from "./page.js";
import { offerToDisable } from "./rules-pane.js";
import { countsAt, type Runner } from "./runner.js";

/** A function of more instructions is drawn in a task of its own. */
const largeFunction = 3000;

/** What any view is drawn from. */
interface Scene {
  traced: TracedFunction;
  presenter: Presenter;
  subject: string;
  signal: AbortSignal;
}

async function contentOf({ traced, signal }: Scene, step: Step | undefined, showsChanges: boolean) {
  const content = step && (await traced.contentAt(step, showsChanges, signal));
  if (step && step.instructions > largeFunction) {
    await pause(signal);
  }
  return content;
}

function describe({ name, help, step, isOn, kind }: PipelineRow): void {
  const size = step && `${countOf(step.instructions, "instruction")}, ${countOf(step.blocks, "block")}`;
  const outcome = isOn === false ? "turned off" : !step ? "not reached" : step.changed ? size : "no change";
  byId("step-title").replaceChildren(
    kind === "input" ? "" : "After ",
    element("b", {}, kind === "input" ? "Input" : name),
  );
  byId("step-summary").textContent = `${outcome}`;
  byId("step-help").textContent = byId("step-help").title = help;
}

export class Inspector {
  readonly #context: Context;
  readonly #runner: Runner;
  readonly #graph = new GraphView({ takesWheel: true });
  readonly #changes = new ChangesView();
  readonly #legalizer = new LegalizerView({ takesWheel: true });
  readonly #registers: RegistersView;
  readonly #compare: CompareView;
  readonly #remarks: RemarksView;
  readonly #notice = notice();
  readonly #parts: HTMLElement[];

  constructor(context: Context, runner: Runner) {
    const { state } = context;
    this.#context = context;
    this.#runner = runner;
    const labels = viewNames.map((name) => [name, name[0].toUpperCase() + name.slice(1)] as const);
    const tabs = new ChoiceBar("View", labels, (view) => context.change({ view }));
    tabs.element.className = "tabs";
    const tidy = byId<HTMLInputElement>("tidy");
    tidy.onchange = () => context.change({ isTidy: tidy.checked });
    this.#registers = new RegistersView((registers) => context.change({ settings: { ...state.settings, registers } }));
    this.#compare = new CompareView((isPinned) => {
      const rules = context.controller.shown.value?.request.rules || undefined;
      context.change({ pinned: isPinned ? { ...state.settings, rules } : null });
    });
    this.#remarks = new RemarksView((remark) => offerToDisable(context, remark));
    const views = [runner.view, this.#graph, this.#changes, this.#legalizer, this.#registers, this.#compare];
    this.#parts = [...views.map((view) => view.element), runner.buffers, this.#notice];
    byId("views").prepend(tabs.element);
    byId("view").append(...this.#parts);
    byId("inspected").append(this.#remarks.element);
    this.#say("Compiling…");
    effect(() => {
      tabs.press(state.view);
      tidy.checked = state.isTidy;
    });
    work.follow((signal) => this.#show(signal));
  }

  revealLit(lit: Lit): void {
    for (const view of [this.#graph, this.#legalizer].filter(({ element }) => !element.hidden)) {
      view.canvas.revealLit(lit);
    }
    for (const view of [this.#changes, this.#registers, this.#compare].filter(({ element }) => !element.hidden)) {
      view.listing.revealLit(lit);
    }
  }

  async #show(signal: AbortSignal): Promise<void> {
    const { controller, state, presenter } = this.#context;
    const traced = controller.shown.value;
    if (!traced) {
      return;
    }
    const scene = { traced, presenter: presenter.value, subject: controller.subject.value, signal };
    const { view } = state;
    const row = view === "graph" || view === "changes" || view === "run" ? controller.row.value : undefined;
    byId("step-bar").hidden = !row;
    if (row) {
      await this.#showStep(scene, row);
    } else if (view === "legalizer") {
      await this.#showLegalizer(scene);
    } else if (view === "registers") {
      await this.#showRegisters(scene);
    } else {
      await this.#showComparison(scene);
    }
  }

  /** Shows these parts alone, and no remarks. */
  #display(...visible: HTMLElement[]): void {
    for (const part of [...this.#parts, this.#remarks.element]) {
      part.hidden = !visible.includes(part);
    }
  }

  /** The list keeps its room at a step that has no remarks, so that the graph stays still. */
  #displayWithRemarks(part: HTMLElement, { presenter }: Scene, ...steps: (Step | undefined)[]): void {
    this.#display(part, this.#remarks.element);
    const remarks = steps.flatMap((step) => step?.remarks ?? []);
    this.#remarks.show(remarks, (text) => presenter.code(text, "machine"));
  }

  /** Shows a sentence in place of any view. */
  #say(text: string): void {
    this.#notice.textContent = text;
    this.#display(this.#notice);
  }

  #sayNotReached({ traced }: Scene, what: string): void {
    const { diagnostics } = traced.trace;
    const reason = diagnostics.find(({ severity }) => severity === "error") ?? diagnostics.at(-1);
    this.#say(`${what}${reason ? `: ${reason.message}` : ""}.`);
  }

  async #showStep(scene: Scene, row: PipelineRow): Promise<void> {
    const { traced, presenter, subject } = scene;
    const { view } = this.#context.state;
    const runner = this.#runner;
    const [checks, showsBuffers] = [runner.checks.value, view === "run" && runner.hasBuffers.value];
    const step = stepAt(traced.rows, row);
    describe(row);
    const content = await contentOf(scene, step, step === row.step);
    if (!content?.after.blocks.length) {
      this.#sayNotReached(scene, "There is no code to show");
    } else if (view === "changes") {
      this.#displayWithRemarks(this.#changes.element, scene, row.step);
      this.#changes.show(content, presenter, traced.originOf);
    } else if (showsBuffers) {
      this.#display(runner.view.element, runner.buffers);
    } else {
      if (view === "run") {
        this.#display(runner.view.element, this.#graph.element);
      } else {
        this.#displayWithRemarks(this.#graph.element, scene, row.step);
      }
      this.#graph.tools.hidden = view === "run";
      await this.#graph.show({ ...content, presenter, counts: countsAt(traced, content.step.index, checks) }, subject);
    }
  }

  async #showLegalizer(scene: Scene): Promise<void> {
    const { traced, presenter, subject } = scene;
    const content = await contentOf(scene, traced.stepNamed("legalize"), true);
    if (content) {
      this.#display(this.#legalizer.element);
      this.#legalizer.show(content, presenter, traced.request.target, subject);
    } else {
      this.#sayNotReached(scene, "The function did not reach the legalizer");
    }
  }

  async #showRegisters(scene: Scene): Promise<void> {
    const { traced, presenter, signal } = scene;
    const target = targetInfo(this.#context.catalog, traced.request.target);
    if (!target.steps.some(({ name }) => name === "allocate")) {
      this.#say(
        `On ${target.name} every register is virtual, and the GPU's driver allocates them. Choose a CPU above the pipeline.`,
      );
      return;
    }
    const select = traced.stepNamed("select");
    const legal = select && (await traced.snapshot(select.index - 1, signal));
    const selected = select && (await traced.snapshot(select.index, signal));
    const content = await contentOf(scene, traced.stepNamed("allocate"), false);
    if (legal && selected && content) {
      const { after: allocated, step } = content;
      const budget = traced.request.settings.registers;
      this.#displayWithRemarks(this.#registers.element, scene, traced.stepNamed("split-loops"), step);
      this.#registers.show({ legal, selected, allocated, step, target, budget, presenter });
    } else {
      this.#sayNotReached(scene, "The function did not reach the register allocator");
    }
  }

  async #showComparison({ traced, presenter, signal }: Scene): Promise<void> {
    const { catalog, state } = this.#context;
    const { settings, rules, target } = traced.request;
    const { pinned } = state;
    const pinnedSide = pinned && {
      configuration: configurationOf(pinned, catalog, target, pinned.rules),
      result: await traced.compileWith(
        { settings: { ...pinned, syntax: settings.syntax }, rules: pinned.rules },
        signal,
      ),
    };
    const now = { configuration: configurationOf(settings, catalog, target, rules), result: traced.trace };
    this.#display(this.#compare.element);
    this.#compare.show(pinnedSide ?? undefined, now, presenter);
  }
}
