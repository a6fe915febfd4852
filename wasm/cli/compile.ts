// passlens FILE [options]

import { describeUnknownEmit } from "../api/options.js";
import type { CompileOptions, Emit } from "../api/types.js";
import { compileOptionFlags, compileOptionRules } from "../schema/generated/options.js";
import { type Flag, parseFlags, suggestion, UsageError } from "./flags.js";
import { load } from "./load.js";
import { formatMessage, formatReport } from "./messages.js";
import { flagsFromSchema } from "./option-flags.js";
import { refuseOwnInput, writeOutput } from "./output-file.js";
import { withProgress } from "./progress.js";
import { readRuleFiles } from "./rule-files.js";
import { nameOfInput, print, printError, readInput } from "./streams.js";

export const exitStatuses = { ok: 0, invalid: 1, usage: 2, unsupported: 3, internal: 4 };

/** Fewer bytes than this compile in about the time that a progress line's thread takes to start. */
const shortInput = 1 << 16;

interface Settings {
  options: CompileOptions;
  ruleFiles: string[];
  output: string;
  /** `opt -S` asks for IR, unless `--emit` says otherwise. */
  defaultEmit: Emit;
}

function checkEmitKind(kind: string): void {
  const kinds = [...(compileOptionRules.emit.choices ?? []), "html"];
  if (!kinds.includes(kind)) {
    throw new UsageError(describeUnknownEmit(kind, kinds) + suggestion(kind, kinds));
  }
}

export const compileFlags: readonly Flag<Settings>[] = [
  {
    names: ["-o", "--output"],
    value: "FILE",
    help: "write the result to FILE (default: stdout)",
    apply: (settings, output) => Object.assign(settings, { output }),
  },
  { names: ["-S"], apply: (settings) => Object.assign(settings, { defaultEmit: "ir" }) },
  ...flagsFromSchema(compileOptionRules, Object.entries(compileOptionFlags)),
];

export function onlyInput(files: readonly string[]): string {
  if (files.length !== 1) {
    const problem = files.length === 0 ? "no input" : `more than one input ('${files.join("', '")}')`;
    throw new UsageError(`${problem}; give one file, or - for stdin`);
  }
  return files[0];
}

export async function compileCommand(args: readonly string[]): Promise<number> {
  const settings: Settings = { options: {}, ruleFiles: [], output: "-", defaultEmit: "asm" };
  const files = parseFlags(args, compileFlags, settings);
  checkEmitKind(settings.options.emit ?? settings.defaultEmit);
  const file = onlyInput(files);
  if (settings.output !== "-") {
    for (const input of [file, ...settings.ruleFiles]) {
      refuseOwnInput(input, settings.output);
    }
  }
  const source = readInput(file);
  const name = nameOfInput(file);
  const compiler = load();
  const rules = readRuleFiles(compiler, settings.ruleFiles, file);
  const options = { emit: settings.defaultEmit, ...settings.options, rules };
  const html = String(options.emit) === "html" && (await import("./html.js"));
  const compile = () =>
    html ? html.compileToPage(compiler, source, options) : compiler.compileToBytes(source, options);
  const result = await (source.length < shortInput ? compile() : withProgress(`Compiling ${name}`, compile));
  printError(formatReport(name, source, result));
  if (settings.output === "-") {
    print(result.output);
  } else if (result.status === "ok") {
    writeOutput(settings.output, result.output);
  } else if (result.output.length > 0) {
    printError(
      formatMessage(
        "passlens",
        "note",
        `'${settings.output}' is not written; without -o, the other functions are shown`,
      ),
    );
  }
  return exitStatuses[result.badOptions ? "usage" : result.status];
}
