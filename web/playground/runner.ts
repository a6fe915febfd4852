// Runs the viewed function, in a worker of its own so that a long run never holds up a compile.
import { computed, signal } from "@preact/signals-core";
import type { Check, SnapshotInstruction } from "passlens";
import { CompilerClient } from "passlens/worker-client";
import { optionsFor } from "../state/settings.js";
import type { RunInput } from "../state/state.js";
import type { TracedFunction } from "../steps/traced-function.js";
import { element } from "../views/common/dom.js";
import { bufferTables, describeLaunch } from "../views/run/kernel-view.js";
import { argumentsFor, describeRun, errorsOf, RunView } from "../views/run/run-view.js";
import type { Context } from "./context.js";
import { work } from "./page.js";

interface Call {
  function: string;
  arguments: string[];
}

interface Outcome {
  description?: (Node | string)[];
  checks?: Check[];
  buffers?: HTMLElement[];
}

/** How often each block ran. The back end keeps the blocks' serials, so the optimizer's last counts serve its steps. */
export function countsAt({ rows }: TracedFunction, step: number, checks: readonly Check[] = []) {
  const check = checks.findLast((check) => check.step <= step);
  const isLaterChange = rows.some(
    (row) =>
      row.kind === "optimizer" && row.step?.changed && row.step.index > (check?.step ?? 0) && row.step.index <= step,
  );
  return check && !isLaterChange ? new Map(check.blocks.map(({ serial, count }) => [serial, count])) : undefined;
}

export class Runner {
  readonly view: RunView;
  /** A kernel's buffers, after a launch. */
  readonly buffers = element("div", { className: "view buffers", tabIndex: 0, role: "group", ariaLabel: "Buffers" });
  readonly #context: Context;
  readonly #client = new CompilerClient();
  readonly #last = signal<Outcome & { traced?: TracedFunction }>({});
  readonly hasBuffers = computed(() => Boolean(this.#last.value.buffers?.length));
  /** One for each step of the function on show after which the run gave the same result. */
  readonly checks = computed(() => {
    const { traced, checks } = this.#last.value;
    return traced === this.#context.controller.shown.value ? checks : undefined;
  });

  constructor(context: Context) {
    this.#context = context;
    this.view = new RunView((run) => context.change({ run }));
    work.follow(async (signal) => {
      const traced = context.controller.shown.value;
      if (traced?.input) {
        const outcome = await this.#run(traced, traced.input.arguments, context.state.run, signal).catch(
          ({ message }): Outcome => ({
            description: errorsOf({ diagnostics: [{ severity: "error", message, line: 0, column: 0 }] }),
          }),
        );
        signal.throwIfAborted();
        this.view.showOutcome(outcome.description);
        this.buffers.replaceChildren(...(outcome.buffers ?? []));
        this.#last.value = { ...outcome, traced };
      }
    });
  }

  async #run(traced: TracedFunction, parameters: SnapshotInstruction[], input: RunInput, signal: AbortSignal) {
    const { function: name } = traced.trace;
    const isKernel = traced.definition?.isKernel ?? false;
    const offersMain = name !== "main" && traced.functions.some((defined) => defined.name === "main");
    this.view.showForm({ parameters, input, isKernel, offersMain });
    if (!input.isOn) {
      return {};
    }
    this.view.showOutcome("running");
    const call = { function: name, arguments: argumentsFor(parameters, input, isKernel) };
    if (isKernel) {
      const names = parameters.map(({ text }) => text.slice(text.indexOf("%")));
      return this.#launch(traced, call, input, names, signal);
    }
    return this.#interpret(traced, offersMain && input.fromMain ? { function: "main", arguments: [] } : call, signal);
  }

  async #interpret({ request, trace }: TracedFunction, call: Call, signal: AbortSignal): Promise<Outcome> {
    const options = {
      ...optionsFor(request.settings, this.#context.catalog, request.target, request.rules),
      ...call,
      checkEach: true,
    };
    const result = await this.#client.call(signal, "run", request.source, options);
    const checks = result?.checks?.filter((check) => check.function === trace.function);
    return result ? { description: describeRun(result), checks } : {};
  }

  /** A kernel runs as PTX, whichever target's pipeline is shown. */
  async #launch(
    { request }: TracedFunction,
    call: Call,
    input: RunInput,
    names: string[],
    signal: AbortSignal,
  ): Promise<Outcome> {
    const [grid, block] = [input.grid, input.block].map((text) => text.split(/[,x×]/).map(Number));
    const options = {
      ...optionsFor(request.settings, this.#context.catalog, "ptx", request.rules),
      ...call,
      grid,
      block,
    };
    const result = await this.#client.call(signal, "launch", request.source, options);
    return result ? { description: describeLaunch(result), buffers: bufferTables(result, names) } : {};
  }
}
