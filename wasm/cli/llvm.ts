// --llvm: has the user's own clang or rustc compile a file, and write a log of its passes.
import { spawnSync } from "node:child_process";
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { languageOfFile } from "../api/languages.js";
import { sourceText } from "../api/source.js";
import type { CompileOptions, Compiler } from "../api/types.js";
import { findBanners, isLog, largestLog } from "../log/recognize.js";
import { OutsideFailure, UsageError } from "./flags.js";
import { outsideLanguageOf } from "./input.js";
import { printable } from "./messages.js";
import { announce, clangMachineFlags, findClang, findRustc, plainPath, preprocessorFlags } from "./outside.js";
import { printError, readInput } from "./streams.js";

export interface WrittenLog {
  text: string;
  records?: Uint8Array;
}

/** With the whole module in each dump, every step can be compiled. Past this size, that is not worth the wait. */
const largestWithModules = 32 << 20;

/** -print-changed prints nothing for a pass that deletes its loop, or for the back end's passes on IR. */
const alsoPrinted = "loop-unroll-full,loop-deletion,atomic-expand,loop-reduce,expand-memcmp,consthoist,codegenprepare";
const printing = ["-print-changed", `-print-after=${alsoPrinted}`];

interface Tool {
  program: string;
  args(llvmFlags: readonly string[]): string[];
  /** Compiles nothing, to see whether its LLVM has the flags. */
  trial(llvmFlags: readonly string[]): string[];
}

function rustcFor(compiler: Compiler, file: string, folder: string, options: CompileOptions): Tool {
  const { program, flags } = findRustc(compiler, file, readInput(file), options);
  const level = `-Copt-level=${options.optimizeSize ? "s" : (options.optLevel ?? 2)}`;
  const common = (llvmFlags: readonly string[]) => [
    ...["-Ccodegen-units=1", "--emit=obj", `--out-dir=${folder}`],
    ...llvmFlags.map((flag) => `-Cllvm-args=${flag}`),
  ];
  return {
    program,
    args: (llvmFlags) => [...flags, level, ...common(llvmFlags), plainPath(file)],
    trial: (llvmFlags) => [...common(llvmFlags), "--crate-type=lib", "-"],
  };
}

function clangFor(compiler: Compiler, file: string, folder: string, options: CompileOptions): Tool {
  const language = options.language ?? (outsideLanguageOf(file) ? "c++" : languageOfFile(file));
  if (language === "cuda") {
    throw new UsageError("--llvm takes C, C++, Rust and IR; for CUDA, write the log with your own clang and open that");
  }
  const common = (llvmFlags: readonly string[]) => [
    ...["-c", "-o", join(folder, "code.o")],
    ...llvmFlags.flatMap((flag) => ["-mllvm", flag]),
  ];
  const own = [
    ...["-x", language, ...(language === "c++" ? ["-std=gnu++20"] : []), ...preprocessorFlags(options)],
    ...clangMachineFlags(compiler, options),
    ...[`-O${options.optimizeSize ? "s" : (options.optLevel ?? 2)}`, "-fno-discard-value-names"],
    `-foptimization-record-file=${join(folder, "records.yaml")}`,
  ];
  return {
    program: findClang("--llvm"),
    args: (llvmFlags) => [...own, ...common(llvmFlags), plainPath(file)],
    trial: (llvmFlags) => [...common(llvmFlags), "-x", "c", "-"],
  };
}

/** A crash still leaves a log, and that is when one is wanted most. */
function write(tool: Tool, llvmFlags: readonly string[], path: string): string {
  const { program } = tool;
  announce(program, tool.args(llvmFlags));
  const descriptor = openSync(path, "w");
  const { status } = spawnSync(program, tool.args(llvmFlags), { stdio: ["ignore", "ignore", descriptor] });
  closeSync(descriptor);
  if (statSync(path).size > largestLog) {
    throw new UsageError(`${program} writes a log of more than the limit of ${largestLog >> 20} MB`);
  }
  const text = sourceText(readFileSync(path));
  if (status !== 0 && !isLog(text)) {
    printError(printable(text));
    throw new OutsideFailure(/^.*\berror\b.*$/m.exec(printable(text))?.[0] ?? `${program} failed`);
  }
  return text;
}

function sizeWithModules(text: string): number {
  const [first, second] = findBanners(text);
  const changes = text.match(/ \*\*\*\r?\n(?!(?:; )?\*\*\*|#)/g)?.length ?? 0;
  return second ? text.length + changes * (second.start - first.end) : Number.POSITIVE_INFINITY;
}

/** Throws `OutsideFailure` if the user's compiler finds fault with the file. */
export function writeLog(compiler: Compiler, file: string, options: CompileOptions, wantsModules: boolean): WrittenLog {
  if (file === "-") {
    throw new UsageError("--llvm needs a file, and not stdin");
  }
  // This says why a file cannot be read, in the usual words.
  readInput(file);
  const folder = mkdtempSync(join(tmpdir(), "passlens-"));
  try {
    const isRust = options.language === undefined && outsideLanguageOf(file) === "Rust";
    const tool = (isRust ? rustcFor : clangFor)(compiler, file, folder, options);
    const [path, records] = ["log", "records.yaml"].map((name) => join(folder, name));
    const wholeLoops = ["-print-loop-func-scope"];
    const hasWholeLoops = spawnSync(tool.program, tool.trial(wholeLoops), { stdio: "ignore" }).status === 0;
    let text = write(tool, [...printing, ...(hasWholeLoops ? wholeLoops : [])], path);
    const [first] = findBanners(text);
    printError(printable(text.slice(0, first && first.start - first.prefix.length)));
    if (!isLog(text)) {
      throw new UsageError(`${tool.program} ran no pass on '${file}'`);
    }
    if (wantsModules && sizeWithModules(text) <= largestWithModules) {
      text = write(tool, [...printing, "-print-module-scope"], path);
    }
    return { text, records: existsSync(records) ? readFileSync(records) : undefined };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
