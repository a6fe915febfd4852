// Runs the viewed function, in a worker of its own so that a long run never holds up a compile.
import type { RunResult } from "passlens";
import { CompilerClient } from "passlens/worker-client";
import { element } from "../views/dom.js";
import { argumentsFor, describeRun, errorsOf, RunView } from "../views/run-view.js";
import type { Context, Shown } from "./context.js";

export class Runner {
  readonly view: RunView;
  /** A kernel's buffers, after a launch. */
  readonly buffers = element("div", { className: "view" });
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
    const { trace, source, options } = shown.traced;
    const { run: input } = this.#context.state;
    const hadResult = this.#checked?.shown === shown || this.buffers.hasChildNodes();
    this.#client.cancel("run");
    const parameters = trace.steps.length > 0 && (await shown.traced.snapshot("input", 0))?.arguments;
    if (turn !== this.#turn || !parameters) {
      return false;
    }
    const isKernel = false;
    const offersMain = trace.function !== "main" && trace.functions.some(({ name }) => name === "main");
    this.view.showForm({ parameters, input, isKernel, offersMain });
    this.view.showOutcome(input.isOn ? "running" : undefined);
    this.#checked = undefined;
    if (!input.isOn) {
      this.buffers.replaceChildren();
      return hadResult;
    }
    const fromMain = offersMain && input.fromMain;
    const given = fromMain ? [] : argumentsFor(parameters, input, isKernel);
    const call = { ...options, stats: false, function: fromMain ? "main" : trace.function, arguments: given };
    try {
      const result = await this.#client.call("run", "run", source, { ...call, checkEach: true });
      if (result) {
        this.buffers.replaceChildren();
        this.#checked = { shown, checks: result.checks?.filter((check) => check.function === trace.function) ?? [] };
        this.view.showOutcome(describeRun(result));
      }
    } catch (error) {
      this.view.showOutcome(
        errorsOf({ diagnostics: [{ severity: "error", message: (error as Error).message, line: 0, column: 0 }] }),
      );
    }
    return turn === this.#turn;
  }

  #checksOf(shown: Shown) {
    return this.#checked?.shown === shown ? this.#checked.checks : [];
  }
}
