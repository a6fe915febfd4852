#!/usr/bin/env node
// The command line's entry: chooses the command, and turns failures into exit statuses.
import { existsSync, readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import type { Compiler, PassInfo } from "../api/types.js";
import { compileCommand, exitStatuses } from "./compile.js";
import { formatColumns, OutsideFailure, PastLimit, ReportedError, suggestion, UsageError } from "./flags.js";
import { load } from "./load.js";
import { formatMessage } from "./messages.js";
import { print, printError } from "./streams.js";

function describePasses(compiler: Compiler): string {
  const sizePasses = new Set(
    compiler
      .presets()
      .at(-1)
      ?.match(/(?<=^|,)[-\w]+/g),
  );
  const levelsOf = ({ name, kind, levels }: PassInfo) => {
    const runsForSize = kind === "machine" ? levels.includes(2) : sizePasses.has(name);
    return [...levels, ...(runsForSize ? ["s"] : [])].map((level) => `-O${level}`).join(" ");
  };
  const passes = compiler.passes();
  const rows = (isMachine: boolean) =>
    passes
      .filter(({ kind }) => (kind === "machine") === isMachine)
      .flatMap((pass) => [
        [pass.name, levelsOf(pass) ? `${pass.help} (${levelsOf(pass)})` : pass.help] as const,
        ...pass.parameters.map((parameter) => [`  <${parameter.name}=N>`, parameter.help] as const),
      ]);
  return `Optimizer passes:\n${formatColumns(rows(false))}\nMachine passes:\n${formatColumns(rows(true))}`;
}

function listing(describe: () => string) {
  return async (args: readonly string[]) => {
    if (args.length > 0) {
      throw new UsageError(`unexpected argument '${args[0]}'`);
    }
    print(describe());
    return exitStatuses.ok;
  };
}

async function helpText(command?: string): Promise<string> {
  return (await import("./help.js")).helpText(command);
}

async function showHelp([command]: readonly string[]): Promise<number> {
  print(await helpText(command));
  return exitStatuses.ok;
}

const commands = new Map<string, (args: readonly string[]) => Promise<number>>([
  ["passes", listing(() => describePasses(load()))],
  [
    "targets",
    listing(() =>
      formatColumns(
        load()
          .targets()
          .map(({ name, help }) => [name, help]),
      ),
    ),
  ],
  ["run", async (args) => (await import("./run.js")).runCommand(args)],
  ["rules", async (args) => (await import("./rules.js")).rulesCommand(args)],
  ["help", showHelp],
  ["serve", async (args) => (await import("./serve.js")).serveCommand(args)],
]);

async function dispatch(args: readonly string[]): Promise<number> {
  if (args.length === 0) {
    printError(await helpText());
    return exitStatuses.usage;
  }
  const flags = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
  if (flags.some((flag) => /^(-h|--?help)$/.test(flag))) {
    return showHelp(args);
  }
  if (flags.some((flag) => /^--?version$/.test(flag))) {
    print(`passlens ${JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8")).version}\n`);
    return exitStatuses.ok;
  }
  const [first, ...rest] = args;
  const command = commands.get(first);
  if (command) {
    return command(rest);
  }
  const hint = /^[a-z]+$/.test(first) && !existsSync(first) && suggestion(first, [...commands.keys()]);
  if (hint) {
    throw new UsageError(`there is no command or file '${first}'${hint}`);
  }
  return compileCommand(args);
}

function explain(error: unknown): number {
  if (error instanceof OutsideFailure) {
    return exitStatuses.invalid;
  }
  if (error instanceof ReportedError) {
    printError(error.message);
    return exitStatuses.usage;
  }
  if (error instanceof UsageError || error instanceof PastLimit) {
    printError(formatMessage("passlens", "error", error.message));
    return error instanceof PastLimit ? exitStatuses.unsupported : exitStatuses.usage;
  }
  printError(formatMessage("passlens", "error", `internal fault: ${(error as Error).stack}`));
  return exitStatuses.internal;
}

// One command seldom runs a function long enough to repay optimizing it, and most functions it never calls. The wasm
// file's hints say which it will. V8 heeds them only where it is not lazy about all, and from version 14 not at all.
const heedsHints = Number.parseInt(process.versions.v8, 10) < 14;
const forHints = heedsHints ? " --experimental-wasm-compilation-hints --no-wasm-lazy-compilation" : "";
setFlagsFromString(`--wasm-lazy-validation --wasm-tiering-budget=200000000${forHints}`);

dispatch(process.argv.slice(2))
  .catch(explain)
  // All output is synchronous, so nothing is left to wait for, and tearing the heap down would take time.
  .then((status) => process.exit(status));
