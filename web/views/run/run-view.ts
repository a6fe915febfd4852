// Calls a function in the interpreter: a field for each argument, then the result, what it printed and its buffers.
import { formatBuffer, type RunResult, type SnapshotInstruction } from "passlens";
import { defaultState, type RunInput } from "../../state/state.js";
import { button, checkbox, countOf, element, labelled } from "../common/dom.js";

const mostOutput = 100_000;
const mostElements = 1024;

/** An argument for each parameter: what was typed, or else something that fits its type. */
export function argumentsFor(parameters: readonly SnapshotInstruction[], input: RunInput, isKernel: boolean): string[] {
  return parameters.map(({ text }, index) => {
    const lanes = Number(/^[<[](\d+) x/.exec(text)?.[1] ?? 1);
    const number = /^i1 /.test(text) ? "1" : isKernel ? "32" : "5";
    const pointer = isKernel ? "f32[32]=iota" : "some text to point at";
    return (
      input.arguments[index] ?? (text.startsWith("ptr") ? pointer : Array(Math.min(lanes, 64)).fill(number).join())
    );
  });
}

export function outputBox(output: string): HTMLElement | string {
  const text =
    output.length > mostOutput
      ? `${output.slice(0, mostOutput)}\n… and ${output.length - mostOutput} more characters`
      : output;
  return (
    output && element("pre", { className: "program-output", tabIndex: 0, role: "group", ariaLabel: "Output" }, text)
  );
}

export function errorsOf({ diagnostics }: Pick<RunResult, "diagnostics">): HTMLElement[] {
  return diagnostics
    .filter(({ severity }) => severity === "error")
    .map(({ message, line }) => {
      const text = element(
        "p",
        { className: "failure" },
        `${line ? `Stopped at line ${line}` : "Stopped"}: ${message}`,
      );
      text.dataset.line = String(line);
      return text;
    });
}

/** Warnings, and notes on the run itself. Notes that have a line are about the source, and are shown beside it. */
function remarksOf({ diagnostics }: RunResult): HTMLElement[] {
  return diagnostics
    .filter(({ severity, line }) => severity === "warning" || (severity === "note" && line === 0))
    .map(({ severity, message, line }) => {
      const text = element(
        "p",
        { className: severity },
        element("b", {}, severity),
        `${line ? ` line ${line}:` : ""} ${message}`,
      );
      text.dataset.line = String(line);
      return text;
    });
}

function bufferBoxes({ buffers }: RunResult): HTMLElement[] {
  return buffers.flatMap((buffer, index) => {
    if (!buffer) {
      return [];
    }
    const ariaLabel = `Argument ${index + 1} afterwards`;
    // Only spaces let a line wrap between its numbers.
    const text = formatBuffer(buffer, mostElements).replaceAll(",", ", ");
    return [
      element("p", { className: "quiet" }, `${ariaLabel}:`),
      element("div", { className: "program-output", tabIndex: 0, role: "group", ariaLabel }, text),
    ];
  });
}

export function describeRun(result: RunResult): (Node | string)[] {
  const { ending, value, steps, checks = [], status } = result;
  const passCount = new Set(checks.map(({ step }) => step).filter(Boolean)).size;
  const verb = ending === "exited" ? "Exited with" : value ? "Returned" : "Returned nothing";
  const sameness = result.hasOpenOutcome ? "a result that the program allows" : "the same result";
  return [
    status === "ok" ? element("p", { className: "run-result" }, `${verb} `, element("b", {}, value)) : "",
    ...errorsOf(result),
    ...remarksOf(result),
    outputBox(result.output),
    ...bufferBoxes(result),
    ending ? element("p", { className: "quiet" }, `${countOf(steps, "instruction")} ran.`) : "",
    status === "ok" && passCount > 0
      ? element("p", { className: "quiet" }, `✓ It ran again after each pass that changed something, with ${sameness}.`)
      : "",
  ];
}

export interface RunForm {
  parameters: readonly SnapshotInstruction[];
  input: RunInput;
  isKernel: boolean;
  /** Whether the module has a `main` that is not the viewed function. */
  offersMain: boolean;
}

export class RunView {
  readonly element: HTMLElement;
  readonly #fields = element("div", { className: "fields" });
  readonly #outcome = element("div", { className: "run-outcome", role: "status" });
  readonly #start = element("button", { className: "primary" });
  readonly #stop: HTMLButtonElement;
  readonly #onChange: (input: RunInput) => void;
  #read = () => defaultState().run;
  #shape = "";

  constructor(onChange: (input: RunInput) => void) {
    this.#onChange = onChange;
    this.#stop = button("Clear", () => onChange({ ...this.#read(), isOn: false }));
    const form = element("form", {}, this.#fields, element("div", { className: "actions" }, this.#start, this.#stop));
    form.onsubmit = (event) => {
      event.preventDefault();
      onChange({ ...this.#read(), isOn: true });
    };
    this.element = element("div", { className: "run-view" }, form, this.#outcome);
  }

  /** The fields are kept while they stand for the same things, so that typing in one is not disturbed. */
  showForm({ parameters, input, isKernel, offersMain }: RunForm): void {
    this.#start.textContent = isKernel ? "Launch" : "Run";
    const fromMain = offersMain && input.fromMain && !isKernel;
    const shown = fromMain ? [] : parameters;
    const values = argumentsFor(shown, input, isKernel);
    const shape = JSON.stringify([
      shown.map(({ text }) => text),
      values,
      input.grid,
      input.block,
      isKernel,
      offersMain,
      fromMain,
    ]);
    if (shape === this.#shape) {
      return;
    }
    this.#shape = shape;
    const focused = [...this.#fields.querySelectorAll("input")].findIndex((field) => field.matches(":focus"));
    const field = (value: string) => element("input", { value, spellcheck: false, autocapitalize: "off" });
    const [fields, grid, block] = [values.map(field), field(input.grid), field(input.block)];
    const main = Object.assign(
      checkbox(() => this.#onChange({ ...this.#read(), isOn: false })),
      { checked: fromMain },
    );
    this.#read = () => ({
      isOn: true,
      arguments: fromMain ? input.arguments : fields.map(({ value }) => value),
      fromMain: main.checked,
      grid: grid.value,
      block: block.value,
    });
    this.#fields.replaceChildren(
      offersMain && !isKernel ? labelled("Start from main", main) : "",
      ...(isKernel ? [labelled("Grid", grid), labelled("Block", block)] : []),
      ...fields.map((field, index) => labelled(shown[index].text, field)),
    );
    this.#fields.querySelectorAll("input")[focused]?.focus();
  }

  /** With nothing to show, it says what a run gives. */
  showOutcome(outcome?: readonly (Node | string)[] | "running"): void {
    const hint =
      "A run shows the result, how often each block ran, and that each pass kept the result. A pointer takes a string, or a buffer such as i32[]=1,2,3.";
    this.#stop.hidden = !outcome;
    this.#stop.textContent = outcome === "running" ? "Stop" : "Clear";
    this.#outcome.replaceChildren(
      ...(typeof outcome === "object" ? outcome : [element("p", { className: "quiet" }, outcome ? "Running…" : hint)]),
    );
  }
}
