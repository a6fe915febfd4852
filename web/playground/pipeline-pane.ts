// The pipeline's list, its presets, and the controls that edit the chosen pass.

import { effect } from "@preact/signals-core";
import { flagsOf, type Level, levels, optLevelOf } from "../state/options.js";
import { type PipelineRow, pipelineRows } from "../state/pipeline-rows.js";
import { defaultSettings, passesOf } from "../state/settings.js";
import { mostPasses, type PassEntry, type Settings } from "../state/state.js";
import { ChoiceBar } from "../views/common/choice-bar.js";
import { countOf, element, labelled, signButton } from "../views/common/dom.js";
import { PipelineView } from "../views/pipeline/pipeline-view.js";
import type { Context } from "./context.js";
import { byId } from "./page.js";
import type { Runner } from "./runner.js";

/** Rows that are not yet compiled keep their last figures, while the list is the same. */
function withSteps(planned: PipelineRow[], traced: readonly PipelineRow[] = []): PipelineRow[] {
  const isSameList = planned.length === traced.length && planned.every(({ key }, at) => key === traced[at].key);
  return isSameList ? planned.map((row, at) => ({ ...row, step: traced[at].step })) : planned;
}

export class PipelinePane {
  readonly #view: PipelineView;
  readonly #context: Context;
  readonly #levels: ChoiceBar<Level>;
  readonly #target = byId<HTMLSelectElement>("traced-target");
  readonly #budget = element("span", { className: "spacer" });
  readonly #options = element("span", { className: "spacer" });
  /** What was last shown, which stays until another document's result has come. */
  #last?: { target: string; chosen: string };
  /** The pass that has just been removed, and the step that was then chosen in its place. */
  #removed?: { name: string; step: string };
  #controlsShape = "";

  constructor(context: Context, runner: Runner) {
    this.#context = context;
    const { catalog } = context;
    this.#view = new PipelineView({
      onChoose: ({ key }) => {
        context.change({ step: key });
        // The step that stands in a removed pass's place gets its controls back, though the state stays the same.
        if (this.#removed) {
          this.#removed = undefined;
          this.#draw(runner);
        }
      },
      onToggle: (row, isOn) => this.#toggle(row, isOn),
      onMove: (from, to) => this.#move(from, to),
    });
    byId("pipeline").append(this.#view.element);

    const presets = levels.map((level) => [level, `-O${level}`] as const);
    this.#levels = new ChoiceBar("Preset", presets, (level) => {
      const { syntax, cpus } = context.state.settings;
      context.change({ settings: { ...defaultSettings(), level, syntax, ...(cpus && { cpus }) }, step: "" });
    });
    byId("presets").append(this.#levels.element);
    const lift = (patch: Partial<Settings>) => () =>
      context.change({ settings: { ...context.state.settings, ...patch } });
    byId("budget").append(this.#budget, signButton("×", "Use all registers", lift({ registers: 0 })));
    byId("options").append(this.#options, signButton("×", "Drop these options", lift({ options: undefined })));

    this.#target.append(...catalog.targets.map(({ name }) => new Option(name)));
    this.#target.onchange = () => context.change({ target: this.#target.value });

    const passes = catalog.passes.filter(({ kind }) => kind !== "machine");
    const options = passes.map(({ name, help }) => element("option", { title: help }, name));
    const adder = element(
      "select",
      { className: "add-pass", ariaLabel: "Add a pass" },
      new Option("Add a pass…", ""),
      ...options,
    );
    adder.onchange = () => {
      const added = { name: adder.value, parameters: {}, isOn: true };
      adder.value = "";
      if (this.#passes.length < mostPasses) {
        this.#setPasses([...this.#passes, added], this.#passes.length);
      }
    };
    this.#view.optimizerEnd.append(adder);

    for (const [id, direction] of Object.entries({ "previous-step": -1, "next-step": 1 })) {
      byId(id).onclick = () => {
        const row = this.#view.neighbour(direction);
        row && context.change({ step: row.key });
      };
    }
    effect(() => this.#draw(runner));
  }

  /** The list and its controls follow the state without waiting for the compiler, so they never act on an old place. */
  #draw({ checks }: Runner): void {
    const { catalog, controller, state } = this.#context;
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
    const rows = isCompiled ? shown.rows : withSteps(pipelineRows(settings, catalog, this.#last.target), shown?.rows);
    const named = (wanted?: string) => rows.find(({ key }) => key === wanted);
    const chosen = named(state.step) ?? named(this.#last.chosen) ?? rows[0];
    this.#target.value = this.#last.target;
    this.#view.show(rows, chosen, new Set(checks.value?.map(({ step }) => step)));
    this.#showSettings(settings);
    this.#showControls(chosen, passesOf(settings, catalog));
  }

  /** Only a link can bring other options, but they must be in sight. */
  #showSettings({ level, passes, machinePasses, disabledRules, registers, options = {} }: Settings): void {
    const flags = flagsOf(options).flat().join(" ");
    const hasOwnSteps = passes || Object.keys(machinePasses).length > 0 || disabledRules?.length;
    this.#levels.press(hasOwnSteps || registers > 0 || flags ? undefined : level);
    byId("budget").hidden = registers === 0;
    this.#budget.textContent = `Budget: ${countOf(registers, "register")}`;
    byId("options").hidden = !flags;
    this.#options.textContent = flags;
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
      [...host.children].find((child): child is HTMLElement => child.ariaLabel === focused)?.focus();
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
    return [
      ...fields,
      signButton("↑", "Run this pass earlier", () => this.#move(position, position - 1)),
      signButton("↓", "Run this pass later", () => this.#move(position, position + 1)),
      signButton("×", "Remove this pass", () => this.#remove(position)),
    ];
  }
}
