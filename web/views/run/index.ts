/// <reference types="vite/client" />
// The form and the outcome of a run, beside the graph with its counts or a kernel's memory.
import { offersMain, type RunOutcome } from "../../steps/runner.js";
import { button, element } from "../common/dom.js";
import { chosenContent, type Scene, type View, type ViewHost } from "../common/view.js";
import { GraphView } from "../graph/graph-view.js";
import { bufferTables, describeLaunch } from "./kernel-view.js";
import runStyle from "./run.css?inline";
import { describeRun, errorsOf, RunView } from "./run-view.js";
import trafficStyle from "./traffic.css?inline";
import { TrafficView } from "./traffic-view.js";

export const style = runStyle + trafficStyle;

function describe({ run, launch, failure = "" }: RunOutcome): (Node | string)[] {
  if (run) {
    return describeRun(run);
  }
  return launch
    ? describeLaunch(launch)
    : errorsOf({ diagnostics: [{ severity: "error", message: failure, line: 0, column: 0 }] });
}

class RunPane implements View {
  readonly element: HTMLElement;
  readonly #host: ViewHost;
  readonly #form: RunView;
  readonly #graph: GraphView;
  readonly #traffic: TrafficView;
  readonly #buffers = element("div", { className: "buffer-tables" });
  readonly #memory = element("div", { className: "view buffers", tabIndex: 0, role: "group", ariaLabel: "Buffers" });
  #drawn?: RunOutcome | "running" | "nothing";

  constructor(host: ViewHost) {
    this.#host = host;
    this.#form = new RunView((run) => {
      host.change({ run });
      host.runner.isPatient.value &&= run.isOn;
    });
    this.#graph = new GraphView({ takesWheel: !host.isEmbedded });
    this.#traffic = new TrafficView((warp) => host.change({ run: { ...host.state.run, warp } }));
    this.#memory.append(this.#traffic.element, this.#buffers);
    const parts = element("div", { className: "beside" }, this.#form.element, this.#graph.element, this.#memory);
    this.element = element("div", { className: "view" }, parts);
  }

  async show(scene: Scene): Promise<void> {
    const { traced, presenter, subject } = scene;
    const { state, runner } = this.#host;
    const [input, last, isRunning] = [state.run, runner.last.value, runner.isRunning.value];
    const isKernel = traced.definition?.isKernel ?? false;
    const outcome = last?.traced.trace.function === traced.trace.function ? last : undefined;
    const { buffers = [], accesses = [], divergentBranches = [] } = outcome?.launch ?? {};
    const showsMemory = buffers.some(Boolean) || accesses.length + divergentBranches.length > 0;
    this.#form.showForm({ parameters: traced.input?.arguments ?? [], input, isKernel, offersMain: offersMain(traced) });
    if (runner.printed.value === undefined) {
      this.#showOutcome(outcome ?? (isRunning ? "running" : "nothing"), input.warp);
    } else {
      this.#drawn = undefined;
      this.#form.showPrinting(runner.printed.value, isRunning);
    }
    this.#form.showWhetherRunning(isRunning, input.isOn);
    this.#memory.hidden = !showsMemory;
    this.#graph.element.hidden = showsMemory || (isKernel && isRunning);
    if (!this.#graph.element.hidden) {
      const countsAt = runner.blockCounts.value;
      const content = await chosenContent(scene);
      // While a run is under way, the counts of the last one stay until those of this one come.
      if (!(isRunning && outcome && outcome.traced !== traced) || countsAt) {
        await this.#graph.show({ ...content, presenter, counts: countsAt?.(content.step.index) }, subject);
      }
    }
  }

  revealLit: View["revealLit"] = (lit) => this.#graph.canvas.revealLit(lit);

  #showOutcome(outcome: RunOutcome | "running" | "nothing", warp: number | undefined): void {
    if (outcome === this.#drawn) {
      return;
    }
    this.#drawn = outcome;
    if (typeof outcome === "string") {
      this.#form.showOutcome(outcome);
      return;
    }
    const { traced, run, launch } = outcome;
    this.#form.showOutcome([...describe(outcome), this.#offerMoreSteps(outcome)]);
    if (run?.readsInput !== undefined) {
      this.#form.noteWhetherInputWasRead(run.readsInput);
    }
    if (launch) {
      const names = (traced.input?.arguments ?? []).map(({ text }) => text.slice(text.indexOf("%")));
      this.#buffers.replaceChildren(...bufferTables(launch, names));
      this.#traffic.show(launch, warp);
    }
  }

  #offerMoreSteps({ run, launch }: RunOutcome): HTMLElement | string {
    const { isPatient } = this.#host.runner;
    const { diagnostics = [] } = run ?? launch ?? {};
    const isOutOfSteps = diagnostics.some(({ message }) => /at the step limit|within \d+ steps/.test(message));
    const allow = () => Object.assign(isPatient, { value: true });
    return isOutOfSteps && !isPatient.peek() ? button("Allow ten times as many steps", allow) : "";
  }
}

export function createView(host: ViewHost): View {
  return new RunPane(host);
}
