// passlens run FILE [options] [-- ARG...]
import { formatBuffer } from "../api/buffers.js";
import { languageOfFile } from "../api/languages.js";
import type { LaunchOptions } from "../api/launch-types.js";
import type { BlockCount, RunOptions, RunResult } from "../api/types.js";
import { withSourceNames } from "../demangle/messages.js";
import {
  compileOptionFlags,
  compileOptionRules,
  runSettingFlags,
  runSettingRules,
} from "../schema/generated/options.js";
import { exitStatuses, onlyInput } from "./compile.js";
import { type Flag, formatColumns, parseFlags, UsageError } from "./flags.js";
import { openInput } from "./input.js";
import { formatLaunchCounts, launchFlags, withNotes } from "./launch.js";
import { demangler, load } from "./load.js";
import { formatReport, printable } from "./messages.js";
import { flagsFromSchema } from "./option-flags.js";
import { withProgress } from "./progress.js";
import { readRuleFiles } from "./rule-files.js";
import { print, printError, readProgramInput, writeTo } from "./streams.js";

interface Settings {
  options: RunOptions & LaunchOptions;
  ruleFiles: string[];
  showsCounts: boolean;
}

export const runFlags: readonly Flag<Settings>[] = [
  ...flagsFromSchema(runSettingRules, Object.entries(runSettingFlags)),
  {
    names: ["--counts"],
    help: "show how often each block ran, or what a kernel did",
    apply: (settings) => Object.assign(settings, { showsCounts: true }),
  },
  ...launchFlags,
];

/** The flags that shape the code that runs; nothing is emitted. */
const optimizerFlags = flagsFromSchema(
  compileOptionRules,
  Object.entries(compileOptionFlags).filter(([, { shapesOnlyOutput }]) => !shapesOnlyOutput),
);

const demangle = (symbol: string) => demangler().demangle(symbol);

function formatBuffers({ buffers }: Pick<RunResult, "buffers">): string {
  return buffers.map((buffer) => (buffer ? `${formatBuffer(buffer)}\n` : "")).join("");
}

function formatCounts({ blocks }: RunResult): string {
  const placeOf = ({ span }: BlockCount) => (span ? `, line ${span.line}${span.file ? ` of ${span.file}` : ""}` : "");
  const rows = blocks.map(
    (block) => [printable(`@${block.function} %${block.name}${placeOf(block)}`), String(block.count)] as const,
  );
  return `Times that each block ran:\n${formatColumns(rows)}`;
}

/**
 * Standard input is left alone until the program asks for it. Runs are deterministic, so the program then starts again
 * with what has been read so far, and only the output that is new is shown.
 */
async function runWithInput(label: string, run: (input: RunOptions) => RunResult, hasInput: boolean) {
  const given = { input: new Uint8Array(), hasMoreInput: hasInput };
  let shownCount = 0;
  for (;;) {
    let count = 0;
    const result = await withProgress(label, (endProgress) =>
      run({
        ...given,
        onPrint(bytes, stream) {
          count += bytes.length;
          if (count > shownCount) {
            endProgress();
            writeTo(stream === "error" ? 2 : 1, bytes.subarray(shownCount - count));
            shownCount = count;
          }
        },
      }),
    );
    if (result.ending !== "waiting") {
      return result;
    }
    const { bytes, isAll } = await readProgramInput();
    Object.assign(given, { input: Buffer.concat([given.input, bytes]), hasMoreInput: !isAll });
  }
}

export async function runCommand(args: readonly string[]): Promise<number> {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const settings: Settings = { options: { arguments: args.slice(end + 1) }, ruleFiles: [], showsCounts: false };
  const file = onlyInput(parseFlags(args.slice(0, end), [...runFlags, ...optimizerFlags], settings));
  const { target, language = languageOfFile(file), grid, block, sharedBytes } = settings.options;
  const isKernel =
    target === "ptx" || language === "cuda" || [grid, block, sharedBytes].some((given) => given !== undefined);
  const compiler = load();
  const input = await openInput(compiler, file, { ...(isKernel && { target: "ptx" }), ...settings.options });
  const { name, source, text } = input;
  if (input.log !== undefined) {
    throw new UsageError(`'${name}' is a log of LLVM's passes; run what 'passlens LOG --step STEP --emit ir' prints`);
  }
  const options = { ...settings.options, ...input.options, rules: readRuleFiles(compiler, settings.ruleFiles, file) };
  if (isKernel) {
    const launch = await withProgress(`Simulating ${name}`, () => compiler.launch(source, options));
    const counts = settings.showsCounts && launch.function ? formatLaunchCounts(launch) : "";
    print(launch.output + formatBuffers(launch));
    // A mistake in the options may list symbols to choose from.
    const diagnostics = launch.function ? withSourceNames(launch.diagnostics, demangle) : launch.diagnostics;
    printError(
      counts + formatReport(name, text, withNotes({ ...launch, diagnostics }, launch.outputLines.length === 0)),
    );
    return exitStatuses[launch.badOptions ? "usage" : launch.status];
  }
  const result = await runWithInput(
    `Running ${name}`,
    (input) => compiler.run(source, { ...options, ...input }),
    file !== "-",
  );
  const isProgram = result.function === "main" || result.ending === "exited";
  print((isProgram || result.value === "" ? "" : `${result.value}\n`) + formatBuffers(result));
  const diagnostics = withSourceNames(result.diagnostics, demangle);
  printError((settings.showsCounts ? formatCounts(result) : "") + formatReport(name, text, { ...result, diagnostics }));
  if (result.status === "ok" && isProgram) {
    return Number(result.value) & 255;
  }
  return exitStatuses[result.badOptions ? "usage" : result.status];
}
