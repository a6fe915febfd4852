// The command line that does what the page does, for a POSIX shell.
import type { CompileOptions } from "passlens";
import { flagsOf } from "../state/options.js";
import { fileNameForRules } from "./file-name.js";

function quote(word: string): string {
  return /^[-\w.,/=]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function commandFor(fileName: string, { optLevel = 2, optimizeSize, ...options }: CompileOptions): string {
  const path = fileName.startsWith("-") ? `./${fileName}` : fileName;
  const flags = flagsOf({ ...options, rules: options.rules && fileNameForRules(options.rules) });
  return ["passlens", path, `-O${optimizeSize ? "s" : optLevel}`, ...flags.flat()].map(quote).join(" ");
}
