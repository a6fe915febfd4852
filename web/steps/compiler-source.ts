// Steps from the compiler in a worker. Every call names one function, so the worker reads again only what an edit has
// changed, and optimizes only what that function depends on. Several of these can share a client.
import type { CompileOptions, CompileResult, Outline, RuleList, Snapshot, Step, Trace } from "passlens";
import type { Client } from "../../wasm/api/client.js";
import { type PipelineRow, pipelineRows, withFrontEnd } from "../state/pipeline-rows.js";
import { isInC, readingOptions } from "../state/reading.js";
import { type Catalog, optionsFor } from "../state/settings.js";
import { cutShort, type Request, type StepSource } from "./step-source.js";

export async function loadCatalog(client: Pick<Client, "call">): Promise<Catalog> {
  const [passes = [], targets = [], presets = [], rules = []] = await Promise.all([
    client.call("passes", "passes"),
    client.call("targets", "targets"),
    client.call("presets", "presets"),
    client.call("rules", "rules"),
  ]);
  return { passes, targets, presets, rules };
}

function stopped(severity: "error" | "note", message: string): Pick<Trace, "status" | "diagnostics"> {
  return { status: "internal", diagnostics: [{ severity, message, line: 0, column: 0 }] };
}

export class CompilerSource implements StepSource {
  readonly #client: Pick<Client, "call" | "cancel">;
  readonly #underWay = new Map<Promise<unknown>, AbortSignal>();

  constructor(
    client: Pick<Client, "call" | "cancel">,
    readonly catalog: Catalog,
  ) {
    this.#client = client;
  }

  async outline(request: Request, signal: AbortSignal): Promise<Outline> {
    const { source, settings, target } = request;
    // The front end keeps what it has made, and the trace takes that if its machine is the same.
    const machine = isInC(request) && { target, cpu: settings.cpus?.[target] ?? settings.options?.cpu };
    const options = { ...settings.options, ...readingOptions(request), ...machine, mapLines: true };
    const outline = await this.#outcomeOf(this.#client.call(signal, "outline", source, options), signal);
    return { target: "", functions: [], ...outline };
  }

  async trace(request: Request, signal: AbortSignal, onStep?: (step: Step) => void): Promise<Trace> {
    const steps: Step[] = [];
    const call = this.#client.call(signal, "trace", request.source, this.#optionsOf(request), (step) => {
      steps.push(step);
      onStep?.(step);
    });
    const trace = await this.#outcomeOf(call, signal);
    return "steps" in trace ? trace : cutShort(trace, request.function, steps);
  }

  rows(request: Request, steps: readonly Step[]): PipelineRow[] {
    const rows = pipelineRows(request.settings, this.catalog, request.target, steps);
    return isInC(request) ? withFrontEnd(rows) : rows;
  }

  async snapshot(request: Request, step: number, signal: AbortSignal): Promise<Snapshot | undefined> {
    const snapshot = await this.#client.call(signal, "snapshot", request.source, this.#optionsOf(request), step);
    signal.throwIfAborted();
    return snapshot;
  }

  async compile(request: Request, signal: AbortSignal): Promise<CompileResult> {
    const call = this.#client.call(signal, "compile", request.source, this.#optionsOf(request));
    const result = await this.#outcomeOf(call, signal);
    return "output" in result ? result : cutShort(result);
  }

  async checkRules(text: string, signal: AbortSignal): Promise<RuleList> {
    return { rules: [], ...(await this.#outcomeOf(this.#client.call(signal, "checkRules", text), signal)) };
  }

  cancel(): void {
    for (const signal of this.#underWay.values()) {
      this.#client.cancel(signal);
    }
  }

  #optionsOf(request: Request): CompileOptions {
    const { settings, rules, target, function: name, skipsBackEnd } = request;
    const view = { function: name, emit: skipsBackEnd ? "ir" : undefined, mapLines: true, stats: true } as const;
    return {
      ...optionsFor(settings, this.catalog, target, rules),
      ...readingOptions(request),
      ...view,
      ...request.reports,
    };
  }

  /** The call's result, or else why it has none. */
  async #outcomeOf<Result>(call: Promise<Result | undefined>, signal: AbortSignal) {
    this.#underWay.set(call, signal);
    const outcome = await call.catch(({ message }) =>
      stopped("error", `the compiler stopped, and starts afresh with the next edit: ${message}`),
    );
    this.#underWay.delete(call);
    signal.throwIfAborted();
    return outcome ?? stopped("note", "compiling was cancelled; what had finished is shown");
  }
}
