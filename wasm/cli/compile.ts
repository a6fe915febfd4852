// passlens FILE [options]
import { describeUnknownEmit, emitKinds } from "../api/options.js";
import type { CompileOptions, Emit } from "../api/types.js";
import { type Flag, parseFlags, suggestion, UsageError, wholeNumber } from "./flags.js";
import { load } from "./load.js";
import { formatMessage, formatReport } from "./messages.js";
import { refuseOwnInput, writeOutput } from "./output-file.js";
import { withProgress } from "./progress.js";
import { print, printError, readInput } from "./streams.js";

export const exitStatuses = { ok: 0, invalid: 1, usage: 2, unsupported: 3, internal: 4 };

/** Fewer bytes than this compile in about the time that a progress line's thread takes to start. */
const shortInput = 1 << 16;

interface Settings {
  options: CompileOptions;
  output: string;
  /** `opt -S` asks for IR, unless `--emit` says otherwise. */
  defaultEmit: Emit;
}

function sets(name: keyof CompileOptions, fixed?: unknown): Flag<Settings>["apply"] {
  return ({ options }, value) => Object.assign(options, { [name]: fixed ?? value });
}

function adds(name: "enable" | "disable" | "printAfter", fixed?: string): Flag<Settings>["apply"] {
  return ({ options }, value) => {
    options[name] = [options[name] ?? [], fixed ?? value].flat();
  };
}

function readEmitKind(kind: string): string {
  const kinds = [...emitKinds, "html"];
  if (!kinds.includes(kind)) {
    throw new UsageError(describeUnknownEmit(kind, kinds) + suggestion(kind, kinds));
  }
  return kind;
}

export const compileFlags: readonly Flag<Settings>[] = [
  {
    names: ["--target", "-mtriple", "-march"],
    value: "NAME",
    help: "a target or triple (default: the module's own, else x86-64)",
    apply: sets("target"),
  },
  { names: ["-O0"], help: "do not optimize", apply: sets("optLevel", 0) },
  { names: ["-O1"], help: "run the cheap passes", apply: sets("optLevel", 1) },
  { names: ["-O2"], help: "run the full pipeline (default)", apply: sets("optLevel", 2) },
  {
    names: ["-o", "--output"],
    value: "FILE",
    help: "write the result to FILE (default: stdout)",
    apply: (settings, output) => Object.assign(settings, { output }),
  },
  {
    names: ["--emit"],
    value: "KIND",
    help: "asm (default), ir, legal-ir, mir, graphs as dot, svg or json, or every step as html",
    apply: ({ options }, kind) => Object.assign(options, { emit: readEmitKind(kind) }),
  },
  { names: ["-S"], apply: (settings) => Object.assign(settings, { defaultEmit: "ir" }) },
  { names: ["--function"], value: "NAME", help: "show only this function", apply: sets("function") },
  { names: ["--passes", "-p"], value: "LIST", help: "replace the optimizer's pipeline", apply: sets("passes") },
  { names: ["--enable"], value: "PASS", help: "add a pass, or change its parameters", apply: adds("enable") },
  { names: ["--disable"], value: "PASS", help: "leave a pass out", apply: adds("disable") },
  {
    names: ["--registers"],
    value: "N",
    help: "allocate only N general and N floating-point registers",
    apply: ({ options }, value) => Object.assign(options, { registers: wholeNumber("--registers", value, 1024) }),
  },
  { names: ["--syntax", "-x86-asm-syntax"], value: "intel|att", help: "the x86-64 syntax", apply: sets("syntax") },
  { names: ["--gpu"], value: "sm_NN", help: "the GPU that PTX is for", apply: sets("gpu") },
  { names: ["--function-sections"], help: "give each function its own section", apply: sets("functionSections", true) },
  { names: ["--data-sections"], help: "give each variable its own section", apply: sets("dataSections", true) },
  { names: ["--respect-optnone"], help: "do not optimize optnone functions", apply: sets("respectOptnone", true) },
  { names: ["--strict"], help: "refuse fragments that lack their declarations", apply: sets("strict", true) },
  { names: ["--verify-each"], help: "check the code after every pass", apply: sets("verifyEach", true) },
  { names: ["--print-after"], value: "PASS|all", help: "show the code after a pass", apply: adds("printAfter") },
  { names: ["-print-after-all"], apply: adds("printAfter", "all") },
  { names: ["--remarks"], help: "show what each pass did, and why it declined", apply: sets("remarks", true) },
  { names: ["--stats"], help: "show counts of instructions, spills and more", apply: sets("stats", true) },
  { names: ["--time-passes"], help: "show the time that each pass took", apply: sets("timePasses", true) },
];

export function onlyInput(files: readonly string[]): string {
  if (files.length !== 1) {
    const problem = files.length === 0 ? "no input" : `more than one input ('${files.join("', '")}')`;
    throw new UsageError(`${problem}; give one file, or - for stdin`);
  }
  return files[0];
}

export async function compileCommand(args: readonly string[]): Promise<number> {
  const settings: Settings = { options: {}, output: "-", defaultEmit: "asm" };
  const file = onlyInput(parseFlags(args, compileFlags, settings));
  if (settings.output !== "-") {
    refuseOwnInput(file, settings.output);
  }
  const source = readInput(file);
  const name = file === "-" ? "<stdin>" : file;
  const compiler = load();
  const options = { emit: settings.defaultEmit, ...settings.options };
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
