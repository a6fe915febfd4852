// The menu of a target's processors, at the head of its assembly.
import { effect } from "@preact/signals-core";
import type { TargetInfo } from "passlens";
import { element } from "../views/common/dom.js";
import type { Context } from "./context.js";

/** Nothing for a target that has no choice. */
export function cpuChooser(context: Context, target: TargetInfo): HTMLElement | undefined {
  if (target.cpus.length < 2) {
    return undefined;
  }
  const isCpu = target.steps.some(({ name }) => name === "allocate");
  const menu = element(
    "select",
    { className: "cpu", ariaLabel: `${target.name} processor` },
    new Option(`${isCpu ? "CPU" : "GPU"} as in the IR`, ""),
    ...target.cpus.map(({ name, help }) => new Option(`${name}: ${help}`, name)),
  );
  menu.onchange = () => {
    const { cpus, ...settings } = context.state.settings;
    const chosen = Object.entries({ ...cpus, [target.name]: menu.value }).filter(([, name]) => name);
    context.change({ settings: chosen.length > 0 ? { ...settings, cpus: Object.fromEntries(chosen) } : settings });
  };
  effect(() => {
    menu.value = context.state.settings.cpus?.[target.name] ?? "";
    menu.title = menu.selectedOptions[0]?.text ?? "";
  });
  return menu;
}
