// How to compile, in the terms of the page's controls, and how that maps to the compiler's options and to its steps.
import type { CompileOptions, PassInfo, Step, TargetInfo } from "passlens";

export interface Catalog {
  passes: PassInfo[];
  targets: TargetInfo[];
  presets: string[];
}

export interface PassEntry {
  name: string;
  parameters: Record<string, number>;
  /** A pass that is turned off keeps its place. */
  isOn: boolean;
}

export interface Settings {
  level: 0 | 1 | 2;
  /** Null for the level's own. */
  passes: PassEntry[] | null;
  /** The machine passes that are turned on or off, whatever the level does. */
  machinePasses: Record<string, boolean>;
  /** 0 for all that the target has. */
  registers: number;
  syntax: "intel" | "att";
}

/** A line of the pipeline: the input, an entry of the pass list, or a step of the back end. */
export interface PipelineRow {
  /** Outlasts edits and toggles: `simplifycfg#2` is the second of its name. */
  key: string;
  name: string;
  help: string;
  kind: "input" | "optimizer" | "back end";
  /** Absent for a step that cannot be turned off. */
  isOn?: boolean;
  /** Its place in the pass list. */
  position?: number;
  /** Absent if it is off, or if compiling stopped before it. */
  step?: Step;
}

export function defaultSettings(): Settings {
  return { level: 2, passes: null, machinePasses: {}, registers: 0, syntax: "intel" };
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

/** The target that a module's triple names. */
export function ownTarget(source: string): string {
  const [, triple = ""] = /^\s*target triple = "([^"]*)"/m.exec(source) ?? [];
  const arm = /^(?:arm|thumb)/.test(triple) && (triple.endsWith("hf") ? "armv7" : "armv7-soft");
  return /^nvptx/.test(triple) ? "ptx" : /^(?:aarch64|arm64)/.test(triple) ? "aarch64" : arm || "x86-64";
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
  };
}

export function pipelineRows(settings: Settings, catalog: Catalog, target: string, steps: readonly Step[] = []) {
  const infoOf = (name: string) => catalog.passes.find((pass) => pass.name === ownName(name, catalog));
  const rows: Omit<PipelineRow, "key">[] = [
    { name: "input", help: "The function as it was read.", kind: "input" },
    ...passesOf(settings, catalog).map(({ name, isOn }, position) => {
      return {
        name,
        help: `${infoOf(name)?.help ?? "There is no such pass"}.`,
        kind: "optimizer" as const,
        isOn,
        position,
      };
    }),
    ...targetInfo(catalog, target).steps.map(({ name, help, optional }) => {
      const isOn = settings.machinePasses[name] ?? infoOf(name)?.levels.includes(settings.level);
      return { name, help, kind: "back end" as const, isOn: optional ? isOn : undefined };
    }),
  ];
  const counts = new Map<string, number>();
  let next = 0;
  return rows.map((row): PipelineRow => {
    const count = (counts.get(row.name) ?? 0) + 1;
    counts.set(row.name, count);
    const step = row.isOn !== false && steps[next]?.name === ownName(row.name, catalog) ? steps[next++] : undefined;
    return { ...row, key: count > 1 ? `${row.name}#${count}` : row.name, step };
  });
}

/** The row with this key, or else the last pass that tells of a change to the code: what most people come to see. */
export function chooseRow(rows: readonly PipelineRow[], key: string): PipelineRow {
  const isTelling = ({ kind, name, step }: PipelineRow) =>
    kind === "optimizer" && name !== "function-attrs" && step?.changed && step.blocks > 0 && step.remarks.length > 0;
  return rows.find((row) => row.key === key) ?? rows.findLast(isTelling) ?? rows[0];
}

/** The step after which the function looks as it does at this row. */
export function stepAt(rows: readonly PipelineRow[], row: PipelineRow): Step | undefined {
  return rows.slice(0, rows.indexOf(row) + 1).findLast(({ step }) => step)?.step;
}
