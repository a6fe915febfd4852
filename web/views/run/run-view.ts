// Calls a function in the interpreter: a field for each argument, then the result, what it printed and its buffers.
import type { LaunchResult, RunResult, SnapshotInstruction } from "passlens";
import { formatBuffer } from "../../../wasm/api/buffers.js";
import type { RunInput } from "../../state/state.js";
import { argumentsFor } from "../../steps/runner.js";
import { button, checkbox, countOf, element, labelled, setText } from "../common/dom.js";
import { linkToPlace } from "../common/links.js";

const mostOutput = 100_000;
const mostElements = 1024;

export function outputBox(output: string): HTMLElement | string {
  const text =
    output.length > mostOutput
      ? `${output.slice(0, mostOutput)}\n… and ${output.length - mostOutput} more characters`
      : output;
  return (
    output && element("pre", { className: "program-output", tabIndex: 0, role: "group", ariaLabel: "Output" }, text)
  );
}

/** Standard error stands out, among the rest of the output. */
function printedBox({ printed }: RunResult): HTMLElement | string {
  const whole = printed.map(({ text }) => text).join("");
  const box = outputBox(whole);
  if (typeof box !== "string" && whole.length <= mostOutput && printed.length <= mostElements) {
    box.replaceChildren(
      ...printed.map(({ stream, text }) =>
        stream === "error" ? element("span", { className: "failure", title: "Standard error" }, text) : text,
      ),
    );
  }
  return box;
}

export function errorsOf({ diagnostics, error }: Pick<LaunchResult, "diagnostics" | "error">): HTMLElement[] {
  return diagnostics
    .filter(({ severity }) => severity === "error")
    .map(({ message, line, span }, index) => {
      // A kernel runs on after a race.
      const verb = error?.kind === "race" && index === 0 ? "Raced" : "Stopped";
      const text = `${line ? `${verb} at line ${line}` : verb}: ${message}`;
      return linkToPlace(element("p", { className: "failure" }, text), { line, span });
    });
}

/** Warnings, and notes on the run itself. Notes that have a line are about the source, and are shown beside it. */
function remarksOf({ diagnostics }: RunResult): HTMLElement[] {
  return diagnostics
    .filter(({ severity, line }) => severity === "warning" || (severity === "note" && line === 0))
    .map(({ severity, message, line, span }) => {
      const text = `${line ? ` line ${line}:` : ""} ${message}`;
      return linkToPlace(element("p", { className: severity }, element("b", {}, severity), text), { line, span });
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
    printedBox(result),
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
  readonly #input = element("textarea", { rows: 3, spellcheck: false, autocapitalize: "off" });
  readonly #inputBox = element("label", { className: "program-input", hidden: true }, "Standard input", this.#input);
  readonly #outcome = element("div", { className: "run-outcome", role: "status" });
  readonly #start = element("button", { className: "primary" });
  readonly #stop: HTMLButtonElement;
  readonly #onChange: (input: RunInput) => void;
  /** Gives what the form says, once there is one. */
  #read?: () => RunInput;
  /** Whether the outcome that comes next is one that the reader has just asked for. */
  #isAwaited = false;
  #shape = "";
  #givenInput = "";
  #hasReadInput = false;

  constructor(onChange: (input: RunInput) => void) {
    this.#onChange = onChange;
    this.#stop = button("Clear", () => this.#submit(false));
    const form = element(
      "form",
      {},
      this.#fields,
      this.#inputBox,
      element("div", { className: "actions" }, this.#start, this.#stop),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#submit(true);
    };
    this.element = element("div", { className: "run-view" }, form, this.#outcome);
  }

  /** The fields are kept while they stand for the same things, so that typing in one is not disturbed. */
  showForm({ parameters, input, isKernel, offersMain }: RunForm): void {
    setText(this.#start, isKernel ? "Launch" : "Run");
    if (input.input !== this.#givenInput) {
      this.#givenInput = this.#input.value = input.input;
    }
    this.#inputBox.hidden = isKernel || (this.#input.value === "" && !this.#hasReadInput);
    const fromMain = offersMain && input.fromMain && !isKernel;
    const shown = fromMain ? [] : parameters;
    const values = argumentsFor(shown, input.arguments, isKernel);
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
      checkbox(() => this.#submit(false)),
      { checked: fromMain },
    );
    this.#read = () => ({
      isOn: true,
      arguments: fromMain ? input.arguments : fields.map(({ value }) => value),
      fromMain: main.checked,
      input: this.#input.value,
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

  /** The box for standard input shows once a run has read some. */
  noteWhetherInputWasRead(wasRead: boolean): void {
    this.#hasReadInput = wasRead;
    this.#inputBox.hidden = !wasRead && this.#input.value === "";
  }

  /** What the last run gave stays meanwhile, and fades if the wait is long enough to be noticed. */
  showWhetherRunning(isRunning: boolean, isOn: boolean): void {
    this.#stop.hidden = !isOn;
    setText(this.#stop, isRunning ? "Stop" : "Clear");
    this.#outcome.classList.toggle("waiting", isRunning);
  }

  showPrinting(text: string, isRunning: boolean): void {
    const box = outputBox(text);
    this.#outcome.replaceChildren(element("p", { className: "quiet" }, isRunning ? "Running…" : "Stopped."), box);
    if (typeof box !== "string") {
      box.scrollTop = box.scrollHeight;
    }
  }

  /** With nothing to show, it says what a run gives. */
  showOutcome(outcome: readonly (Node | string)[] | "running" | "nothing"): void {
    const hint =
      "A run shows the result, how often each block ran, and that each pass kept the result. A pointer takes a string, or a buffer such as i32[]=1,2,3.";
    const words = outcome === "running" ? "Running…" : hint;
    this.#outcome.replaceChildren(
      ...(typeof outcome === "object" ? outcome : [element("p", { className: "quiet" }, words)]),
    );
    if (this.#isAwaited && typeof outcome === "object") {
      this.#isAwaited = false;
      // In a small pane the form may fill all the room.
      const { offsetTop, offsetHeight } = this.#outcome;
      const lowest = Math.min(offsetTop + offsetHeight + 10 - this.element.clientHeight, offsetTop - 44);
      this.element.scrollTop = Math.max(this.element.scrollTop, lowest);
    }
  }

  #submit(isOn: boolean): void {
    this.#isAwaited = isOn;
    if (this.#read) {
      this.#onChange({ ...this.#read(), isOn });
    }
  }
}
