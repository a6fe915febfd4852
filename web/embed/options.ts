// The attributes of an embed, which are also the options of a Markdown fence and of the iframe's address. Pages keep
// them for years, so a change that would misread version 1 needs a new version. A wrong value throws.
import type { Trace } from "passlens";
import {
  type Catalog,
  chooseRow,
  defaultSettings,
  optionsFor,
  ownName,
  ownTarget,
  passesOf,
  pipelineRows,
  resolvePasses,
  type Settings,
} from "../state/settings.js";

export const formatVersion = "1";

/** Those that say what to show. `source`, `src` and `playground` say where things are. */
export const optionNames = [
  ...(["version", "target", "level", "passes", "off", "toggles", "registers", "syntax"] as const),
  ...(["function", "step", "show", "theme", "height"] as const),
];
export type OptionName = (typeof optionNames)[number];

const paneNames = ["source", "pipeline", "cfg", "changes", "remarks", "asm"] as const;
export type PaneName = (typeof paneNames)[number];

export type Options = ReturnType<typeof readOptions>;

const plainPass = /^[-\w]+(?:<[-\w]+(?:=\d+)?(?:;[-\w]+(?:=\d+)?)*>)?$/;

function oneOf<Value extends string>(name: string, value: string, known: readonly Value[]): Value {
  if (!known.includes(value as Value)) {
    throw new Error(`'${name}' cannot be '${value}'; choose from ${known.join(", ")}`);
  }
  return value as Value;
}

/** Checks all that can be checked without the compiler. */
export function readOptions(read: (name: OptionName) => string | null | undefined) {
  const choice = <Value extends string>(name: OptionName, known: readonly Value[]) =>
    oneOf(name, read(name) || known[0], known);
  const words = (name: OptionName, fallback = "") => [...new Set((read(name) || fallback).match(/[^\s,]+/g))];
  const number = (name: OptionName, fallback: number, least: number, most: number) => {
    const text = read(name);
    if (text && !(/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most)) {
      throw new Error(`'${name}' must be a whole number from ${least} to ${most}, but it is '${text}'`);
    }
    return text ? Number(text) : fallback;
  };
  choice("version", [formatVersion]);
  const passes = read("passes") ?? undefined;
  const wrongPass = passes?.match(/[^\s,]+/g)?.find((pass) => !plainPass.test(pass));
  if (wrongPass) {
    throw new Error(`'passes' must be a list such as sroa,loop-unroll<count=4>, but it has '${wrongPass}'`);
  }
  return {
    target: read("target") ?? "",
    level: number("level", 2, 0, 2) as Settings["level"],
    passes,
    off: words("off"),
    toggles: words("toggles"),
    registers: number("registers", 0, 1, 1024),
    syntax: choice("syntax", ["intel", "att"]),
    function: read("function") ?? "",
    step: read("step") ?? "",
    show: words("show", "source cfg asm").map((pane) => oneOf("show", pane, paneNames)),
    theme: choice("theme", ["auto", "light", "dark"]),
    height: number("height", 340, 100, 4000),
  };
}

export type Plan = ReturnType<typeof planFor>;

/** What the options ask of the compiler. A pass that is offered as a toggle runs, unless it is named in `off`. */
export function planFor(options: Options, catalog: Catalog, source: string) {
  const { level, passes, registers, syntax } = options;
  const [off, toggles] = [options.off, options.toggles].map((names) => names.map((name) => ownName(name, catalog)));
  const targets = catalog.targets.map(({ name }) => name);
  const target = oneOf("target", options.target || ownTarget(source), targets);
  const settings: Settings = { ...defaultSettings(), level, registers, syntax };
  settings.passes = passes === undefined ? null : resolvePasses(passes, catalog);
  const optional = pipelineRows(settings, catalog, target).filter(({ isOn }) => isOn !== undefined);
  for (const name of [...toggles, ...off]) {
    oneOf(off.includes(name) ? "off" : "toggles", name, [...new Set(optional.map((row) => row.name))]);
    if (optional.some((row) => row.name === name && row.kind === "back end")) {
      settings.machinePasses[name] = !off.includes(name);
    } else {
      settings.passes = passesOf(settings, catalog).map((pass) => ({ ...pass, isOn: !off.includes(pass.name) }));
    }
  }
  return { target, settings, compileOptions: { ...optionsFor(settings, catalog, target), function: options.function } };
}

/** The trace's pipeline, and the row of it that the options choose. An edit may lead to a target that lacks the step. */
export function rowsFor(
  { step }: Options,
  { settings, target }: Plan,
  catalog: Catalog,
  trace: Trace,
  isEdited = false,
) {
  const rows = pipelineRows(settings, catalog, target, trace.steps);
  const keys = rows.map(({ key }) => key);
  const key = step.replace(/^[^#]+/, (name) => ownName(name, catalog));
  return { rows, row: chooseRow(rows, key && !isEdited ? oneOf("step", key, keys) : key) };
}
