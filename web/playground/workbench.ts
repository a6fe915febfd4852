// Puts the panes on one controller, and keeps its state and the open document the same.
import { batch, computed, effect, signal } from "@preact/signals-core";
import type { Step } from "passlens";
import { Controller } from "../controller/controller.js";
import { Linking } from "../controller/linking.js";
import { keepFrontEndForOffline } from "../offline/register.js";
import { isInC } from "../state/reading.js";
import type { Catalog } from "../state/settings.js";
import type { State } from "../state/state.js";
import { Runner } from "../steps/runner.js";
import { sourceNotes } from "../steps/source-notes.js";
import type { StepSource } from "../steps/step-source.js";
import type { Lit } from "../steps/subject.js";
import { setText } from "../views/common/dom.js";
import { tidyPresenter, verbatim } from "../views/common/presenter.js";
import { lineNotes } from "../views/common/remark-places.js";
import { HistoryView } from "../views/history/history-view.js";
import { remarksWith, viewNamed } from "../views/table.js";
import { BesidePane } from "./beside-pane.js";
import { setUpCompileChoices } from "./compile-choices.js";
import type { Context } from "./context.js";
import { demangler, prepareDemangler } from "./demangle.js";
import type { Documents } from "./documents.js";
import { startClient } from "./files.js";
import { leaveExample } from "./fresh-start.js";
import { FunctionFollowing } from "./function-following.js";
import { hostView } from "./hosted-view.js";
import { Inspector } from "./inspector.js";
import { setUpLayouts } from "./layouts.js";
import { OutputPane } from "./output-pane.js";
import { byId, work } from "./page.js";
import { isNarrow, showPane, visiblePanes } from "./panes.js";
import { PipelinePane } from "./pipeline-pane.js";
import { setUpPresentation } from "./presentation.js";
import { showProgress } from "./progress.js";
import { RulesPane } from "./rules-pane.js";
import type { SourcePane } from "./source-pane.js";

export class Workbench implements Context {
  readonly controller: Controller<State>;
  readonly catalog: Catalog;
  /** Its function is the one that was asked for, while the document's is the one on show. */
  readonly state: Readonly<State>;
  readonly runner: Runner;
  readonly isEmbedded = false;
  readonly presenter = computed(() => (this.state.isTidy ? tidyPresenter(demangler.value) : verbatim));
  readonly remarks = computed(() => {
    const [traced, row] = [this.controller.shown.value, this.controller.row.value];
    return traced && row ? remarksWith([viewNamed(this.state.view)], traced.trace.steps, row) : [];
  });
  readonly linking: Linking;
  readonly functions: FunctionFollowing;
  readonly #documents: Documents;
  readonly #isEdited = signal(false);

  constructor(stepSource: StepSource, documents: Documents, source: SourcePane) {
    const controller = new Controller(stepSource, work, withEveryField(documents.state));
    this.controller = controller;
    this.catalog = stepSource.catalog;
    this.state = controller.state;
    this.#documents = documents;
    // It has a worker of its own, so that a long run never holds up a compile.
    this.runner = new Runner(startClient(), controller.shown, (name) => demangler.peek()(name));
    work.follow((aborted) => this.runner.run(this.state.run, aborted));
    setUpCompileChoices(this);
    setUpLayouts(this);
    new PipelinePane(this);
    new RulesPane(this);
    const inspector = new Inspector(this);
    const output = new OutputPane(this);
    const remarks = hostView(this, {
      pane: "remarks",
      view: () => viewNamed("remarks"),
      toolRoom: byId("remark-tools"),
    });
    const beside = this.#followSource(source);
    this.linking = new Linking(controller, byId("workspace"), {
      light: (lit) => source.editor?.light(lit),
      revealLine: (line) => source.reveal(line),
      revealLit(lit) {
        for (const view of [inspector.slot, output.slot, remarks, beside.listing]) {
          view.revealLit(lit);
        }
      },
    });
    this.functions = new FunctionFollowing(this, source);
    this.#showHistory();
    setUpPresentation((direction) => inspector.advance(direction));
    showProgress(
      computed(() => controller.activity.value || output.activity.value),
      () => stepSource.cancel(),
    );
    work.follow(() => prepareDemangler(this.state));
    controller.shown.subscribe(() => {
      const kept = this.#functionToKeep();
      if (kept) {
        this.#documents.change(kept);
      }
    });
    // The pane of rules shows their errors, with their lines. A blank text has no problem.
    controller.latest.subscribe((latest) => {
      const isQuiet = controller.hasWrongRules.value || !/\S/.test(latest?.request.source ?? "");
      latest && source.showProblems(isQuiet ? [] : latest.trace.diagnostics);
    });
    effect(() => {
      const words = controller.hasWrongRules.value
        ? "Stale: your rules have an error"
        : `Stale: this shows the last valid ${isInC(controller.shown.value?.request ?? this.state) ? "source" : "IR"}`;
      setText(byId("stale-mark"), words);
      document.body.classList.toggle("stale", controller.isStale.value);
    });
  }

  /** Starts on the document that has been opened. */
  open(state: State): void {
    batch(() => {
      this.#isEdited.value = false;
      this.controller.open(withEveryField(state));
    });
  }

  /** The compiler is asked first, and works while the draft is saved. */
  change(given: Partial<State>): void {
    const isEdit = given.source !== undefined;
    const patch = { ...(isEdit && leaveExample(this.#documents.state, given.source ?? "")), ...given };
    const kept = "example" in patch ? undefined : this.#functionToKeep(isEdit);
    batch(() => {
      this.#isEdited.value = this.#isEdited.peek() || isEdit;
      this.controller.change(patch);
    });
    this.#documents.change({ ...kept, ...patch });
  }

  selectedKin(): Lit | undefined {
    // The panes are drawn for the first time before there is any linking.
    const selection = this.linking?.selection.peek();
    return selection && this.controller.shown.peek()?.kinOf(selection);
  }

  /** A reload shows the function that is on show, though the edited text might have opened on another. */
  #functionToKeep(isEdit = false): Partial<State> | undefined {
    const name = this.controller.shown.peek()?.definition?.name;
    const isEdited = isEdit || this.#isEdited.peek();
    return isEdited && name && name !== this.#documents.state.function ? { function: name } : undefined;
  }

  /** The notes go on the editor's lines, and for IR also on those of the source beside it. */
  #followSource(source: SourcePane): BesidePane {
    const { checks, faults, accesses } = this.runner;
    const { current } = this.controller;
    const findings = computed(() => ({
      // The step that is shown by default changes as one types, and its notes would make the lines jump.
      remarks: this.state.step || !this.#isEdited.value ? this.remarks.value : [],
      checks: checks.value,
      faults: faults.value,
      accesses: accesses.value,
    }));
    // The last notes move with their lines until the next are there, and go when the text is broken.
    effect(() => {
      if (current.value) {
        const words = (message: string) => this.presenter.value.code(message, "machine");
        const notes = isInC(this.state)
          ? sourceNotes(current.value, findings.value)
          : lineNotes(findings.value.remarks, words);
        source.showNotes(notes);
      } else if (this.controller.isStale.value) {
        source.showNotes([]);
      }
    });
    effect(() => {
      source.setLanguage(this.state.language);
      if (isInC(this.state)) {
        keepFrontEndForOffline();
      }
    });
    const attach = (files: File[]) => work.start(() => this.#documents.attach(files));
    return new BesidePane(this, findings, attach);
  }

  /** It stands under the source, or else under whatever is in sight. */
  #showHistory(): void {
    const { links, selection } = this.linking;
    const history = new HistoryView({
      onChoose: (name, step) => this.#goTo(name, step),
      onLearn: () => links.light(),
      onClose: () => links.select(undefined),
    });
    effect(() => {
      const visible = visiblePanes.value;
      const home = visible.find((pane) => pane !== "pipeline") ?? visible[0];
      if (history.element.parentElement !== byId(home)) {
        byId(home).append(history.element);
      }
    });
    work.follow(async (signal) => {
      const traced = selection.value && this.controller.shown.value;
      history.element.hidden = !traced;
      if (selection.value && traced) {
        await history.show(traced, selection.value, this.presenter.value, signal);
      }
    });
  }

  /** Every function has the same steps, so a step's index says which row it is. */
  #goTo(name: string, step?: Step): void {
    const shown = this.controller.shown.value;
    const key = shown?.rows.find((row) => row.step?.index === step?.index)?.key ?? "";
    this.change({
      ...(name !== shown?.trace.function && { function: name }),
      ...(step && { step: key, view: this.state.view === "changes" ? "changes" : "graph" }),
    });
    if (step || isNarrow.value) {
      showPane("inspector");
    }
  }
}

/** The controller makes signals of the fields that its first state has, so even those that are absent must be there. */
function withEveryField(state: State): State {
  return { choices: undefined, hiddenPanes: undefined, ...state };
}
