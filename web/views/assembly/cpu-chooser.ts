// The menu of a target's processors, at the head of its assembly.
import { effect } from "@preact/signals-core";
import type { TargetInfo } from "passlens";
import { allocatesRegisters } from "../../state/settings.js";
import { element } from "../common/dom.js";
import type { ViewHost } from "../common/view.js";

/** Nothing for a target that has no choice. */
export function cpuChooser(host: ViewHost, target: TargetInfo): HTMLElement | undefined {
  if (target.cpus.length < 2) {
    return undefined;
  }
  const kind = allocatesRegisters(target) ? "CPU" : "GPU";
  const unchosen = new Option(`${kind}: the default, or what the IR names`, "");
  const menu = element(
    "select",
    { ariaLabel: `${target.name} processor` },
    unchosen,
    ...target.cpus.map(({ name, help }) => new Option(`${name}: ${help}`, name)),
  );
  // The menu's own words are too long for the heading, so it lies unseen over these.
  const label = element("span", { className: "opener", ariaHidden: "true" });
  menu.onchange = () => {
    const { cpus, ...settings } = host.state.settings;
    const chosen = Object.entries({ ...cpus, [target.name]: menu.value }).filter(([, name]) => name);
    host.change({ settings: chosen.length > 0 ? { ...settings, cpus: Object.fromEntries(chosen) } : settings });
  };
  effect(() => {
    const { cpus, options } = host.state.settings;
    const named = target.cpus.find(({ name }) => name === options?.cpu)?.name;
    menu.value = cpus?.[target.name] ?? named ?? "";
    menu.title = menu.selectedOptions[0]?.text ?? "";
    label.textContent = menu.value || kind;
  });
  return element("span", { className: "cpu" }, label, menu);
}
