// The compiler's options as the page meets them. All is read off their schema, so a new option reaches the embed's
// attributes, the Markdown fence, links, drafts and the shared command without being named here.

import type { CompileOptions } from "../../wasm/api/types.js";
import { compileOptionRules } from "../../wasm/schema/generated/options.js";

export const optionRules = compileOptionRules;

const withControls = [
  "target",
  "function",
  "optLevel",
  "optimizeSize",
  "passes",
  "enable",
  "disable",
  "rules",
  "registers",
  "syntax",
] as const;
/** These belong to the text, and so to a `Reading`. */
const aboutSource = ["language", "includeDirectory", "define", "files", "path", "debugLines"] as const;
/** What the compiler reports is for the views to say. */
const aboutReports = [
  "emit",
  "printAfter",
  "analysis",
  "frames",
  "cycles",
  "remarks",
  "stats",
  "timePasses",
  "mapLines",
] as const;

/** The options that the page hands to the compiler as they are given. */
export type PlainOptions = Omit<
  CompileOptions,
  (typeof withControls | typeof aboutSource | typeof aboutReports)[number]
>;

const notPlain = new Set<string>([...withControls, ...aboutSource, ...aboutReports]);
export const plainOptionNames = Object.keys(optionRules).filter(
  (name) => !notPlain.has(name),
) as (keyof PlainOptions)[];

/** What follows `-O`. */
export type Level = NonNullable<CompileOptions["optLevel"]> | "s";
export type Syntax = NonNullable<CompileOptions["syntax"]>;

/** In the order of the compiler's presets. */
export const levels: readonly Level[] = [...((optionRules.optLevel.numbers ?? []) as Level[]), "s"];

/** At -Os the back end works as it does by default. */
export function optLevelOf(level: Level) {
  return (level === "s" ? optionRules.optLevel.default : level) as Exclude<Level, "s">;
}

/** The words of a command line for each option that is given. */
export function flagsOf(options: Omit<CompileOptions, "files">): string[][] {
  return Object.entries(options)
    .filter(([, value]) => value !== undefined && value !== false)
    .map(([name, value]) => {
      const { flag, letter } = optionRules[name as keyof typeof optionRules];
      if (letter) {
        return [value].flat().map((text) => `-${letter}${text}`);
      }
      // A value that starts with a dash would be taken for the next flag.
      return value === true ? [flag] : `${value}`.startsWith("-") ? [`${flag}=${value}`] : [flag, `${value}`];
    });
}
