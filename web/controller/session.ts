// What a page asks of the compiler, and in which order. It knows nothing of the DOM. The viewed function is traced
// first and alone goes through the back end, so a large module's other functions cost only their optimization.
import type { CompileOptions, CompileResult, Report, Step, Trace } from "passlens";
import type { CompilerClient } from "passlens/worker-client";
import { chooseFunction } from "../../wasm/api/function-choice.js";
import type { Catalog } from "../state/settings.js";
import { TracedFunction } from "../steps/traced-function.js";

export async function loadCatalog(client: CompilerClient): Promise<Catalog> {
  const [passes = [], targets = [], presets = []] = await Promise.all([
    client.call("passes", "passes"),
    client.call("targets", "targets"),
    client.call("presets", "presets"),
  ]);
  return { passes, targets, presets };
}

/** A compile that stopped short, with the steps that it got through. */
function cutShort(name: string, steps: Step[], severity: "error" | "note", message: string): Trace {
  const nothing = { functions: [], remarks: [], stats: [], timings: [], dumps: [], outputLines: [], output: "" };
  const diagnostics = [{ severity, message, line: 0, column: 0 }];
  return { ...nothing, status: "internal", badOptions: false, target: "", diagnostics, function: name, steps };
}

interface TraceSettings {
  onStep?: (step: Step) => void;
  needsFunction?: boolean;
}

/** Several sessions can share a client if their names differ. */
export class Session {
  readonly #client: CompilerClient;
  readonly #name: string;
  readonly #compileChannels = new Set<string>();
  #functions: Report["functions"] = [];
  #lastFunction = "";
  #turn = 0;
  #cancelCount = 0;

  constructor(client: CompilerClient, name = "session") {
    this.#client = client;
    this.#name = name;
  }

  /** The next source has nothing to do with the last. It opens on the function `preferred`, if it has that. */
  forget(preferred = ""): void {
    this.#lastFunction = preferred;
    this.#functions = [];
  }

  /** Stops the compiler. What is under way resolves as cut short, and a trace keeps the steps that it has. */
  cancel(): void {
    this.#cancelCount++;
    this.#client.cancel(`${this.#name} trace`);
    this.#cancelCompiles();
  }

  /**
   * Traces `options.function` if there is one of that name, or else the last one traced, or else the one that looks
   * like the user's own. With `needsFunction`, no other stands in for the first. Gives nothing if a later call takes over.
   */
  async trace(source: string, options: CompileOptions, { onStep, needsFunction }: TraceSettings = {}) {
    const turn = ++this.#turn;
    const channel = `${this.#name} trace`;
    const steps: Step[] = [];
    const full = { ...options, function: options.function || this.#lastFunction, mapLines: true, stats: true };
    const run = () =>
      this.#client.call(channel, "trace", source, full, (step) => {
        steps.push(step);
        onStep?.(step);
      });
    this.#cancelCompiles();
    let trace: Trace | undefined;
    try {
      // With no pass to run, a trace only reads the module and lists its functions.
      trace = await (full.function ? run() : this.#client.call(channel, "trace", source, { passes: "", emit: "ir" }));
      const isFound = full.function !== "" && trace?.functions.some(({ name }) => name === trace?.function);
      if (trace && (isFound || (needsFunction && options.function))) {
        full.function = trace.function;
      } else if (trace && turn === this.#turn && trace.functions.length > 0) {
        // A function that is being renamed stays in its place.
        const place =
          this.#functions.length === trace.functions.length
            ? this.#functions.findIndex(({ name }) => name === this.#lastFunction)
            : -1;
        full.function = trace.functions[place]?.name ?? chooseFunction(trace.functions, source);
        trace = await run();
      } else if (trace?.badOptions && turn === this.#turn && trace.functions.length === 0 && full.function) {
        full.function = "";
        trace = await run();
      }
    } catch (error) {
      trace = cutShort(
        full.function,
        steps,
        "error",
        `the compiler stopped, and starts afresh with the next edit: ${(error as Error).message}`,
      );
    }
    if (turn !== this.#turn) {
      return undefined;
    }
    trace ??= cutShort(full.function, steps, "note", "compiling was cancelled; the steps that had finished are shown");
    if (trace.functions.length > 0) {
      this.#functions = trace.functions;
      this.#lastFunction = full.function;
    } else if (trace.status === "internal") {
      trace.functions = this.#functions;
    }
    return new TracedFunction(this.#client, this.#name, source, full, trace);
  }

  /** The traced function with other options. Gives nothing if a later trace, or call for this `purpose`, takes over. */
  async compile(traced: TracedFunction, options: CompileOptions, purpose: string): Promise<CompileResult | undefined> {
    const [turn, cancelCount] = [this.#turn, this.#cancelCount];
    const full = { ...options, function: traced.trace.function, mapLines: true, stats: true };
    const channel = `${this.#name} compile ${purpose}`;
    this.#compileChannels.add(channel);
    const result = await this.#client
      .call(channel, "compile", traced.source, full)
      .catch((error) => cutShort("", [], "error", `the compiler stopped: ${error.message}`));
    const cancelled =
      cancelCount === this.#cancelCount ? undefined : cutShort("", [], "note", "compiling was cancelled");
    return turn === this.#turn ? (result ?? cancelled) : undefined;
  }

  #cancelCompiles(): void {
    for (const channel of this.#compileChannels) {
      this.#client.cancel(channel);
    }
  }
}
