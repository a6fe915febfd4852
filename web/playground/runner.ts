// Runs the viewed function, in a worker of its own so that a long run never holds up a compile.
import type { RunResult, SnapshotInstruction } from "passlens";
import { CompilerClient } from "passlens/worker-client";
import { optionsFor } from "../state/settings.js";
import { element } from "../views/common/dom.js";
import { bufferTables, describeLaunch } from "../views/run/kernel-view.js";
import { argumentsFor, describeRun, errorsOf, RunView } from "../views/run/run-view.js";
import type { Context, Shown } from "./context.js";

interface Call {
  function: string;
  arguments: string[];
}

export class Runner {
  readonly view: RunView;
  /** A kernel's buffers, after a launch. */
  readonly buffers = element("div", { className: "view buffers", tabIndex: 0, role: "group", ariaLabel: "Buffers" });
  readonly #context: Context;
  readonly #client = new CompilerClient();
  #checked?: { shown: Shown; checks: NonNullable<RunResult["checks"]> };
  #turn = 0;

  constructor(context: Context) {
    this.#context = context;
    this.view = new RunView((run) => context.change({ run }));
  }

  /** The steps after which the run gave the same result. */
  checkedSteps(shown: Shown): Set<number> {
    return new Set(this.#checksOf(shown).map(({ step }) => step));
  }

  /** The back end keeps the blocks' serials, so the optimizer's last counts serve its steps too. */
  countsAt(shown: Shown, step: number): Map<number, number> | undefined {
    const check = this.#checksOf(shown).findLast((check) => check.step <= step);
    const isLaterChange = shown.rows.some(
      (row) =>
        row.kind === "optimizer" && row.step?.changed && row.step.index > (check?.step ?? 0) && row.step.index <= step,
    );
    return check && !isLaterChange ? new Map(check.blocks.map(({ serial, count }) => [serial, count])) : undefined;
  }

  /** Says whether the counts, the check marks or the buffers are now different. */
  async update(shown: Shown): Promise<boolean> {
    const turn = ++this.#turn;
    const { trace } = shown.traced;
    const { run: input } = this.#context.state;
    const hadResult = this.#checked?.shown === shown || this.buffers.hasChildNodes();
    this.#client.cancel("run");
    const parameters = trace.steps.length > 0 && (await shown.traced.snapshot("input", 0))?.arguments;
    if (turn !== this.#turn || !parameters) {
      return false;
    }
    const line = trace.functions.find(({ name }) => name === trace.function)?.line ?? 0;
    const isKernel = shown.traced.index.isKernel(line);
    const offersMain = trace.function !== "main" && trace.functions.some(({ name }) => name === "main");
    this.view.showForm({ parameters, input, isKernel, offersMain });
    this.view.showOutcome(input.isOn ? "running" : undefined);
    this.#checked = undefined;
    if (!input.isOn) {
      this.buffers.replaceChildren();
      return hadResult;
    }
    const fromMain = offersMain && input.fromMain && !isKernel;
    const call = {
      function: fromMain ? "main" : trace.function,
      arguments: fromMain ? [] : argumentsFor(parameters, input, isKernel),
    };
    try {
      await (isKernel ? this.#launch(shown, call, parameters) : this.#interpret(shown, call));
    } catch (error) {
      this.view.showOutcome(
        errorsOf({ diagnostics: [{ severity: "error", message: (error as Error).message, line: 0, column: 0 }] }),
      );
    }
    return turn === this.#turn;
  }

  async #interpret(shown: Shown, call: Call): Promise<void> {
    const { trace, source, options } = shown.traced;
    const result = await this.#client.call("run", "run", source, { ...options, ...call, checkEach: true });
    if (result) {
      this.buffers.replaceChildren();
      this.#checked = { shown, checks: result.checks?.filter((check) => check.function === trace.function) ?? [] };
      this.view.showOutcome(describeRun(result));
    }
  }

  /** A kernel runs as PTX, whichever target's pipeline is shown. */
  async #launch({ traced, settings }: Shown, call: Call, parameters: readonly SnapshotInstruction[]): Promise<void> {
    const { catalog, state } = this.#context;
    const [grid, block] = [state.run.grid, state.run.block].map((text) => text.split(/[,x×]/).map(Number));
    const options = { ...optionsFor(settings, catalog, "ptx"), ...call, grid, block };
    const result = await this.#client.call("run", "launch", traced.source, options);
    if (result) {
      const names = parameters.map(({ text }) => text.slice(text.indexOf("%")));
      this.buffers.replaceChildren(...bufferTables(result, names));
      this.view.showOutcome(describeLaunch(result));
    }
  }

  #checksOf(shown: Shown) {
    return this.#checked?.shown === shown ? this.#checked.checks : [];
  }
}
