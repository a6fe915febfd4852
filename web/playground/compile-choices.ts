// The header's choice of a target and of a level.
import { effect } from "@preact/signals-core";
import { levels } from "../state/options.js";
import { suitsLanguage } from "../state/reading.js";
import { defaultSettings } from "../state/settings.js";
import { ChoiceBar } from "../views/common/choice-bar.js";
import type { Context } from "./context.js";
import { byId } from "./page.js";

export function setUpCompileChoices(context: Context): void {
  const { catalog, controller, state } = context;
  const presets = new ChoiceBar(
    "Preset",
    levels.map((level) => [level, `-O${level}`] as const),
    (level) => {
      const { syntax, cpus } = state.settings;
      context.change({ settings: { ...defaultSettings(), level, syntax, ...(cpus && { cpus }) }, step: "" });
    },
  );
  byId("presets").append(presets.element);
  effect(() => {
    const { level, passes, machinePasses, disabledRules, registers, options = {} } = state.settings;
    const hasOwnSteps = passes || Object.keys(machinePasses).length > 0 || disabledRules?.length;
    const hasOptions = Object.values(options).some((value) => value !== undefined && value !== false);
    presets.press(hasOwnSteps || registers > 0 || hasOptions ? undefined : level);
  });

  const target = byId<HTMLSelectElement>("traced-target");
  target.append(...catalog.targets.map(({ name }) => new Option(name)));
  target.onchange = () => {
    // Where the new target was shown beside the old, the two change places.
    const old = controller.shown.value?.request.target;
    const keepsOld = old && state.targets.includes(target.value) && !state.targets.includes(old);
    const targets = keepsOld ? state.targets.map((name) => (name === target.value ? old : name)) : state.targets;
    context.change({ target: target.value, targets });
  };
  effect(() => {
    const shown = controller.shown.value?.request.target;
    if (shown && shown !== target.value) {
      target.value = shown;
    }
  });
  effect(() => {
    for (const option of target.options) {
      option.disabled = !suitsLanguage(option.value, state);
    }
  });
}
