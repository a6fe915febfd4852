// The compiler's options as the page meets them. All is read off their schema, so a new option reaches the embed's
// attributes, the Markdown fence, links, drafts and the shared command without being named here.
import { compileOptionFlags, compileOptionRules } from "../../wasm/schema/generated/options.js";
import type { CompileOptions } from "../../wasm/api/types.js";

export const optionRules = compileOptionRules;

const withControls = ["target", "function", "optLevel", "passes", "enable", "disable", "registers", "syntax"] as const;
/** What the compiler reports is for the views to say. */
const aboutReports = ["emit", "printAfter", "remarks", "stats", "timePasses", "mapLines"] as const;

/** The options that the page hands to the compiler as they are given. */
export type PlainOptions = Omit<CompileOptions, (typeof withControls | typeof aboutReports)[number]>;

const notPlain = new Set<string>([...withControls, ...aboutReports]);
export const plainOptionNames = Object.keys(optionRules).filter(
  (name) => !notPlain.has(name),
) as (keyof PlainOptions)[];

export type Level = NonNullable<CompileOptions["optLevel"]>;
export type Syntax = NonNullable<CompileOptions["syntax"]>;

/** Each level, with its flag. */
export const levels = new Map(
  Object.entries(compileOptionFlags.optLevel.switches ?? {}).map(([flag, { sets }]) => [sets as Level, flag]),
);

/** The words of a command line for each option that is given. */
export function flagsOf(options: CompileOptions): string[][] {
  return Object.entries(options)
    .filter(([, value]) => value !== undefined && value !== false)
    .map(([name, value]) => {
      const { flag } = optionRules[name as keyof CompileOptions];
      // A value that starts with a dash would be taken for the next flag.
      return value === true ? [flag] : `${value}`.startsWith("-") ? [`${flag}=${value}`] : [flag, `${value}`];
    });
}
