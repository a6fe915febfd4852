// How to compile, in the terms of the page's controls, and how that maps to the compiler's options.
import type { CompileOptions, PassInfo, TargetInfo } from "passlens";
import { type Level, optionRules } from "./options.js";
import type { PassEntry, Settings } from "./state.js";

export interface Catalog {
  passes: PassInfo[];
  targets: TargetInfo[];
  presets: string[];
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
      const levels = catalog.presets.map((_, level) => `default<O${level}>`);
      const preset = catalog.presets[levels.indexOf(`default<${Object.keys(pass.parameters)}>`)];
      if (preset === undefined) {
        throw new Error(`a level is one of ${levels.join(", ")}`);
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
  return settings.passes ?? parsePasses(catalog.presets[settings.level]);
}

export function targetInfo(catalog: Catalog, name: string): TargetInfo {
  return catalog.targets.find((target) => target.name === name) ?? catalog.targets[0];
}

/** Leaves out what is the default, and what means nothing to the target. */
export function optionsFor(settings: Settings, catalog: Catalog, targetName: string): CompileOptions {
  const target = targetInfo(catalog, targetName);
  const switched = (isOn: boolean) => {
    const names = target.steps.filter(({ name, optional }) => optional && settings.machinePasses[name] === isOn);
    return names.length > 0 ? names.map(({ name }) => name) : undefined;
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
    optLevel: settings.level,
    passes: passes === spell(parsePasses(catalog.presets[settings.level])) ? undefined : passes,
    enable: switched(true),
    disable: switched(false),
    registers: hasBudget ? Math.max(settings.registers, target.registers.least) : undefined,
    syntax: target.name === "x86-64" && settings.syntax === "att" ? "att" : undefined,
    ...settings.options,
  };
}
