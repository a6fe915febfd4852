// The pipeline's list, and the controls that add a pass and edit the chosen one.

import { computed, effect } from "@preact/signals-core";
import { flagsOf, optLevelOf } from "../state/options.js";
import { type PipelineRow, pipelineRows } from "../state/pipeline-rows.js";
import { passesOf } from "../state/settings.js";
import { mostPasses, type PassEntry, type Settings } from "../state/state.js";
import { countOf, element, labelled, setText, signButton } from "../views/common/dom.js";
import { PipelineView } from "../views/pipeline/pipeline-view.js";
import { viewNamed } from "../views/table.js";
import type { Context } from "./context.js";
import { byId } from "./page.js";
import { SearchList } from "./search-list.js";

/** Rows that are not yet compiled keep their last figures, while the list is the same. */
function withSteps(planned: PipelineRow[], traced: readonly PipelineRow[] = []): PipelineRow[] {
  const isSameList = planned.length === traced.length && planned.every(({ key }, at) => key === traced[at].key);
  return isSameList ? planned.map((row, at) => ({ ...row, step: traced[at].step })) : planned;
}

export class PipelinePane {
  readonly #view: PipelineView;
  readonly #context: Context;
  readonly #budget = element("span", { className: "spacer" });
  readonly #options = element("span", { className: "spacer" });
  /** What was last shown, which stays until another document's result has come. */
  #last?: { target: string; chosen: string };
  /** The pass that has just been removed, and the step that was then chosen in its place. */
  #removed?: { name: string; step: string };
  #controlsShape = "";

  constructor(context: Context) {
    this.#context = context;
    const { controller, state } = context;
    this.#view = new PipelineView({
      onChoose: (row) => this.#choose(row),
      onToggle: (row, isOn) => this.#toggle(row, isOn),
      onMove: (from, to) => this.#move(from, to),
    });
    byId("pass-controls").before(this.#view.element);
    const lift = (patch: Partial<Settings>) => () => context.change({ settings: { ...state.settings, ...patch } });
    byId("budget").append(this.#budget, signButton("×", "Use all registers", lift({ registers: 0 })));
    byId("options").append(this.#options, signButton("×", "Drop these options", lift({ options: undefined })));
    this.#setUpAdder();
    computed(() => `${controller.subject.value} ${state.settings.level}`).subscribe(() => this.#view.forgetToggles());
    effect(() => this.#draw());
  }

  #setUpAdder(): void {
    const passes = this.#context.catalog.passes.filter(({ kind }) => kind !== "machine");
    new SearchList(byId("add-pass"), byId("passes"), {
      find(query) {
        const wanted = query.toLowerCase();
        const tests = [
          passes.filter(({ name }) => name === wanted),
          passes.filter(({ name }) => name.includes(wanted)),
          passes.filter(({ help }) => help.toLowerCase().includes(wanted)),
        ];
        return [...new Set(tests.flat().map(({ name }) => name))];
      },
      entryOf: (value) => ({ value, label: value, detail: passes.find(({ name }) => name === value)?.help }),
      current: () => undefined,
      onChoose: (name) => {
        if (this.#passes.length < mostPasses) {
          this.#setPasses([...this.#passes, { name, parameters: {}, isOn: true }], this.#passes.length);
        }
      },
    });
  }

  /** A view that is about other steps could show nothing of this one, and gives way to the graph. */
  #choose({ key, name }: PipelineRow): void {
    const { steps } = viewNamed(this.#context.state.view);
    this.#context.change({ step: key, ...(steps && !steps.includes(name) && { view: "graph" }) });
    // The step that stands in a removed pass's place gets its controls back, though the state stays the same.
    if (this.#removed) {
      this.#removed = undefined;
      this.#draw();
    }
  }

  /** The list and its controls follow the state without waiting for the compiler, so they never act on an old place. */
  #draw(): void {
    const { catalog, controller, state, runner } = this.#context;
    const [shown, row] = [controller.shown.value, controller.row.value];
    if (shown && row) {
      this.#last = { target: shown.request.target, chosen: row.key };
    } else {
      this.#removed = undefined;
    }
    if (!this.#last) {
      return;
    }
    const { settings } = state;
    const isCompiled = shown?.request.settings === settings;
    const wish = { source: "", function: "", language: state.language, settings, target: this.#last.target };
    const rows = isCompiled ? shown.rows : withSteps(controller.stepSource.rows(wish, []), shown?.rows);
    const named = (wanted?: string) => rows.find(({ key }) => key === wanted);
    const chosen = named(state.step) ?? named(this.#last.chosen) ?? rows[0];
    this.#view.element.hidden = shown?.trace.steps.length === 0 && shown.trace.status === "ok";
    this.#view.show(rows, chosen, new Set(runner.checks.value?.map(({ step }) => step)));
    this.#showSettings(settings);
    this.#showControls(chosen, passesOf(settings, catalog));
  }

  /** Only a link can bring other options, but they must be in sight. */
  #showSettings({ registers, options = {} }: Settings): void {
    const flags = flagsOf(options).flat().join(" ");
    byId("budget").hidden = registers === 0;
    setText(this.#budget, `Budget: ${countOf(registers, "register")}`);
    byId("options").hidden = !flags;
    setText(this.#options, flags);
  }

  get #passes(): PassEntry[] {
    return passesOf(this.#context.state.settings, this.#context.catalog);
  }

  /** The pass at `chosen` is then the one that is shown. */
  #setPasses(passes: PassEntry[], chosen?: number, removed?: string): void {
    const { state, catalog } = this.#context;
    const isPreset = JSON.stringify(passes) === JSON.stringify(passesOf({ ...state.settings, passes: null }, catalog));
    const settings = { ...state.settings, passes: isPreset ? null : passes };
    const rows = pipelineRows(settings, catalog, "");
    const step = chosen === undefined ? state.step : (rows.find(({ position }) => position === chosen) ?? rows[0]).key;
    this.#removed = removed === undefined ? undefined : { name: removed, step };
    this.#context.change({ settings, step });
  }

  /** The step before it is shown next, but without its controls, which a second click would otherwise reach. */
  #remove(position: number): void {
    const passes = this.#passes;
    this.#setPasses(passes.toSpliced(position, 1), position - 1, passes[position].name);
    this.#view.focus();
  }

  #toggle({ name, position }: PipelineRow, isOn: boolean): void {
    const { state, catalog } = this.#context;
    if (position !== undefined) {
      this.#setPasses(this.#passes.map((pass, index) => (index === position ? { ...pass, isOn } : pass)));
      return;
    }
    const machinePasses = { ...state.settings.machinePasses, [name]: isOn };
    if (catalog.passes.find((pass) => pass.name === name)?.levels.includes(optLevelOf(state.settings.level)) === isOn) {
      delete machinePasses[name];
    }
    this.#context.change({ settings: { ...state.settings, machinePasses } });
  }

  #move(from: number, to: number): void {
    const passes = this.#passes;
    if (passes[from] && passes[to]) {
      this.#setPasses(passes.toSpliced(from, 1).toSpliced(to, 0, passes[from]), to);
    }
  }

  #setParameter(position: number, name: string, field: HTMLInputElement): void {
    const pass = this.#passes[position];
    if (pass && field.reportValidity()) {
      const { [name]: _, ...others } = pass.parameters;
      const parameters = field.value ? { ...others, [name]: field.valueAsNumber } : others;
      this.#setPasses(this.#passes.with(position, { ...pass, parameters }));
    }
  }

  #showControls({ position, name }: PipelineRow, passes: readonly PassEntry[]): void {
    const host = byId("pass-controls");
    if (this.#removed?.step === this.#context.state.step) {
      this.#controlsShape = "";
      host.replaceChildren(element("span", { className: "quiet", role: "status" }, `Removed ${this.#removed.name}`));
      return;
    }
    this.#removed = undefined;
    const shape = `${name} ${position} ${passes.length}`;
    if (shape !== this.#controlsShape) {
      const focused = host.contains(document.activeElement) && document.activeElement?.ariaLabel;
      this.#controlsShape = shape;
      host.replaceChildren(...(position === undefined ? [] : this.#makeControls(name, position)));
      [...host.querySelectorAll("button")].find(({ ariaLabel }) => ariaLabel === focused)?.focus();
    }
    for (const field of host.querySelectorAll<HTMLInputElement>("input:not(:focus)")) {
      field.value = String(passes[position ?? 0].parameters[field.name] ?? "");
    }
  }

  #makeControls(passName: string, position: number): HTMLElement[] {
    const parameters = this.#context.catalog.passes.find(({ name }) => name === passName)?.parameters ?? [];
    const fields = parameters.map(({ name, help, least, most }) => {
      const field = element("input", {
        type: "number",
        name,
        min: `${least}`,
        max: `${most}`,
        placeholder: "auto",
        title: help,
      });
      field.onchange = () => this.#setParameter(position, name, field);
      return labelled(name, field);
    });
    const actions = element(
      "div",
      { className: "actions" },
      element("b", { className: "spacer" }, passName),
      signButton("↑", "Run this pass earlier", () => this.#move(position, position - 1)),
      signButton("↓", "Run this pass later", () => this.#move(position, position + 1)),
      signButton("×", "Remove this pass", () => this.#remove(position)),
    );
    return [actions, ...fields];
  }
}
