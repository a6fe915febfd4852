// What a live embed shows: a bar, the chosen panes, and what the compiler has to say.
import type { Diagnostic } from "passlens";
import type { Controller } from "../controller/controller.js";
import { Linking } from "../controller/linking.js";
import { type PipelineRow, stepAt } from "../state/pipeline-rows.js";
import { targetInfo } from "../state/settings.js";
import type { TracedFunction } from "../steps/traced-function.js";
import { AssemblyView } from "../views/assembly/assembly-view.js";
import { ChangesView } from "../views/changes/changes-view.js";
import { checkbox, element, labelled, notice, signButton } from "../views/common/dom.js";
import { tidyPresenter } from "../views/common/presenter.js";
import { GraphView } from "../views/graph/graph-view.js";
import { PipelineView } from "../views/pipeline/pipeline-view.js";
import { RemarksView } from "../views/remarks/remarks-view.js";
import type { Options, PaneName } from "./options.js";
import { SourcePane } from "./source-pane.js";

export interface PanelEvents {
  onEdit(text: string): void;
  onReset(): void;
  onStep(key: string): void;
  onToggle(name: string, isOn: boolean): void;
}

const presenter = tidyPresenter();
const mostProblems = 20;

function replaceIfOther(parent: HTMLElement, children: HTMLElement[]): void {
  if (children.length !== parent.children.length || children.some((child, index) => child !== parent.children[index])) {
    parent.replaceChildren(...children);
  }
}

export class Panel {
  readonly element: HTMLElement;
  readonly source: SourcePane;
  readonly link = element("a", { target: "_blank", rel: "noopener", hidden: true }, "Open in the playground");
  readonly #events: PanelEvents;
  readonly #pipeline: PipelineView;
  readonly #graph = new GraphView();
  readonly #changes = new ChangesView();
  readonly #remarks = new RemarksView();
  readonly #assemblyRoom = element("div", { className: "view" });
  readonly #gone = notice("The function has no code at this step.");
  readonly #panes = element("div", { className: "panes" });
  readonly #problems = element("ul", { className: "problems", ariaLive: "polite" });
  readonly #steps = element("select", { ariaLabel: "Step" });
  readonly #arrows: HTMLButtonElement[];
  readonly #toggleRoom = element("div", { className: "toggles" });
  readonly #toggles = new Map<string, HTMLLabelElement>();
  #linking?: Linking;
  #subject = "";
  #assembly?: { view: AssemblyView; traced: TracedFunction };

  constructor(events: PanelEvents) {
    this.#events = events;
    this.source = new SourcePane(
      {
        onEdit: events.onEdit,
        onPoint: (line) => this.#linking?.onPoint(line),
        onSelect: (line) => this.#linking?.onSelect(line),
        originOf: (line) => this.#linking?.originOf(line),
        demangle: presenter.name,
      },
      events.onReset,
    );
    this.#pipeline = new PipelineView({ onChoose: ({ key }) => events.onStep(key) });
    this.#steps.onchange = () => events.onStep(this.#steps.value);
    const move = (direction: number) => {
      const row = this.#pipeline.neighbour(direction);
      row && events.onStep(row.key);
    };
    this.#arrows = [signButton("‹", "Previous change", () => move(-1)), signButton("›", "Next change", () => move(1))];
    const stepper = element("div", { className: "actions" }, this.#arrows[0], this.#steps, this.#arrows[1]);
    const bar = element("div", { className: "tools bar" }, stepper, this.#toggleRoom, this.link);
    this.#graph.tools.hidden = this.#gone.hidden = true;
    this.#graph.element.append(this.#gone);
    this.element = element("div", { className: "ui" }, bar, this.#panes, this.#remarks.element, this.#problems);
    this.element.addEventListener("keydown", ({ key }) => key === "Escape" && this.#linking?.links.select(undefined));
  }

  /** The panel can tell of a mistake before there is a controller, which needs the compiler. */
  connect(controller: Controller): void {
    this.#linking = new Linking(controller, this.element, {
      lightLines: (lines) => this.source.light(lines),
      revealLine: (line) => this.source.reveal(line),
      revealLit: (lit) => {
        this.#graph.canvas.revealLit(lit);
        this.#changes.listing.revealLit(lit);
        this.#assembly?.view.listing.revealLit(lit);
      },
    });
  }

  arrange({ show, height, toggles, off }: Options): void {
    const panes: Record<Exclude<PaneName, "remarks">, HTMLElement> = {
      source: this.source.element,
      pipeline: this.#pipeline.element,
      cfg: this.#graph.element,
      changes: this.#changes.element,
      asm: this.#assemblyRoom,
    };
    replaceIfOther(
      this.#panes,
      show.flatMap((name) => (name === "remarks" ? [] : panes[name])),
    );
    this.#panes.style.setProperty("--height", `${height}px`);
    this.#remarks.element.hidden = !show.includes("remarks");
    const labels = toggles.map((name) => {
      const onChange = (isOn: boolean) => this.#events.onToggle(name, isOn);
      const label = this.#toggles.get(name) ?? labelled(name, checkbox(onChange));
      this.#toggles.set(name, label);
      (label.firstChild as HTMLInputElement).checked = !off.includes(name);
      return label;
    });
    replaceIfOther(this.#toggleRoom, labels);
  }

  /** While the result `isStale`, the panes keep the last good one, faded. */
  showProblems(diagnostics: readonly Diagnostic[], isStale: boolean): void {
    this.element.classList.toggle("stale", isStale);
    this.source.showDiagnostics(diagnostics);
    const items = diagnostics
      .slice(0, mostProblems)
      .map(({ severity, message, line }) =>
        element("li", { className: severity }, element("b", {}, severity), line ? ` line ${line}: ` : " ", message),
      );
    const rest = diagnostics.length - items.length;
    this.#problems.replaceChildren(...items, ...(rest > 0 ? [element("li", {}, `and ${rest} more`)] : []));
  }

  async show(traced: TracedFunction, row: PipelineRow, subject: string, panes: PaneName[], signal: AbortSignal) {
    const step = stepAt(traced.rows, row);
    const content = step && (await traced.contentAt(step, step === row.step, signal));
    if (subject !== this.#subject) {
      this.#subject = subject;
      this.source.reveal(traced.definition?.line ?? 1);
    }
    this.#showSteps(traced.rows, row);
    this.#remarks.show(row.step?.remarks ?? [], (text) => text);
    this.#showAssembly(traced);
    if (!content) {
      return;
    }
    this.#gone.hidden = content.after.blocks.length > 0;
    this.#graph.canvas.element.hidden = !this.#gone.hidden;
    if (panes.includes("changes")) {
      this.#changes.show(content, presenter, traced.originOf);
    }
    if (panes.includes("cfg") && this.#gone.hidden) {
      await this.#graph.show({ ...content, presenter }, subject);
    }
  }

  #showSteps(rows: PipelineRow[], row: PipelineRow): void {
    this.#pipeline.show(rows, row);
    const options = rows.map(({ key, kind, isOn, step }) => {
      const outcome = isOn === false ? " (off)" : !step ? " (not reached)" : step.changed ? "" : " (no change)";
      return new Option(kind === "input" ? "Input" : `After ${key}${outcome}`, key);
    });
    this.#steps.replaceChildren(...options);
    this.#steps.value = row.key;
    this.#steps.title = row.help;
    for (const [index, direction] of [-1, 1].entries()) {
      this.#arrows[index].ariaDisabled = String(!this.#pipeline.neighbour(direction));
    }
  }

  #showAssembly(traced: TracedFunction): void {
    const last = this.#assembly;
    if (last?.traced === traced) {
      return;
    }
    const { trace: result, request, stepSource } = traced;
    const isSameTarget = last?.traced.request.target === request.target;
    const view = isSameTarget ? last.view : new AssemblyView(targetInfo(stepSource.catalog, request.target));
    this.#assembly = { view, traced };
    replaceIfOther(this.#assemblyRoom, [view.element]);
    view.show({ result, name: result.function, showsDirectives: false, presenter, hidesWarnings: true });
  }
}
