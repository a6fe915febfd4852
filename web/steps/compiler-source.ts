// Steps from the compiler in a worker. Every call names one function, so the worker reads again only what an edit has
// changed, and optimizes only what that function depends on. Several of these can share a client.
import type { CompileOptions, CompileResult, Outline, RuleList, Snapshot, Step, Trace } from "passlens";
import type { Client } from "../../wasm/api/client.js";
import { type PipelineRow, pipelineRows } from "../state/pipeline-rows.js";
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

  async outline({ source, settings }: Pick<Request, "source" | "settings">, signal: AbortSignal): Promise<Outline> {
    const outline = await this.#outcomeOf(this.#client.call(signal, "outline", source, settings.options), signal);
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

  rows({ settings, target }: Request, steps: readonly Step[]): PipelineRow[] {
    return pipelineRows(settings, this.catalog, target, steps);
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

  #optionsOf({ settings, rules, target, function: name, skipsBackEnd }: Request): CompileOptions {
    const emit = skipsBackEnd ? "ir" : undefined;
    return { ...optionsFor(settings, this.catalog, target, rules), function: name, emit, mapLines: true, stats: true };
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
