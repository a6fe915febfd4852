// Checks the shape of a caller's options, and hands them to the engine. What the values mean is the compiler's to check.
import { compileOptionRules, runSettingRules } from "../schema/generated/options.js";
import type { OptionRule } from "../schema/option-rules.js";
import { sourceText } from "./source.js";

export const runRules = { ...compileOptionRules, ...runSettingRules };

const javascriptTypes = { switch: "boolean", number: "number", text: "string", list: "string" };

export function describeUnknownEmit(kind: string, kinds: readonly string[]): string {
  return `unknown kind of output '${kind}'; choose from '${kinds.join("', '")}'`;
}

/** A pipeline may be an array too. */
function* givenIn(options: object): Generator<[string, unknown]> {
  for (const [name, value] of Object.entries(options)) {
    const isList = Array.isArray(value) && (name === "passes" || Reflect.get(runRules, name)?.type === "list");
    if (value !== undefined) {
      yield [name, isList ? value.join(",") : value];
    }
  }
}

/** Says what is wrong with the options, if anything is. */
export function findProblem(options: unknown, rules: Record<string, OptionRule>): string | undefined {
  if (typeof options !== "object" || options === null) {
    return "the options must be an object";
  }
  for (const [name, value] of givenIn(options)) {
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
  }
  return undefined;
}

/** For options that have no problem: each one's flag and then any value, in a fixed order, with a zero after each. */
export function encodeOptions(options: object): string {
  const given = new Map(givenIn(options));
  if (given.has("rules")) {
    given.set("rules", sourceText(String(given.get("rules"))));
  }
  let words = "";
  for (const [name, { flag }] of Object.entries(runRules)) {
    const value = name === "emit" && given.get(name) === "svg" ? "json" : given.get(name);
    if (value !== undefined && value !== false) {
      words += `${flag.slice(2)}\0${value === true ? "" : `${value}\0`}`;
    }
  }
  return words;
}
