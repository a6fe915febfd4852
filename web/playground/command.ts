// The command line that does what the page does, for a POSIX shell.
import type { CompileOptions } from "passlens";
import { flagsOf, levels } from "../state/options.js";

function quote(word: string): string {
  return /^[-\w.,/=]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function commandFor(fileName: string, { optLevel = 2, ...options }: CompileOptions): string {
  const path = fileName.startsWith("-") ? `./${fileName}` : fileName;
  return ["passlens", path, `${levels.get(optLevel)}`, ...flagsOf(options).flat()].map(quote).join(" ");
}
