// The targets' assembly, side by side. The traced target's comes with its trace, and each other's takes a compile.
import { computed, effect, signal } from "@preact/signals-core";
import type { CompileResult } from "passlens";
import { pause } from "../controller/work.js";
import { forOtherTargets } from "../state/settings.js";
import { originsIn } from "../steps/origins.js";
import type { Lit } from "../steps/subject.js";
import type { TracedFunction } from "../steps/traced-function.js";
import { AssemblyView } from "../views/assembly/assembly-view.js";
import { ChoiceBar } from "../views/common/choice-bar.js";
import type { Context } from "./context.js";
import { cpuChooser } from "./cpu-chooser.js";
import { byId, work } from "./page.js";

/** Longer assembly is drawn in a task of its own. */
const longOutput = 100_000;
/** In milliseconds. */
const briefWait = 40;

export class OutputPane {
  /** What the pane is waiting for, or nothing. */
  readonly activity = signal("");
  readonly #context: Context;
  readonly #views: Map<string, AssemblyView>;
  /** The traced one comes first. */
  readonly #visibleTargets = computed(() => {
    const { controller, state } = this.#context;
    const names = new Set([controller.shown.value?.request.target ?? "", ...state.targets]);
    return [...names].filter((name) => this.#views.has(name));
  });
  readonly #results = new WeakMap<TracedFunction, Map<string, CompileResult>>();

  constructor(context: Context) {
    const { catalog, controller, state } = context;
    this.#context = context;
    this.#views = new Map(
      catalog.targets.map((target) => [target.name, new AssemblyView(target, cpuChooser(context, target))]),
    );
    const names = [...this.#views.keys()].map((name) => [name, name] as const);
    const choices = new ChoiceBar("Targets", names, (name) => this.#toggle(name));
    byId("targets").append(choices.element);
    for (const { element } of this.#views.values()) {
      element.hidden = true;
      byId("assembly").append(element);
    }
    const [directives, att] = ["directives", "att"].map((id) => byId<HTMLInputElement>(id));
    directives.onchange = () => context.change({ showsDirectives: directives.checked });
    att.onchange = () => context.change({ settings: { ...state.settings, syntax: att.checked ? "att" : "intel" } });
    effect(() => {
      choices.press(...this.#visibleTargets.value);
      directives.checked = state.showsDirectives;
      att.checked = state.settings.syntax === "att";
    });
    work.follow(async (signal) => {
      const traced = controller.shown.value;
      this.activity.value = traced ? "Compiling for the other targets" : "";
      try {
        await (traced && this.#show(traced, signal));
      } finally {
        if (!signal.aborted) {
          this.activity.value = "";
        }
      }
    });
  }

  revealLit(lit: Lit): void {
    for (const view of this.#views.values()) {
      view.listing.revealLit(lit);
    }
  }

  async #show(traced: TracedFunction, signal: AbortSignal): Promise<void> {
    const names = this.#visibleTargets.value;
    const style = { showsDirectives: this.#context.state.showsDirectives, presenter: this.#context.presenter.value };
    for (const [name, view] of this.#views) {
      view.element.hidden = !names.includes(name);
      view.wait();
    }
    const draw = async (name: string, result: CompileResult) => {
      if (result.output.length > longOutput) {
        await pause(signal);
      }
      signal.throwIfAborted();
      const [serialOffset, originOf] = [traced.adopt(result), originsIn(result.lineage)];
      this.#views.get(name)?.show({ ...style, result, name: traced.trace.function, serialOffset, originOf });
    };
    // The worker takes calls in order, and the viewed step's are made meanwhile.
    await draw(traced.request.target, traced.trace);
    // The others' calls are queued at once, so that the worker compiles one while the page draws another.
    const others = names.filter((name) => name !== traced.request.target);
    const results = others.map((name) => this.#resultOf(traced, name, signal));
    // What comes quickly is drawn together, since each frame in between would cost more than the wait.
    await Promise.race([Promise.all(results), pause(signal, briefWait)]);
    for (const [index, name] of others.entries()) {
      await draw(name, await results[index]);
    }
  }

  async #resultOf(traced: TracedFunction, target: string, signal: AbortSignal): Promise<CompileResult> {
    const { trace } = traced;
    // What stopped the compiler for one target would stop it for the others.
    const isHopeless = trace.steps.length === 0 || (trace.status === "internal" && !trace.target);
    if (isHopeless) {
      return trace;
    }
    const known = this.#results.get(traced) ?? new Map<string, CompileResult>();
    this.#results.set(traced, known);
    const settings = forOtherTargets(traced.request.settings);
    const result = known.get(target) ?? (await traced.compileWith({ target, settings }, signal));
    known.set(target, result);
    return result;
  }

  /** Hiding the traced target makes the next one the traced one. */
  #toggle(name: string): void {
    const visible = this.#visibleTargets.value;
    const targets = visible.includes(name) ? visible.filter((other) => other !== name) : [...visible, name];
    const isTraced = name === this.#context.controller.shown.value?.request.target;
    if (targets.length > 0) {
      this.#context.change(isTraced ? { targets, target: targets[0] } : { targets });
    }
  }
}
