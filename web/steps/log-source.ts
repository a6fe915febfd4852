// Steps from a log of LLVM's passes. Any other text goes on to the source that this one wraps.
import type { CompileResult, Outline, RuleList, Snapshot, Step, Trace } from "passlens";
import { inSurroundings } from "passlens/render";
import type { PipelineRow } from "../state/pipeline-rows.js";
import type { Catalog } from "../state/settings.js";
import { contentOf, readsLog } from "./held-files.js";
import { LogClient } from "./log-client.js";
import { cutShort, type Request, type StepSource } from "./step-source.js";

/** The state has room for a key of 80 characters. */
const longestKey = 70;

function logRows(steps: readonly Step[]): PipelineRow[] {
  // The back end starts with passes on IR, which the older pass manager runs and names in whole phrases.
  const selection = steps.findIndex(({ kind }) => kind === "machine");
  const isOptimizer = ({ name, index }: Step) => index < selection && !/^(?!before )[^<]* /.test(name);
  const backEnd = selection < 0 ? steps.length : steps.findLastIndex(isOptimizer) + 1;
  const counts = new Map<string, number>();
  return steps.map((step) => {
    const { name, index, dump } = step;
    const stem = name.slice(0, longestKey);
    const count = (counts.get(stem) ?? 0) + 1;
    counts.set(stem, count);
    const isState = name === "input" || name.startsWith("before ");
    return {
      key: count > 1 ? `${stem}#${count}` : stem,
      name,
      help: `Line ${dump?.line.toLocaleString("en")} of the log.`,
      kind: index >= backEnd ? "back end" : isState ? "input" : "optimizer",
      step,
    };
  });
}

export class LogSource implements StepSource {
  readonly catalog: Catalog;
  readonly #others: StepSource;
  readonly #client = new LogClient();
  #last?: { request: Request; isLog: boolean };

  constructor(others: StepSource) {
    this.#others = others;
    this.catalog = others.catalog;
  }

  async outline(request: Request, signal: AbortSignal): Promise<Outline> {
    if (!this.#isLog(request)) {
      return this.#others.outline(request, signal);
    }
    return { target: "", functions: [], ...(await this.#outcomeOf<Outline>("outline", request, signal)) };
  }

  async trace(request: Request, signal: AbortSignal, onStep?: (step: Step) => void): Promise<Trace> {
    if (!this.#isLog(request)) {
      return this.#others.trace(request, signal, onStep);
    }
    const trace = await this.#outcomeOf<Trace>("trace", request, signal);
    const lost = Object.entries(request.files ?? {}).filter(([, text]) => contentOf(text) === undefined);
    const warnings = lost.map(([path]) => {
      const message = `this tab no longer holds ${path}, which was too large to keep; open it again for its remarks`;
      return { severity: "warning" as const, message, line: 0, column: 0 };
    });
    return "steps" in trace
      ? { ...trace, target: "llvm", diagnostics: [...warnings, ...trace.diagnostics] }
      : cutShort(trace, request.function);
  }

  rows(request: Request, steps: readonly Step[]): PipelineRow[] {
    if (steps[0]?.dump) {
      return logRows(steps);
    }
    return this.#others.rows(request, steps).slice(0, this.#isLog(request) ? 1 : undefined);
  }

  async snapshot(request: Request, step: number, signal: AbortSignal): Promise<Snapshot | undefined> {
    if (!this.#isLog(request)) {
      return this.#others.snapshot(request, step, signal);
    }
    const snapshot = await this.#client.call<Snapshot | undefined>("snapshot", request, step).catch(() => undefined);
    signal.throwIfAborted();
    return snapshot && inSurroundings(snapshot);
  }

  async moduleAt(request: Request, step: number, signal: AbortSignal): Promise<string | undefined> {
    const module = await this.#client.call<string | undefined>("module", request, step);
    signal.throwIfAborted();
    return module;
  }

  compile(request: Request, signal: AbortSignal): Promise<CompileResult> {
    return this.#isLog(request) ? this.trace(request, signal) : this.#others.compile(request, signal);
  }

  checkRules(text: string, signal: AbortSignal): Promise<RuleList> {
    return this.#others.checkRules(text, signal);
  }

  cancel(): void {
    this.#others.cancel();
    this.closeLog();
  }

  /** Frees what the worker holds. */
  closeLog(): void {
    this.#client.close("reading the log was cancelled");
  }

  #isLog(request: Request): boolean {
    const last = this.#last?.request;
    if (!this.#last || last?.source !== request.source || last.language !== request.language) {
      this.#last = { request, isLog: readsLog(request) };
    }
    return this.#last.isLog;
  }

  async #outcomeOf<Result>(method: "outline" | "trace", request: Request, signal: AbortSignal) {
    const outcome = await this.#client.call<Result>(method, request).catch(({ message }) => ({
      status: "invalid" as const,
      diagnostics: [{ severity: "error" as const, message, line: 0, column: 0 }],
    }));
    signal.throwIfAborted();
    return outcome;
  }
}
