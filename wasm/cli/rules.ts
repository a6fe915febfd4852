// passlens rules [--check FILE]
import type { RuleInfo } from "../api/types.js";
import { exitStatuses } from "./compile.js";
import { type Flag, parseFlags, UsageError } from "./flags.js";
import { load } from "./load.js";
import { formatDiagnostics, formatMessage, printable } from "./messages.js";
import { nameOfInput, print, printError, readInput } from "./streams.js";

export const rulesFlags: readonly Flag<{ file?: string }>[] = [
  {
    names: ["--check"],
    value: "FILE",
    help: "try the rules in FILE, and show a counterexample for each that is wrong",
    apply: (settings, file) => Object.assign(settings, { file }),
  },
];

/** It reads as a file of rules. */
function describeRules(rules: readonly RuleInfo[]): string {
  const groups = rules.map(({ name, text, reason }, index) => {
    if (text === "") {
      return `\n; ${name}, in C++: ${reason}`;
    }
    return `${reason === rules[index - 1]?.reason ? "" : `\n; ${reason}\n`}${text}\n`;
  });
  return `; Each is proved at 8, 32 and 64 bits, but one marked [narrow] only at up to 8.\n${groups.join("")}\n`;
}

export async function rulesCommand(args: readonly string[]): Promise<number> {
  const settings: { file?: string } = {};
  const [unexpected] = parseFlags(args, rulesFlags, settings);
  if (unexpected !== undefined) {
    throw new UsageError(`unexpected argument '${unexpected}'; to check a file, give --check before it`);
  }
  if (settings.file === undefined) {
    print(describeRules(load().rules()));
    return exitStatuses.ok;
  }
  const source = readInput(settings.file);
  const { status, diagnostics, rules } = load().checkRules(source);
  const passed = rules.filter(({ line }) => !diagnostics.some((diagnostic) => diagnostic.line === line));
  print(passed.map(({ name }) => `${printable(name)}: checked\n`).join(""));
  const name = nameOfInput(settings.file);
  printError(formatDiagnostics(name, source, { diagnostics, badOptions: false }));
  if (status === "ok" && rules.length === 0) {
    printError(formatMessage(name, "note", "it holds no rules"));
  }
  return exitStatuses[status];
}
