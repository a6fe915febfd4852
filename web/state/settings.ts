// How to compile, in the terms of the page's controls, and how that maps to the compiler's options.
import type { CompileOptions, PassInfo, RuleInfo, TargetInfo } from "passlens";
import { type Level, levels, optionRules, optLevelOf } from "./options.js";
import type { PassEntry, Settings } from "./state.js";

export interface Catalog {
  passes: PassInfo[];
  targets: TargetInfo[];
  presets: string[];
  rules: RuleInfo[];
}

export function defaultSettings() {
  const level = optionRules.optLevel.default as Level;
  return { level, passes: null, machinePasses: {}, registers: 0, syntax: "intel" as const };
}

/** Reads a plain list such as `sroa,loop-unroll<count=4>`. */
export function parsePasses(list: string): PassEntry[] {
  return [...list.matchAll(/([-\w]+)(?:<([^>]*)>)?/g)].map(([, name, inside = ""]) => {
    const pairs = [...inside.matchAll(/([-\w]+)(?:=(\d+))?/g)].map(([, key, value = "1"]) => [key, Number(value)]);
    return { name, parameters: Object.fromEntries(pairs), isOn: true };
  });
}

/** The name that the compiler's steps have for a pass, which a list may call what `opt` does. */
export function ownName(name: string, catalog: Catalog): string {
  return catalog.passes.find(({ alias }) => alias === name)?.name ?? name;
}

/** The passes that the compiler runs for a plain list, in which `default<O2>` stands for a level's. */
export function resolvePasses(list: string, catalog: Catalog): PassEntry[] {
  return parsePasses(list).flatMap((pass) => {
    if (pass.name === "default") {
      const names = levels.map((level) => `default<O${level}>`);
      const preset = catalog.presets[names.indexOf(`default<${Object.keys(pass.parameters)}>`)];
      if (preset === undefined) {
        throw new Error(`a level is one of ${names.join(", ")}`);
      }
      return parsePasses(preset);
    }
    // The compiler takes this for a request to check the code, and makes no step of it.
    return pass.name === "verify" ? [] : { ...pass, name: ownName(pass.name, catalog) };
  });
}

export function spellPass({ name, parameters }: PassEntry): string {
  const inside = Object.entries(parameters).map(([key, value]) => `${key}=${value}`);
  return inside.length > 0 ? `${name}<${inside.join(";")}>` : name;
}

export function passesOf(settings: Settings, catalog: Catalog): PassEntry[] {
  return settings.passes ?? parsePasses(catalog.presets[levels.indexOf(settings.level)]);
}

export function ruleNamed(name: string, catalog: Catalog): RuleInfo | undefined {
  return catalog.rules.find((rule) => rule.name === name);
}

/** The same settings, with a built-in rule turned on or off. */
export function withRule(settings: Settings, name: string, isOn: boolean): Settings {
  const names = [...(settings.disabledRules ?? []).filter((other) => other !== name), ...(isOn ? [] : [name])];
  return { ...settings, disabledRules: names.length > 0 ? names : undefined };
}

/** A link may name a rule that there no longer is, and that one is as good as off. */
export function disabledRulesOf({ disabledRules = [] }: Settings, catalog: Catalog): string[] {
  return disabledRules.filter((name) => ruleNamed(name, catalog));
}

export function targetInfo(catalog: Catalog, name: string): TargetInfo {
  return catalog.targets.find((target) => target.name === name) ?? catalog.targets[0];
}

/** A GPU's driver does that for it. */
export function allocatesRegisters({ steps }: TargetInfo): boolean {
  return steps.some(({ name }) => name === "allocate");
}

/** A link or a command may have named a processor, which was meant for one target alone. */
export function forOtherTargets(settings: Settings): Settings {
  const { cpu, features, ...options } = settings.options ?? {};
  return cpu || features ? { ...settings, options } : settings;
}

/** Leaves out what is the default, and what means nothing to the target. */
export function optionsFor(settings: Settings, catalog: Catalog, targetName: string, rules = ""): CompileOptions {
  const target = targetInfo(catalog, targetName);
  const switched = (isOn: boolean, others: string[] = []) => {
    const steps = target.steps.filter(({ name, optional }) => optional && settings.machinePasses[name] === isOn);
    const names = [...steps.map(({ name }) => name), ...others];
    return names.length > 0 ? names : undefined;
  };
  const spell = (passes: PassEntry[]) =>
    passes
      .filter(({ isOn }) => isOn)
      .map(spellPass)
      .join(",");
  const passes = spell(passesOf(settings, catalog));
  const hasBudget = settings.registers > 0 && target.registers.most > target.registers.least;
  return {
    target: target.name,
    optLevel: optLevelOf(settings.level),
    optimizeSize: settings.level === "s" || undefined,
    passes: passes === spell(passesOf({ ...settings, passes: null }, catalog)) ? undefined : passes,
    enable: switched(true),
    disable: switched(false, disabledRulesOf(settings, catalog)),
    rules: rules || undefined,
    registers: hasBudget ? Math.max(settings.registers, target.registers.least) : undefined,
    syntax: target.name === "x86-64" && settings.syntax === "att" ? "att" : undefined,
    ...settings.options,
    ...(settings.cpus?.[target.name] && { cpu: settings.cpus[target.name] }),
  };
}
