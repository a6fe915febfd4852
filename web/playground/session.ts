// What the playground asks of the compiler, and in which order. It knows nothing of the page.
import type { CompileOptions, CompileResult, Snapshot, Step, Trace } from "passlens";
import type { CompilerClient } from "passlens/worker-client";

export interface Request {
  source: string;
  options: CompileOptions;
  /** The first is the one whose pipeline is traced. */
  targets: readonly string[];
}

export interface SessionEvents {
  /** When the IR is invalid nothing else follows, so the last good result stays. */
  onTrace(trace: Trace): void;
  onStep(step?: Step, after?: Snapshot, before?: Snapshot): void;
  onAssembly(target: string, result?: CompileResult): void;
}

/** Names a step in a way that outlasts edits and toggles: the second `simplifycfg`, say. */
function placeOf(steps: readonly Step[], { name, index }: Step): string {
  return `${name} ${steps.slice(0, index).filter((step) => step.name === name).length}`;
}

/** The end of the optimizer, which is what most people come to see. */
function defaultStep(steps: readonly Step[]): Step | undefined {
  const lowered = steps.findIndex(({ name }) => name === "lower");
  return steps.slice(0, lowered < 0 ? undefined : lowered).findLast(({ kind, changed }) => kind === "ir" && changed);
}

export class Session {
  readonly #client: CompilerClient;
  readonly #events: SessionEvents;
  #traced?: { source: string; options: CompileOptions; steps: readonly Step[] };
  #chosenPlace = "";
  #latest?: Request;
  #latestStep?: Step;

  constructor(client: CompilerClient, events: SessionEvents) {
    this.#client = client;
    this.#events = events;
  }

  /** Says whether the request ran to its end, without a newer one taking over. */
  async update(request: Request): Promise<boolean> {
    this.#latest = request;
    this.#client.cancel("assembly");
    const { source, targets } = request;
    const options = { ...request.options, target: targets[0] };
    let trace = await this.#client.call("trace", "trace", source, options);
    if (trace?.badOptions && options.function && this.#latest === request) {
      // An edit has renamed or removed the chosen function.
      options.function = undefined;
      trace = await this.#client.call("trace", "trace", source, options);
    }
    if (!trace || this.#latest !== request) {
      return false;
    }
    this.#events.onTrace(trace);
    if (trace.status === "invalid") {
      return true;
    }
    const { steps } = trace;
    this.#traced = { source, options, steps };
    await this.#showStep(steps.find((step) => placeOf(steps, step) === this.#chosenPlace) ?? defaultStep(steps));
    for (const target of targets) {
      const assemblyOptions = { ...options, target, function: trace.function || undefined, mapLines: true };
      const result =
        this.#latest === request && (await this.#client.call("assembly", "compile", source, assemblyOptions));
      if (!result) {
        return false;
      }
      this.#events.onAssembly(target, result);
    }
    return this.#latest === request;
  }

  async chooseStep(index: number): Promise<void> {
    const steps = this.#traced?.steps ?? [];
    this.#chosenPlace = steps[index] ? placeOf(steps, steps[index]) : "";
    await this.#showStep(steps[index]);
  }

  forgetStep(): void {
    this.#chosenPlace = "";
  }

  async #showStep(step: Step | undefined): Promise<void> {
    this.#latestStep = step;
    if (!step || !this.#traced) {
      this.#events.onStep();
      return;
    }
    const { source, options } = this.#traced;
    // The earlier one goes first, since a replay that rebuilds it rebuilds the later one too.
    const [before, after] = await Promise.all([
      this.#client.call("before", "snapshot", source, options, Math.max(step.index - 1, 0)),
      this.#client.call("after", "snapshot", source, options, step.index),
    ]);
    if (this.#latestStep === step) {
      this.#events.onStep(step, after, before);
    }
  }
}
