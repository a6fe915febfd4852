// The command line that does what the page does, for a POSIX shell.
import type { CompileOptions } from "passlens";
import { quoteForShell } from "../../wasm/schema/shell-words.js";
import { flagsOf } from "../state/options.js";
import { fileNameForRules } from "./file-name.js";

export function commandFor(fileName: string, { optLevel = 2, optimizeSize, ...options }: CompileOptions): string {
  const path = fileName.startsWith("-") ? `./${fileName}` : fileName;
  const flags = flagsOf({ ...options, rules: options.rules && fileNameForRules(options.rules) });
  return ["passlens", path, `-O${optimizeSize ? "s" : optLevel}`, ...flags.flat()].map(quoteForShell).join(" ");
}
