// The targets' assembly, side by side. The traced target's comes with its trace, and each other's takes a compile.
import type { CompileResult } from "passlens";
import { optionsFor } from "../state/settings.js";
import { AssemblyView } from "../views/assembly/assembly-view.js";
import { ChoiceBar } from "../views/common/choice-bar.js";
import { breathe } from "../views/common/dom.js";
import type { Lit } from "../views/common/links.js";
import type { Context, Shown } from "./context.js";
import { byId } from "./page.js";

/** Longer assembly is drawn in a task of its own. */
const longOutput = 100_000;
/** In milliseconds. */
const briefWait = 40;

export class OutputPane {
  readonly #context: Context;
  readonly #views: Map<string, AssemblyView>;
  readonly #choices: ChoiceBar<string>;
  readonly #directives = byId<HTMLInputElement>("directives");
  readonly #att = byId<HTMLInputElement>("att");
  #shown?: Shown;
  #results = new Map<string, CompileResult>();
  #turn = 0;

  constructor(context: Context) {
    this.#context = context;
    this.#views = new Map(context.catalog.targets.map((target) => [target.name, new AssemblyView(target)]));
    const names = [...this.#views.keys()].map((name) => [name, name] as const);
    this.#choices = new ChoiceBar("Targets", names, (name) => this.#toggle(name));
    byId("targets").append(this.#choices.element);
    byId("assembly").append(...[...this.#views.values()].map(({ element }) => element));
    this.#directives.onchange = () => context.change({ showsDirectives: this.#directives.checked });
    this.#att.onchange = () =>
      context.change({ settings: { ...context.state.settings, syntax: this.#att.checked ? "att" : "intel" } });
    this.clear();
  }

  clear(): void {
    this.#turn++;
    this.#shown = undefined;
    for (const view of this.#views.values()) {
      view.element.hidden = true;
    }
  }

  revealLit(lit: Lit | undefined): void {
    for (const view of this.#views.values()) {
      view.listing.revealLit(lit);
    }
  }

  async show(shown: Shown): Promise<void> {
    const turn = ++this.#turn;
    const { state, catalog, session, presenter } = this.#context;
    const { traced, settings, target } = shown;
    if (shown !== this.#shown) {
      this.#shown = shown;
      this.#results = new Map([[target, traced.trace]]);
    }
    const names = this.#visibleTargets();
    this.#choices.press(...names);
    this.#directives.checked = state.showsDirectives;
    this.#att.checked = settings.syntax === "att";
    for (const [name, view] of this.#views) {
      view.element.hidden = !names.includes(name);
      view.wait();
    }
    const { steps, status } = traced.trace;
    // What stopped the compiler for one target would stop it for the others.
    const isHopeless = steps.length === 0 || (status === "internal" && !traced.trace.target);
    const originOf = (line: number) => traced.index.originOf(line);
    // All the calls are queued at once, so that the worker compiles one while the page draws another.
    const results = names.map(
      (name) =>
        this.#results.get(name) ??
        (isHopeless ? traced.trace : session.compile(traced, optionsFor(settings, catalog, name), name)),
    );
    // What comes quickly is drawn together, since each frame in between would cost more than the wait.
    await Promise.race([Promise.all(results), new Promise((resolve) => setTimeout(resolve, briefWait))]);
    for (const [index, name] of names.entries()) {
      const result = await results[index];
      if (result && result.output.length > longOutput) {
        await breathe();
      }
      if (turn !== this.#turn || !result) {
        return;
      }
      this.#results.set(name, result);
      const { showsDirectives } = state;
      const serialOffset = traced.adopt(result);
      this.#views
        .get(name)
        ?.show({ result, name: traced.trace.function, showsDirectives, presenter, serialOffset, originOf });
    }
  }

  /** The traced one comes first. */
  #visibleTargets(): string[] {
    const names = new Set([this.#shown?.target ?? "", ...this.#context.state.targets]);
    return [...names].filter((name) => this.#views.has(name));
  }

  /** Hiding the traced target makes the next one the traced one. */
  #toggle(name: string): void {
    const visible = this.#visibleTargets();
    const targets = visible.includes(name) ? visible.filter((other) => other !== name) : [...visible, name];
    if (targets.length > 0) {
      this.#context.change(name === this.#shown?.target ? { targets, target: targets[0] } : { targets });
    }
  }
}
