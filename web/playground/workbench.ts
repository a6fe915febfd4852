// Puts the panes on one controller, and keeps its state and the open document the same.
import { computed, effect } from "@preact/signals-core";
import type { Step } from "passlens";
import { Controller } from "../controller/controller.js";
import { Linking } from "../controller/linking.js";
import type { Catalog } from "../state/settings.js";
import type { State } from "../state/state.js";
import type { StepSource } from "../steps/step-source.js";
import { tidyPresenter, verbatim } from "../views/common/presenter.js";
import { HistoryView } from "../views/history/history-view.js";
import type { Context } from "./context.js";
import { demangler, prepareDemangler } from "./demangle.js";
import type { Documents } from "./documents.js";
import { FunctionPicker } from "./function-picker.js";
import { Inspector } from "./inspector.js";
import { OutputPane } from "./output-pane.js";
import { byId, work } from "./page.js";
import { PipelinePane } from "./pipeline-pane.js";
import { showProgress } from "./progress.js";
import { RulesPane } from "./rules-pane.js";
import { Runner } from "./runner.js";
import type { SourcePane } from "./source-pane.js";

export class Workbench implements Context {
  readonly controller: Controller<State>;
  readonly catalog: Catalog;
  /** Its function is the one that was asked for, while the document's is the one on show. */
  readonly state: Readonly<State>;
  readonly presenter = computed(() => (this.state.isTidy ? tidyPresenter(demangler.value) : verbatim));
  readonly linking: Linking;
  readonly history: HistoryView;
  readonly #documents: Documents;
  #isEdited = false;

  constructor(stepSource: StepSource, documents: Documents, source: SourcePane) {
    const controller = new Controller(stepSource, work, documents.state);
    this.controller = controller;
    this.catalog = stepSource.catalog;
    this.state = controller.state;
    this.#documents = documents;
    const runner = new Runner(this);
    new PipelinePane(this, runner);
    new RulesPane(this);
    const inspector = new Inspector(this, runner);
    const output = new OutputPane(this);
    this.linking = new Linking(controller, byId("workspace"), {
      lightLines: (lines) => source.editor?.light(lines),
      revealLine: (line) => source.reveal(line),
      revealLit(lit) {
        inspector.revealLit(lit);
        output.revealLit(lit);
      },
    });
    this.history = this.#makeHistory();
    this.#followFunction(source);
    showProgress(
      computed(() => controller.activity.value || output.activity.value),
      () => stepSource.cancel(),
    );
    work.follow(() => prepareDemangler(this.state.source));
    // The pane of rules shows their errors, with their lines.
    controller.latest.subscribe(
      (latest) => latest && source.showProblems(controller.hasWrongRules.value ? [] : latest.trace.diagnostics),
    );
    effect(() => {
      byId("stale-mark").textContent = controller.hasWrongRules.value
        ? "Stale: your rules have an error"
        : "Stale: this shows the last valid IR";
      document.body.classList.toggle("stale", controller.isStale.value);
    });
  }

  /** Starts on the document that has been opened. */
  open(state: State): void {
    this.#isEdited = false;
    this.controller.open(state);
  }

  /** The compiler is asked first, and works while the draft is saved. */
  change(patch: Partial<State>): void {
    this.#isEdited ||= "source" in patch;
    this.controller.change(patch);
    this.#documents.change({ ...this.#functionToKeep(), ...patch });
  }

  /** A reload shows the function that is on show, though the edited text might have opened on another. */
  #functionToKeep(): Partial<State> | undefined {
    const name = this.controller.shown.value?.definition?.name;
    return this.#isEdited && name && name !== this.#documents.state.function ? { function: name } : undefined;
  }

  #followFunction(source: SourcePane): void {
    const { shown, subject } = this.controller;
    const picker = new FunctionPicker(byId("function"), byId("functions"), (name) => this.change({ function: name }));
    effect(() => {
      if (shown.value) {
        const names = shown.value.functions.map(({ name }) => name);
        picker.show(names, shown.value.trace.function, demangler.value);
      }
    });
    subject.subscribe(() => shown.value?.definition && source.reveal(shown.value.definition.line));
    shown.subscribe(() => {
      const kept = this.#functionToKeep();
      if (kept) {
        this.#documents.change(kept);
      }
    });
  }

  #makeHistory(): HistoryView {
    const { links, selection } = this.linking;
    const history = new HistoryView({
      onChoose: (name, step) => this.#goTo(name, step),
      onLearn: () => links.light(),
      onClose: () => links.select(undefined),
    });
    work.follow(async (signal) => {
      const traced = selection.value && this.controller.shown.value;
      history.element.hidden = !traced;
      if (selection.value && traced) {
        await history.show(traced, selection.value, this.presenter.value, signal);
      }
    });
    return history;
  }

  /** Every function has the same steps, so a step's index says which row it is. */
  #goTo(name: string, step?: Step): void {
    const shown = this.controller.shown.value;
    const key = shown?.rows.find((row) => row.step?.index === step?.index)?.key ?? "";
    this.change({
      ...(name !== shown?.trace.function && { function: name }),
      ...(step && { step: key, view: this.state.view === "changes" ? "changes" : "graph" }),
    });
  }
}
