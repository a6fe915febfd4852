// Runs the function on show in the interpreter, or launches it on the simulator, and keeps what came of that.
import { computed, type ReadonlySignal, signal } from "@preact/signals-core";
import type { Check, LaunchResult, RunOptions, RunResult, SnapshotInstruction } from "passlens";
import type { Client } from "../../wasm/api/client.js";
import { withSourceNames } from "../../wasm/demangle/messages.js";
import { launchOptions } from "../state/launch.js";
import { readingOptions } from "../state/reading.js";
import { optionsFor } from "../state/settings.js";
import type { RunInput } from "../state/state.js";
import type { TracedFunction } from "./traced-function.js";

/** It has one of the three. */
export interface RunOutcome {
  traced: TracedFunction;
  run?: RunResult;
  launch?: LaunchResult;
  /** Why the worker gave no answer. */
  failure?: string;
}

const mostShownWhileRunning = 100_000;

/** Ten times the default limits. No link or draft keeps the choice, so a page that is opened always answers soon. */
const raisedStepLimits = { run: 1_000_000_000, launch: 200_000_000 };

/** An argument for each parameter: what was typed, or else something that fits its type. */
export function argumentsFor(
  parameters: readonly Pick<SnapshotInstruction, "text">[],
  typed: readonly (string | undefined)[],
  isKernel: boolean,
): string[] {
  return parameters.map(({ text }, index) => {
    const lanes = Number(/^[<[](\d+) x/.exec(text)?.[1] ?? 1);
    const number = /^i1 /.test(text) ? "1" : isKernel ? "32" : "5";
    const pointer = isKernel ? "f32[32]=iota" : "some text to point at";
    return typed[index] ?? (text.startsWith("ptr") ? pointer : Array(Math.min(lanes, 64)).fill(number).join());
  });
}

/** Whether the module has a `main` that is not the viewed function. */
export function offersMain({ trace, functions }: TracedFunction): boolean {
  return trace.function !== "main" && functions.some(({ name }) => name === "main");
}

/** Spaces around an argument mean something only in a string. */
function trimmed(argument: string, parameter: SnapshotInstruction): string {
  const isString = parameter.text.startsWith("ptr") && !/^\s*(?:null\s*$|[iuf]\d+\[)/.test(argument);
  return isString ? argument : argument.trim();
}

/** The back end keeps the blocks' serials, so the optimizer's last counts serve its steps. */
function countsAt({ rows }: TracedFunction, checks: readonly Check[], step: number) {
  const check = checks.findLast((check) => check.step <= step);
  const isLaterChange = rows.some(
    (row) =>
      row.kind === "optimizer" && row.step?.changed && row.step.index > (check?.step ?? 0) && row.step.index <= step,
  );
  return check && !isLaterChange ? new Map(check.blocks.map(({ serial, count }) => [serial, count])) : undefined;
}

export class Runner {
  /** It stays while the next run is under way. */
  readonly last = signal<RunOutcome | undefined>(undefined);
  readonly isRunning = signal(false);
  /** What a long run has printed so far. It stays if the run is stopped. */
  readonly printed = signal<string | undefined>(undefined);
  /** Whether the step limit is raised. */
  readonly isPatient = signal(false);
  readonly #client: Pick<Client, "call">;
  readonly #shown: ReadonlySignal<TracedFunction | undefined>;
  readonly #demangle: (name: string) => string;
  readonly #current = computed(() => (this.last.value?.traced === this.#shown.value ? this.last.value : undefined));

  /** One for each step of the function on show after which the run gave the same result. */
  readonly checks = computed(() => {
    const outcome = this.#current.value;
    return outcome?.run?.checks?.filter((check) => check.function === outcome.traced.trace.function);
  });
  /** Gives how often each block ran, by its serial, after a step. */
  readonly blockCounts = computed(() => {
    const [traced, checks] = [this.#current.value?.traced, this.checks.value];
    return traced && checks && ((step: number) => countsAt(traced, checks, step));
  });
  readonly accesses = computed(() => this.#current.value?.launch?.accesses);
  readonly faults = computed(() => {
    const outcome = this.#current.value;
    return outcome?.traced.newAmong((outcome.run ?? outcome.launch)?.diagnostics ?? []);
  });

  constructor(
    client: Pick<Client, "call">,
    shown: ReadonlySignal<TracedFunction | undefined>,
    demangle = (name: string) => name,
  ) {
    this.#client = client;
    this.#shown = shown;
    this.#demangle = demangle;
  }

  /** A job for the host to follow. */
  async run(input: RunInput, aborted: AbortSignal): Promise<void> {
    const traced = this.#shown.value;
    const parameters = input.isOn ? traced?.input?.arguments : undefined;
    const isStopped = !parameters && this.isRunning.peek();
    this.isRunning.value = parameters !== undefined;
    this.printed.value = isStopped ? this.printed.peek() : undefined;
    if (!traced || !parameters) {
      this.last.value = undefined;
      return;
    }
    const isKernel = traced.definition?.isKernel ?? false;
    const values = argumentsFor(parameters, input.arguments, isKernel).map((text, at) => trimmed(text, parameters[at]));
    const given = { ...input, arguments: values };
    const working = isKernel ? this.#launch(traced, given, aborted) : this.#interpret(traced, given, aborted);
    const outcome = await working.catch(({ message }) => ({ failure: `${message}` }));
    aborted.throwIfAborted();
    this.last.value = { traced, ...outcome };
    this.printed.value = undefined;
    this.isRunning.value = false;
  }

  /** The checked runs cannot tell their output as it comes, so the program first runs once as it is. */
  async #runAloud(source: string, options: RunOptions, aborted: AbortSignal): Promise<RunResult | undefined> {
    const decoder = new TextDecoder();
    let text = "";
    const onPrint = (bytes: Uint8Array) => {
      text += text.length < mostShownWhileRunning ? decoder.decode(bytes, { stream: true }) : "";
    };
    const show = () => !aborted.aborted && text && Object.assign(this.printed, { value: text });
    const timer = setInterval(show, 100);
    const call = this.#client.call(aborted, "run", source, { ...options, passes: "", checkEach: false, onPrint });
    return call.finally(() => clearInterval(timer));
  }

  #limitsFor(kind: keyof typeof raisedStepLimits): { stepLimit?: number } {
    return this.isPatient.value ? { stepLimit: raisedStepLimits[kind] } : {};
  }

  #inSourceNames<Result extends RunResult | LaunchResult>(result: Result | undefined): Result | undefined {
    return result && { ...result, diagnostics: withSourceNames(result.diagnostics, this.#demangle) };
  }

  async #interpret(traced: TracedFunction, input: RunInput, aborted: AbortSignal) {
    const { request, trace, stepSource } = traced;
    const fromMain = input.fromMain && offersMain(traced);
    const options = {
      ...optionsFor(request.settings, stepSource.catalog, request.target, request.rules),
      ...readingOptions(request),
      ...(fromMain ? { function: "main", arguments: [] } : { function: trace.function, arguments: input.arguments }),
      ...this.#limitsFor("run"),
      input: input.input,
      checkEach: true,
    };
    const plain = await this.#runAloud(request.source, options, aborted);
    const run = plain?.ending === "limit" ? plain : await this.#client.call(aborted, "run", request.source, options);
    return { run: this.#inSourceNames(run) };
  }

  async #launch({ request, stepSource }: TracedFunction, input: RunInput, aborted: AbortSignal) {
    const options = { ...launchOptions(request, stepSource.catalog, input), ...this.#limitsFor("launch") };
    return { launch: this.#inSourceNames(await this.#client.call(aborted, "launch", request.source, options)) };
  }
}
