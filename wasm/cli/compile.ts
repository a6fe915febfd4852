// passlens FILE [options]

import { describeUnknownEmit } from "../api/options.js";
import type { CompileOptions, CompileResult, Compiler } from "../api/types.js";
import { largestLog } from "../log/recognize.js";
import { compileOptionFlags, compileOptionRules } from "../schema/generated/options.js";
import { type Flag, parseFlags, suggestion, UsageError } from "./flags.js";
import { applyHabit, type Habits, habitFlags, settleHabits } from "./habits.js";
import { type Input, openInput } from "./input.js";
import { load } from "./load.js";
import { type LogSettings, logFlags } from "./log-flags.js";
import { formatMessage, formatReport } from "./messages.js";
import { flagsFromSchema } from "./option-flags.js";
import { refuseOwnInput, writeOutput } from "./output-file.js";
import { withProgress } from "./progress.js";
import { readRuleFiles } from "./rule-files.js";
import { print, printError, readInput } from "./streams.js";

export const exitStatuses = { ok: 0, invalid: 1, usage: 2, unsupported: 3, internal: 4 };

/** Fewer bytes than this compile in about the time that a progress line's thread takes to start. */
const shortInput = 1 << 16;

interface Settings extends Habits, LogSettings {
  ruleFiles: string[];
  output: string;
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
  ...habitFlags,
  ...flagsFromSchema(compileOptionRules, Object.entries(compileOptionFlags)),
  ...logFlags,
];

export function onlyInput(files: readonly string[]): string {
  if (files.length !== 1) {
    const problem = files.length === 0 ? "no input" : `more than one input ('${files.join("', '")}')`;
    throw new UsageError(`${problem}; give one file, or - for stdin`);
  }
  return files[0];
}

type Outcome = Pick<CompileResult<Uint8Array>, "status" | "badOptions" | "output">;

async function compileInput(compiler: Compiler, input: Input, file: string, settings: Settings): Promise<Outcome> {
  const { name, source } = input;
  if (settings.records !== undefined || settings.step !== undefined) {
    throw new UsageError(`--records and --step are for a log of LLVM's passes, and '${name}' is none`);
  }
  const rules = readRuleFiles(compiler, settings.ruleFiles, file);
  const options = { emit: settings.defaultEmit, ...settings.options, ...input.options, rules };
  const html = String(options.emit) === "html" && (await import("./html.js"));
  const compile = () =>
    html ? html.compileToPage(compiler, input, options) : compiler.compileToBytes(source, options);
  const result = await (source.length < shortInput ? compile() : withProgress(`Compiling ${name}`, compile));
  printError(formatReport(name, input.text, result));
  return result;
}

/** With no input, the user's own compiler writes the log. */
async function readLog(compiler: Compiler, input: Input | undefined, file: string, settings: Settings) {
  const { refuseOtherOptions, showLog } = await import("./log.js");
  const { defaultEmit, ruleFiles, records, step } = settings;
  const options: CompileOptions = { ...(defaultEmit === "ir" && { emit: "ir" }), ...settings.options };
  refuseOtherOptions({ ...options, ...(ruleFiles.length > 0 && { rules: "" }) }, settings);
  const wantsModules = (options.emit ?? (step && "ir")) === "ir";
  const log = input
    ? { name: input.name, text: input.log ?? "" }
    : { name: "<log>", ...(await import("./llvm.js")).writeLog(compiler, file, options, wantsModules) };
  const shown = await showLog(
    { ...log, ...(records && { records: readInput(records, largestLog) }) },
    options,
    settings,
  );
  return { ...shown, output: Buffer.from(shown.output) };
}

export async function compileCommand(args: readonly string[]): Promise<number> {
  const settings: Settings = {
    options: {},
    ruleFiles: [],
    output: "-",
    defaultEmit: "asm",
    passFlags: [],
    dropsOutput: false,
  };
  let loaded: Compiler | undefined;
  const loadOnce = () => {
    loaded ??= load();
    return loaded;
  };
  const files = parseFlags(args, compileFlags, settings, (word) => applyHabit(loadOnce(), settings, word));
  settleHabits(settings);
  checkEmitKind(settings.options.emit ?? settings.defaultEmit);
  const file = onlyInput(files);
  if (settings.output !== "-") {
    for (const input of [file, ...settings.ruleFiles, ...(settings.records ? [settings.records] : [])]) {
      refuseOwnInput(input, settings.output);
    }
  }
  const compiler = loadOnce();
  const input = settings.usesLlvm ? undefined : await openInput(compiler, file, settings.options);
  const result: Outcome =
    input && input.log === undefined
      ? await compileInput(compiler, input, file, settings)
      : await readLog(compiler, input, file, settings);
  const status = exitStatuses[result.badOptions ? "usage" : result.status];
  if (settings.dropsOutput) {
    return status;
  }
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
  return status;
}
