// All that the playground shows depends on this, and so all that a link or a reload must bring back. A field that is
// missing gets its default, and one that is unknown is left out. Each message says what a value must be.
import * as v from "valibot";
import type { Language } from "../../wasm/api/types.js";
import { levels, optionRules, type PlainOptions, plainOptionNames, type Syntax } from "./options.js";
import { defaultSettings } from "./settings.js";

export const mostPasses = 500;

const text = (most: number) => v.message(v.pipe(v.string(), v.maxLength(most)), `a text of at most ${most} characters`);
const word = v.message(v.pipe(v.string(), v.regex(/^[a-z][-\w]{0,63}$/)), "a name");
const flag = v.boolean("true or false");
const count = v.message(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 31 - 1)), "a whole number");
const oneOf = <Value extends string | number>(known: readonly Value[]) =>
  v.picklist(known, `one of ${known.join(", ")}`);
const listOf = <Item extends v.GenericSchema>(item: Item, most: number) =>
  v.message(v.pipe(v.array(item), v.maxLength(most)), `a list of at most ${most}`);

/** Valibot takes an array for an object. */
const notArray = v.check((value: unknown) => !Array.isArray(value), "an object");
const fields = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.pipe(
    v.unknown(),
    notArray,
    v.object(entries, ({ path }) => (path ? "given" : "an object")),
  );
const byName = <Value>(value: v.GenericSchema<Value>) =>
  v.message(v.pipe(v.record(word, value), v.maxEntries(64)), "an object of at most 64 names");

const passEntry = fields({
  name: word,
  parameters: v.optional(byName(count), {}),
  /** A pass that is turned off keeps its place. */
  isOn: v.optional(flag, true),
});

const plainOptions = plainOptionNames.map((name) => {
  const { type, choices } = optionRules[name];
  const kinds = { switch: flag, number: count, text: text(65536), list: text(65536), texts: text(65536) };
  return [name, v.optional(choices ? oneOf(choices) : kinds[type])];
});

const usual = defaultSettings();
const settingsFields = {
  level: v.optional(oneOf(levels), usual.level),
  /** Null for the level's own. */
  passes: v.nullish(listOf(passEntry, mostPasses), usual.passes),
  /** The machine passes that are turned on or off, whatever the level does. */
  machinePasses: v.optional(byName(flag), usual.machinePasses),
  /** The built-in rules that are turned off. */
  disabledRules: v.optional(listOf(word, 4096)),
  /** 0 for all that the target has. */
  registers: v.optional(count, usual.registers),
  /** By target. One that has none takes what the IR names. */
  cpus: v.optional(byName(word)),
  syntax: v.optional(oneOf(optionRules.syntax.choices as Syntax[]), usual.syntax),
  options: v.optional(fields(Object.fromEntries(plainOptions)) as v.GenericSchema<unknown, PlainOptions>),
};
const settings = fields(settingsFields);
/** It has no limit that typing could pass, since a draft that is past one cannot be opened. */
const typedText = text(2 ** 28);

const runInput = fields({
  /** Whether to run now, and again after every change. */
  isOn: v.optional(flag, false),
  /** As they were typed. Those that are missing get a default. */
  arguments: v.optional(listOf(text(2 ** 20), 4096), []),
  /** Calls `main` in the viewed function's place. */
  fromMain: v.optional(flag, false),
  /** Standard input, as it was typed. */
  input: v.optional(typedText, ""),
  /** A kernel's dimensions, as in `4` or `16,16`. */
  grid: v.optional(text(256), "1"),
  block: v.optional(text(256), "32"),
  /** The warp that the pictures show. Absent for whichever fared worst. */
  warp: v.optional(count),
});

const state = fields({
  source: v.optional(typedText, ""),
  language: v.optional(oneOf(optionRules.language.choices as Language[]), "ir"),
  /** By their paths: the headers of C, or the source that IR was made from. */
  files: v.optional(v.pipe(v.unknown(), notArray, v.record(text(4096), typedText, "an object")), {}),
  /** As -I and -D give them. */
  includeDirectory: v.optional(listOf(text(4096), 4096), []),
  define: v.optional(listOf(text(65536), 4096), []),
  /** The user's own rules, as they were typed, right or wrong. */
  rules: v.optional(typedText, ""),
  /** The name of the file that it came from, or that it is saved as. */
  fileName: v.optional(text(1024), "input.ll"),
  /** The id of the example that it is, or that it grew out of. */
  example: v.optional(text(64), ""),
  /** Empty for the one that looks like the user's own. */
  function: v.optional(text(65536), ""),
  settings: v.optional(settings, {}),
  /** What Compare holds the settings and the rules against. */
  pinned: v.nullish(fields({ ...settingsFields, rules: v.optional(typedText) }), null),
  /** The target whose pipeline is shown; empty for the module's own. */
  target: v.optional(text(64), ""),
  /** The targets whose assembly is shown, besides that one's. */
  targets: v.optional(listOf(word, 16), ["x86-64", "aarch64", "ptx"]),
  /** A pipeline row's key; empty for the optimizer's last change. */
  step: v.optional(text(80), ""),
  /** A name from the table of views. */
  view: v.optional(word, "graph"),
  /** What the views have been told to show, under the keys that their rows in that table name. */
  choices: v.optional(byName(text(1024))),
  /** The playground's panes that are put away. */
  hiddenPanes: v.optional(listOf(word, 16)),
  showsDirectives: v.optional(flag, false),
  /** Whether attributes and metadata are hidden, and names demangled. */
  isTidy: v.optional(flag, true),
  run: v.optional(runInput, {}),
});

export type PassEntry = v.InferOutput<typeof passEntry>;
export type Settings = v.InferOutput<typeof settings>;
export type RunInput = v.InferOutput<typeof runInput>;
export type State = v.InferOutput<typeof state>;

/** Checks a state that comes from outside, and throws an error that names the first field that is wrong. */
export function readState(value: unknown): State {
  const { success, output, issues } = v.safeParse(state, value, { abortEarly: true });
  if (!success) {
    const [{ path = [], message }] = issues;
    const steps = path.map(({ type, key }) => (type === "array" ? `[${key}]` : `.${String(key).slice(0, 64)}`));
    throw new Error(`its ${steps.join("").slice(1) || "content"} is not ${message}`);
  }
  return output;
}

export function defaultState(): State {
  return readState({});
}
