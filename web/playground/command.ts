// The command line that does what the page does, for a POSIX shell.
import type { CompileOptions } from "passlens";

function quote(word: string): string {
  return /^[-\w.,/=]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function commandFor(fileName: string, options: CompileOptions): string {
  const { target, optLevel, passes, enable, disable, registers, syntax } = options;
  const flags = { target, passes, enable, disable, registers, syntax, function: options.function || undefined };
  // A value that starts with a dash would be taken for the next flag.
  const words = Object.entries(flags).flatMap(([name, value]) =>
    value === undefined ? [] : /^-/.test(`${value}`) ? [`--${name}=${value}`] : [`--${name}`, `${value}`],
  );
  return ["passlens", /^-/.test(fileName) ? `./${fileName}` : fileName, `-O${optLevel}`, ...words].map(quote).join(" ");
}
