// The attributes of an embed, which are also the options of a Markdown fence and of the iframe's address. Pages keep
// them for years, so a change that would misread version 1 needs a new version. A wrong value throws.

import type { CompileOptions as ApiOptions } from "passlens";
import { languageOfFile } from "../../wasm/api/languages.js";
import { levels, optionRules, type PlainOptions, plainOptionNames } from "../state/options.js";
import type { PipelineRow } from "../state/pipeline-rows.js";
import { suitsLanguage } from "../state/reading.js";
import { type Catalog, defaultSettings, ownName, passesOf, resolvePasses, ruleNamed } from "../state/settings.js";
import type { Settings } from "../state/state.js";
import { viewNamed, viewTable } from "../views/table.js";

export const formatVersion = "1";

type CompileOptions = Omit<ApiOptions, "files">;

const attributeOf = (name: keyof CompileOptions) => optionRules[name].flag.slice("--".length);
const compilerOptions = [
  "language",
  "includeDirectory",
  "define",
  "target",
  "function",
  "passes",
  "rules",
  "registers",
  "syntax",
  ...plainOptionNames,
] as const;
/** The views' own attributes, each with its values. */
const viewChoices = viewTable.flatMap(({ choices = {} }) => Object.entries(choices));
const ownOptions = [
  ...new Set(viewChoices.map(([name]) => name)),
  "version",
  "targets",
  "level",
  "off",
  "toggles",
  "step",
  "show",
  "theme",
  "height",
  "grid",
  "block",
  "arguments",
];

/** Each property with its attribute, for those that say what to show. `source`, `src` and `playground` say where things are. */
export const optionAttributes = new Map([
  ...ownOptions.map((name) => [name, name] as const),
  ...compilerOptions.map((name) => [name, attributeOf(name)] as const),
]);
export const optionNames = [...optionAttributes.values()];

/** The panes that are no view of the table. */
const ownPanes = ["source", "pipeline"];
const paneNames = [...ownPanes, ...viewTable.flatMap(({ name, alias }) => (alias ? [name, alias] : name))];

export type Options = ReturnType<typeof readOptions>;

const plainPass = /^[-\w]+(?:<[-\w]+(?:=\d+)?(?:;[-\w]+(?:=\d+)?)*>)?$/;

function oneOf<Value extends string>(name: string, value: string, known: readonly Value[]): Value {
  if (!known.includes(value as Value)) {
    throw new Error(`'${name}' cannot be '${value}'; choose from ${known.join(", ")}`);
  }
  return value as Value;
}

function wholeNumber(name: string, text: string, least: number, most: number): number {
  if (!(/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most)) {
    throw new Error(`'${name}' must be a whole number from ${least} to ${most}, but it is '${text}'`);
  }
  return Number(text);
}

type Read = (attribute: string) => string | null | undefined;

/** One of the compiler's options, by its rule. A switch is on if it is there, as in HTML, unless it is `false`. */
function readOption<Name extends keyof CompileOptions>(name: Name, read: Read, least = 0): CompileOptions[Name] {
  const { type, choices, most = 2 ** 31 - 1 } = optionRules[name];
  const attribute = attributeOf(name);
  const text = read(attribute) ?? undefined;
  let value: unknown;
  if (type === "switch") {
    value = text === undefined ? undefined : oneOf(attribute, text || "true", ["true", "false"]) === "true";
  } else if (text) {
    value = type === "number" ? wholeNumber(attribute, text, least, most) : oneOf(attribute, text, choices ?? [text]);
  }
  return value as CompileOptions[Name];
}

/** Checks all that can be checked without the compiler. */
export function readOptions(read: Read) {
  const choice = <Value extends string>(name: string, known: readonly Value[]) =>
    oneOf(name, read(name) || known[0], known);
  const words = (name: string, fallback = "") => [...new Set((read(name) || fallback).match(/[^\s,]+/g))];
  const usual = defaultSettings();
  choice("version", [formatVersion]);
  const passes = read("passes") ?? undefined;
  const wrongPass = passes?.match(/[^\s,]+/g)?.find((pass) => !plainPass.test(pass));
  if (wrongPass) {
    throw new Error(`'passes' must be a list such as sroa,loop-unroll<count=4>, but it has '${wrongPass}'`);
  }
  const levelNames = levels.map(String);
  const level = levels[levelNames.indexOf(oneOf("level", read("level") || `${usual.level}`, levelNames))];
  const plain = plainOptionNames
    .map((name) => [name, readOption(name, read)])
    .filter(([, value]) => value !== undefined);
  const language = readOption("language", read) ?? languageOfFile((read("src") ?? "").replace(/[?#].*/s, ""));
  const textsOf = (name: "includeDirectory" | "define") => {
    const texts = read(attributeOf(name))?.match(/\S+/g) ?? [];
    if (texts.length > 0 && language === "ir") {
      throw new Error(`'${attributeOf(name)}' is for C, but the language is IR`);
    }
    return texts;
  };
  const panes = words("show", "source cfg asm").map((pane) => oneOf("show", pane, paneNames));
  const show = [...new Set(panes.map((pane) => (ownPanes.includes(pane) ? pane : viewNamed(pane).name)))];
  const choices = viewChoices.flatMap(([name, known]) => {
    const value = read(name);
    return value ? [[name, known.length > 0 ? oneOf(name, value, known) : value] as const] : [];
  });
  const height = read("height") || "fit";
  return {
    language,
    includeDirectory: textsOf("includeDirectory"),
    define: textsOf("define"),
    target: readOption("target", read) ?? "",
    targets: words("targets"),
    function: readOption("function", read) ?? "",
    level,
    passes,
    rules: readOption("rules", read) ?? "",
    off: words("off"),
    toggles: words("toggles"),
    registers: readOption("registers", read, 1) ?? usual.registers,
    syntax: readOption("syntax", read) ?? usual.syntax,
    plain: plain.length > 0 ? (Object.fromEntries(plain) as PlainOptions) : undefined,
    launch: {
      grid: read("grid") || "1",
      block: read("block") || "32",
      arguments: [...(read("arguments")?.match(/\S+/g) ?? [])],
    },
    step: read("step") ?? "",
    show,
    views: show.filter((pane) => !ownPanes.includes(pane)).map(viewNamed),
    choices: choices.length > 0 ? Object.fromEntries(choices) : undefined,
    theme: choice("theme", ["auto", "light", "dark"]),
    height: height === "fit" || height === "fill" ? height : wholeNumber("height", height, 100, 4000),
  };
}

function stepKeyOf({ step }: Options, catalog: Catalog): string {
  return step.replace(/^[^#]+/, (name) => ownName(name, catalog));
}

/** What the options ask of the compiler. A pass that is offered as a toggle runs, unless it is named in `off`. */
export function planFor(options: Options, catalog: Catalog) {
  const { language, includeDirectory, define, level, registers, syntax, plain } = options;
  const [off, toggles] = [options.off, options.toggles].map((names) => names.map((name) => ownName(name, catalog)));
  const targets = catalog.targets.map(({ name }) => name).filter((name) => suitsLanguage(name, options));
  const backEnd = catalog.targets.flatMap(({ steps }) => steps).filter(({ optional }) => optional);
  const switched = [...toggles, ...off].filter((name) => backEnd.some((step) => step.name === name));
  const disabledRules = off.filter((name) => ruleNamed(name, catalog));
  const settings: Settings = {
    level,
    passes: options.passes === undefined ? null : resolvePasses(options.passes, catalog),
    machinePasses: Object.fromEntries(switched.map((name) => [name, !off.includes(name)])),
    registers,
    syntax,
    ...(disabledRules.length > 0 && { disabledRules }),
    ...(plain && { options: plain }),
  };
  const passes = passesOf(settings, catalog);
  if (passes.some(({ name }) => off.includes(name))) {
    settings.passes = passes.map((pass) => ({ ...pass, isOn: !off.includes(pass.name) }));
  }
  const others = options.targets.map((name): string => oneOf("targets", name, targets));
  return {
    language,
    includeDirectory,
    define,
    target: options.target ? oneOf("target", options.target, targets) : (others[0] ?? ""),
    targets: others,
    function: options.function,
    settings,
    rules: options.rules,
    step: stepKeyOf(options, catalog),
  };
}

/** Checks the names of passes, which can be done only once the target is known. */
export function checkNames(options: Options, rows: readonly PipelineRow[], catalog: Catalog): void {
  const optional = [...new Set(rows.filter(({ isOn }) => isOn !== undefined).map(({ name }) => name))];
  for (const attribute of ["off", "toggles"] as const) {
    for (const name of options[attribute].filter((name) => !ruleNamed(name, catalog))) {
      oneOf(attribute, ownName(name, catalog), optional);
    }
  }
  if (options.step) {
    oneOf(
      "step",
      stepKeyOf(options, catalog),
      rows.map(({ key }) => key),
    );
  }
}
