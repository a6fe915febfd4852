// Checks the shape of a caller's options, and hands them to the engine. What the values mean is the compiler's to check.
import { compileOptionRules, runSettingRules } from "../schema/generated/options.js";
import type { OptionRule } from "../schema/option-rules.js";
import { needsFrontEnd } from "./languages.js";
import { sourceText } from "./source.js";

export const runRules = { ...compileOptionRules, ...runSettingRules };

const javascriptTypes = { switch: "boolean", number: "number", text: "string", list: "string", texts: "string" };
const optionsOfC = ["includeDirectory", "define"];

export function describeUnknownEmit(kind: string, kinds: readonly string[]): string {
  return `unknown kind of output '${kind}'; choose from '${kinds.join("', '")}'`;
}

/** A pipeline may be an array too. Each of an option's texts comes by itself. */
function* givenIn(options: object): Generator<[string, unknown]> {
  for (const [name, value] of Object.entries(options)) {
    const type = name === "passes" ? "list" : Reflect.get(runRules, name)?.type;
    if (Array.isArray(value) && type === "texts") {
      yield* value.map((text): [string, unknown] => [name, text]);
    } else if (value !== undefined) {
      yield [name, Array.isArray(value) && type === "list" ? value.join(",") : value];
    }
  }
}

export function isSource(value: unknown): boolean {
  return typeof value === "string" || value instanceof Uint8Array;
}

function isFileTable(value: unknown): boolean {
  return Object.prototype.toString.call(value) === "[object Object]" && Object.values(value as object).every(isSource);
}

/** Says what is wrong with the options, if anything is. */
export function findProblem(options: unknown, rules: Record<string, OptionRule>): string | undefined {
  if (typeof options !== "object" || options === null) {
    return "the options must be an object";
  }
  for (const [name, value] of givenIn(options)) {
    if (name === "files") {
      if (!isFileTable(value)) {
        return "the option 'files' must be an object that gives a string or a Uint8Array for each path";
      }
      continue;
    }
    if (!Object.hasOwn(rules, name)) {
      return `unknown option '${name}'`;
    }
    const { type, choices = [] } = rules[name];
    if (typeof value !== javascriptTypes[type]) {
      return `the option '${name}' must be a ${javascriptTypes[type]}`;
    }
    if (typeof value === "number" && !(Number.isInteger(value) && value >= 0 && value < 2 ** 31)) {
      return `the option '${name}' must be a whole number, but it is ${value}`;
    }
    if (typeof value === "string" && value.includes("\0")) {
      return `the option '${name}' has a zero byte`;
    }
    // The engine draws nothing, so only its hosts know all the kinds.
    if (name === "emit" && !choices.includes(String(value))) {
      return describeUnknownEmit(String(value), choices);
    }
    if (name === "language" && !choices.includes(String(value))) {
      return `unknown language '${value}'; choose from '${choices.join("', '")}'`;
    }
  }
  const [misplaced] = [...givenIn(options)].find(([name]) => optionsOfC.includes(name)) ?? [];
  return misplaced && !needsFrontEnd(options)
    ? `the option '${misplaced}' (-${rules[misplaced].letter}) is for C, but the language is IR`
    : undefined;
}

/** For options that have no problem: each one's flag and then any value, in a fixed order, with a zero after each. */
export function encodeOptions(options: object): string {
  const given = [...givenIn(options)];
  let words = "";
  for (const [name, { flag }] of Object.entries(runRules)) {
    for (const [, value] of given.filter((option) => option[0] === name && option[1] !== false)) {
      const text = name === "rules" ? sourceText(String(value)) : name === "emit" && value === "svg" ? "json" : value;
      words += `${flag.slice(2)}\0${value === true ? "" : `${text}\0`}`;
    }
  }
  return words;
}
