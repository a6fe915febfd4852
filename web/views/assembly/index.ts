// The targets' assembly, side by side. The traced target's comes with its trace, and each other's takes a compile.
import { untracked } from "@preact/signals-core";
import type { CompileResult } from "passlens";
import { isInC, type Reading, suitsLanguage } from "../../state/reading.js";
import { type Catalog, forOtherTargets, targetInfo } from "../../state/settings.js";
import { originsIn } from "../../steps/origins.js";
import type { Lit } from "../../steps/subject.js";
import type { TracedFunction } from "../../steps/traced-function.js";
import { breathe, element } from "../common/dom.js";
import type { Scene, View, ViewHost } from "../common/view.js";
import { AssemblyView } from "./assembly-view.js";
import { costNotes } from "./cost-notes.js";
import { cpuChooser } from "./cpu-chooser.js";

/** Longer assembly is drawn in a task of its own. */
const longOutput = 100_000;
/** In milliseconds. */
const briefWait = 40;

/** The traced target comes first. */
export function shownTargets(request: Reading & { target: string }, others: readonly string[], catalog: Catalog) {
  const isKnown = (wanted: string) => catalog.targets.some(({ name }) => name === wanted);
  return [...new Set([request.target, ...others])].filter((name) => isKnown(name) && suitsLanguage(name, request));
}

class Columns implements View {
  readonly #room = element("div", { className: "assembly-columns" });
  readonly element = element("div", { className: "view" }, this.#room);
  readonly #host: ViewHost;
  readonly #columns = new Map<string, AssemblyView>();
  readonly #results = new WeakMap<TracedFunction, Map<string, CompileResult>>();
  #shown: AssemblyView[] = [];

  constructor(host: ViewHost) {
    this.#host = host;
  }

  revealLit(lit: Lit): void {
    for (const { listing } of this.#shown) {
      listing.revealLit(lit);
    }
  }

  neededWidth(): number {
    return this.#shown.reduce((sum, { neededWidth }) => sum + neededWidth, 0);
  }

  async show({ traced, presenter, signal }: Scene): Promise<void> {
    const { catalog, state, runner, isEmbedded } = this.#host;
    const { request, trace } = traced;
    const names = shownTargets(request, state.targets, catalog);
    const launched = names.includes("ptx") ? runner.accesses.value : undefined;
    // Most warnings about C are the same for every target, and stand under the editor.
    const listedElsewhere = isEmbedded || isInC(request) ? trace.diagnostics : [];
    const style = { showsDirectives: state.showsDirectives, presenter, listedElsewhere, name: trace.function };
    this.#arrange(names);
    const draw = async (name: string, result: CompileResult) => {
      if (result.output.length > longOutput) {
        await breathe();
      }
      signal.throwIfAborted();
      const [serialOffset, originOf] = [traced.adopt(result), originsIn(result.lineage)];
      const noteOf = name === "ptx" && launched ? costNotes(launched) : undefined;
      this.#columns.get(name)?.show({ ...style, result, serialOffset, originOf, noteOf });
    };
    const others = names.filter((name) => name !== request.target);
    for (const name of others) {
      this.#columns.get(name)?.wait();
    }
    // The worker takes calls in order, and the viewed step's are made meanwhile.
    await draw(request.target, trace);
    if (others.length > 0) {
      // The others' calls are queued at once, so that the worker compiles one while the page draws another.
      const results = others.map((name) => this.#resultOf(traced, name, signal));
      // What comes quickly is drawn together, since each frame in between would cost more than the wait.
      await Promise.race([Promise.all(results), new Promise((resolve) => setTimeout(resolve, briefWait))]);
      for (const [index, name] of others.entries()) {
        await draw(name, await results[index]);
      }
    }
  }

  /** The columns keep the order of the targets, whichever is traced. */
  #arrange(names: readonly string[]): void {
    const { catalog } = this.#host;
    for (const name of names.filter((name) => !this.#columns.has(name))) {
      const target = targetInfo(catalog, name);
      const chooser = untracked(() => cpuChooser(this.#host, target));
      this.#columns.set(name, new AssemblyView(target, chooser));
    }
    const shown = catalog.targets.flatMap(({ name }) => (names.includes(name) && this.#columns.get(name)) || []);
    if (shown.length !== this.#shown.length || shown.some((column, index) => column !== this.#shown[index])) {
      this.#shown = shown;
      this.#room.replaceChildren(...shown.map((column) => column.element));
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
}

export function createView(host: ViewHost): View {
  return new Columns(host);
}
