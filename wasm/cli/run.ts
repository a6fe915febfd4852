// passlens run FILE [options] [-- ARG...]
import { formatBuffer } from "../api/buffers.js";
import type { LaunchOptions } from "../api/launch-types.js";
import type { RunOptions, RunResult } from "../api/types.js";
import {
  compileOptionFlags,
  compileOptionRules,
  runSettingFlags,
  runSettingRules,
} from "../schema/generated/options.js";
import { exitStatuses, onlyInput } from "./compile.js";
import { type Flag, formatColumns, parseFlags } from "./flags.js";
import { formatLaunchCounts, launchFlags, withBranchNotes } from "./launch.js";
import { load } from "./load.js";
import { formatReport, printable } from "./messages.js";
import { flagsFromSchema } from "./option-flags.js";
import { withProgress } from "./progress.js";
import { readRuleFiles } from "./rule-files.js";
import { nameOfInput, print, printError, readInput } from "./streams.js";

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

function formatBuffers({ buffers }: Pick<RunResult, "buffers">): string {
  return buffers.map((buffer) => (buffer ? `${formatBuffer(buffer)}\n` : "")).join("");
}

function formatCounts({ blocks }: RunResult): string {
  const rows = blocks.map((block) => [printable(`@${block.function} %${block.name}`), String(block.count)] as const);
  return `Times that each block ran:\n${formatColumns(rows)}`;
}

export async function runCommand(args: readonly string[]): Promise<number> {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const settings: Settings = { options: { arguments: args.slice(end + 1) }, ruleFiles: [], showsCounts: false };
  const file = onlyInput(parseFlags(args.slice(0, end), [...runFlags, ...optimizerFlags], settings));
  const source = readInput(file);
  const name = nameOfInput(file);
  const compiler = load();
  const options = { ...settings.options, rules: readRuleFiles(compiler, settings.ruleFiles, file) };
  if (
    options.target === "ptx" ||
    [options.grid, options.block, options.sharedBytes].some((given) => given !== undefined)
  ) {
    const launch = await withProgress(`Simulating ${name}`, () => compiler.launch(source, options));
    const counts = settings.showsCounts && launch.function ? formatLaunchCounts(launch) : "";
    print(launch.output + formatBuffers(launch));
    printError(counts + formatReport(name, source, withBranchNotes(launch, launch.outputLines.length === 0)));
    return exitStatuses[launch.badOptions ? "usage" : launch.status];
  }
  const result = await withProgress(`Running ${name}`, () => compiler.run(source, options));
  const isProgram = result.function === "main" || result.ending === "exited";
  print(result.output + (isProgram || result.value === "" ? "" : `${result.value}\n`) + formatBuffers(result));
  printError((settings.showsCounts ? formatCounts(result) : "") + formatReport(name, source, result));
  if (result.status === "ok" && isProgram) {
    return Number(result.value) & 255;
  }
  return exitStatuses[result.badOptions ? "usage" : result.status];
}
