// What a live embed shows: a bar, the chosen panes, and what the compiler has to say.
import type { Diagnostic } from "passlens";
import type { Controller } from "../controller/controller.js";
import { Linking } from "../controller/linking.js";
import type { PipelineRow } from "../state/pipeline-rows.js";
import { sourceNotes } from "../steps/source-notes.js";
import type { TracedFunction } from "../steps/traced-function.js";
import { button, element } from "../views/common/dom.js";
import { tidyPresenter } from "../views/common/presenter.js";
import type { Scene, ViewHost, ViewRow } from "../views/common/view.js";
import { ViewSlot } from "../views/common/view-slot.js";
import { PipelineView } from "../views/pipeline/pipeline-view.js";
import { remarksWith } from "../views/table.js";
import type { Options } from "./options.js";
import { type FlowedPane, PaneFlow, replaceIfOther } from "./pane-flow.js";
import { SourcePane } from "./source-pane.js";
import { type BarEvents, StepBar } from "./step-bar.js";

export interface PanelEvents extends BarEvents {
  onEdit(text: string): void;
  onReset(): void;
  /** The reader asks again for what did not load. */
  onRetry(): void;
}

const presenter = tidyPresenter();
const mostProblems = 20;
/** In pixels. */
const [leastWidth, pipelineWidth] = [200, 170];

export function isLoadingFailure({ message }: Diagnostic): boolean {
  return /\b(?:did not load|cannot load|did not start|failed to fetch)\b|NetworkError/i.test(message);
}

export class Panel {
  readonly element: HTMLElement;
  readonly source: SourcePane;
  readonly bar: StepBar;
  readonly flow = new PaneFlow();
  readonly #events: PanelEvents;
  readonly #pipeline: PipelineView;
  readonly #ownPanes: Record<string, FlowedPane>;
  readonly #slots = new Map<ViewRow, FlowedPane & { slot: ViewSlot }>();
  /** The remarks stand below the panes. */
  readonly #below = element("div", { className: "below" });
  readonly #problems = element("ul", { className: "problems", ariaLive: "polite" });
  #host?: ViewHost;
  #linking?: Linking;
  #subject = "";

  constructor(events: PanelEvents) {
    this.#events = events;
    this.source = new SourcePane(
      {
        onEdit: events.onEdit,
        onPoint: (line, column) => this.#linking?.onPoint(line, column),
        onSelect: (line) => this.#linking?.onSelect(line),
        originOf: (line) => this.#linking?.originOf(line),
        demangle: presenter.name,
      },
      events.onReset,
    );
    this.#pipeline = new PipelineView({ onChoose: ({ key }) => events.onStep(key) });
    const sourceWidth = () => Math.max(this.source.neededWidth, leastWidth);
    this.#ownPanes = {
      source: { title: "Source", element: this.source.element, neededWidth: sourceWidth },
      pipeline: { title: "Pipeline", element: this.#pipeline.element, neededWidth: () => pipelineWidth },
    };
    this.bar = new StepBar(events);
    const parts = [this.bar.element, this.flow.tabs, this.flow.element, this.#below, this.#problems];
    this.element = element("div", { className: "ui" }, ...parts);
    this.element.addEventListener("keydown", ({ key }) => key === "Escape" && this.#linking?.links.select(undefined));
  }

  /** The panel can tell of a mistake before there is a controller, which needs the compiler. */
  connect(controller: Controller, host: ViewHost): void {
    this.#host = host;
    this.#linking = new Linking(controller, this.element, {
      light: (lit) => this.source.light(lit),
      revealLine: (line) => this.source.reveal(line),
      revealLit: (lit) => {
        for (const { slot } of this.#slots.values()) {
          slot.revealLit(lit);
        }
      },
    });
  }

  arrange(options: Options): void {
    const paneOf = (name: string) => {
      const row = options.views.find((view) => view.name === name);
      return (row ? this.#paneFor(row) : this.#ownPanes[name]) ?? [];
    };
    const isBelow = (name: string) => name === "remarks";
    this.flow.arrange(options.show.filter((name) => !isBelow(name)).flatMap(paneOf), options.height);
    replaceIfOther(
      this.#below,
      options.show
        .filter(isBelow)
        .flatMap(paneOf)
        .map((pane) => pane.element),
    );
    this.bar.showToggles(options);
  }

  /** While the result `isStale`, the panes keep the last good one, faded. */
  showProblems(diagnostics: readonly Diagnostic[], isStale: boolean): void {
    this.element.classList.toggle("stale", isStale);
    this.source.showDiagnostics(diagnostics);
    if (isStale) {
      this.source.showNotes([], []);
    }
    const items = diagnostics.slice(0, mostProblems).map((diagnostic) => {
      const { severity, message, line } = diagnostic;
      const retry = isLoadingFailure(diagnostic)
        ? [" ", button("Try again", this.#events.onRetry, { className: "link" })]
        : [];
      return element(
        "li",
        { className: severity },
        element("b", {}, severity),
        line ? ` line ${line}: ` : " ",
        message,
        ...retry,
      );
    });
    const rest = diagnostics.length - items.length;
    this.#problems.replaceChildren(...items, ...(rest > 0 ? [element("li", {}, `and ${rest} more`)] : []));
    this.#problems.tabIndex = items.length > 0 ? 0 : -1;
  }

  /** It is part of a job, and so reads all that it follows before it first waits. */
  async show(traced: TracedFunction, row: PipelineRow, subject: string, options: Options, signal: AbortSignal) {
    const { show, views } = options;
    if (subject === this.#subject) {
      this.flow.holdHeights();
    } else {
      this.#subject = subject;
      this.flow.forgetSizes();
      this.source.reveal(traced.definition?.line ?? 1);
    }
    const scene: Scene = {
      traced,
      row,
      remarks: remarksWith(views, traced.trace.steps, row),
      subject,
      presenter,
      signal,
    };
    const showsRemarks = show.includes("remarks");
    const followsStep = views.some((view) => view.followsStep) || (showsRemarks && !views.some(({ steps }) => steps));
    this.bar.showSteps(traced.rows, row, followsStep);
    const { checks, faults, accesses } = this.#host?.runner ?? {};
    if (show.includes("pipeline")) {
      this.#pipeline.show(traced.rows, row, new Set(checks?.value?.map(({ step }) => step)));
    }
    // Where the changes are shown, the remarks stand on those.
    const remarks = showsRemarks && !show.includes("changes") ? scene.remarks : [];
    const findings = { remarks, checks: checks?.value, faults: faults?.value, accesses: accesses?.value };
    this.source.showNotes(sourceNotes(traced, findings), remarks);
    await Promise.all(views.map((view) => this.#paneFor(view)?.slot.show(view, scene)));
    signal.throwIfAborted();
    this.flow.fit();
  }

  /** Nothing until there is a controller. */
  #paneFor(row: ViewRow): (FlowedPane & { slot: ViewSlot }) | undefined {
    if (this.#host && !this.#slots.has(row)) {
      const slot = new ViewSlot(this.#host);
      const neededWidth = () => Math.max(slot.current?.neededWidth?.() ?? 0, row.width ?? leastWidth);
      this.#slots.set(row, { title: row.title, element: slot.element, neededWidth, slot });
    }
    return this.#slots.get(row);
  }
}
