// Keeps the function on show, its picker, the editor's caret and a run's arguments together.
import { effect, untracked } from "@preact/signals-core";
import type { DefinedFunction } from "passlens";
import { argumentsFor } from "../steps/runner.js";
import type { TracedFunction } from "../steps/traced-function.js";
import { button, element } from "../views/common/dom.js";
import type { Context } from "./context.js";
import { demangler } from "./demangle.js";
import { FunctionPicker } from "./function-picker.js";
import { byId } from "./page.js";
import type { SourcePane } from "./source-pane.js";

export class FunctionFollowing {
  readonly #context: Context;
  /** What was typed for each function of the document that has been left. */
  readonly #arguments = new Map<string, readonly string[]>();
  #last?: TracedFunction;
  /** The function that the caret has asked for. The editor is there already, and must not scroll. */
  #underCaret?: string;

  constructor(context: Context, source: SourcePane) {
    this.#context = context;
    const { shown, subject } = context.controller;
    const picker = new FunctionPicker((name) => context.change({ function: name }));
    effect(() => {
      const traced = shown.value;
      if (traced) {
        picker.show(traced.functions, traced.trace.function, demangler.value);
      }
      untracked(() => this.#changeArguments(traced));
    });
    subject.subscribe(() => {
      const { definition } = shown.value ?? {};
      if (definition && definition.name !== this.#underCaret) {
        source.reveal(definition.line);
      }
      this.#underCaret = undefined;
      this.#offer(undefined);
    });
  }

  /** One that is inlined into the function on show is only offered, so that it can be edited while its caller is watched. */
  onCaret(line: number): void {
    const traced = this.#context.controller.current.value;
    const owner = traced?.functionAt(line);
    const other = owner?.name === traced?.trace.function ? undefined : owner;
    const isInlined = other && traced?.arrivalOf(other) !== undefined;
    this.#offer(isInlined ? other : undefined);
    if (other && !isInlined) {
      this.#show(other.name);
    }
  }

  #show(name: string): void {
    this.#underCaret = name;
    this.#context.change({ function: name });
  }

  #offer(inlined: DefinedFunction | undefined): void {
    byId("elsewhere").hidden = !inlined;
    if (inlined) {
      byId("elsewhere").replaceChildren(
        element("span", { className: "quiet" }, `${demangler.value(inlined.name)} is inlined here.`),
        button("Show it alone", () => this.#show(inlined.name), { className: "link" }),
      );
    }
  }

  /** Another function gets what was typed for it before, or else for a parameter of the same type and name. */
  #changeArguments(traced: TracedFunction | undefined): void {
    const last = this.#last;
    this.#last = traced && (traced.input ? traced : last);
    if (!traced) {
      this.#arguments.clear();
    }
    const [from, to] = [last?.trace.function, traced?.trace.function];
    // One that is gone is being renamed.
    if (!last?.input || !traced?.input || from === to || !traced.functions.some(({ name }) => name === from)) {
      return;
    }
    const { run } = this.#context.state;
    this.#arguments.set(last.trace.function, run.arguments);
    const typed = new Map(last.input.arguments.map(({ text }, index) => [text, run.arguments[index]]));
    const namesakes = traced.input.arguments.map(({ text }) => (/%\d+$/.test(text) ? undefined : typed.get(text)));
    const isKernel = traced.definition?.isKernel ?? false;
    const carried = namesakes.some(Boolean) ? argumentsFor(traced.input.arguments, namesakes, isKernel) : [];
    const next = this.#arguments.get(traced.trace.function) ?? carried;
    if (next.length + run.arguments.length > 0) {
      this.#context.change({ run: { ...run, arguments: [...next] } });
    }
  }
}
