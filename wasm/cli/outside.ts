// Runs the user's own clang, rustc or llvm-dis, for what our readers do not take. No shell is involved.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { largestInput, sourceText } from "../api/source.js";
import type { CompileOptions, Compiler } from "../api/types.js";
import { quoteForShell } from "../schema/shell-words.js";
import { OutsideFailure, UsageError } from "./flags.js";
import type { OutsideLanguage } from "./input.js";
import { formatMessage, printable } from "./messages.js";
import { printError } from "./streams.js";

/** Older ones write typed pointers. Debian and Ubuntu put a version in the name of any but their default. */
const [oldestClang, newestClang] = [15, 22];
const installClang =
  "install it, as with 'apt install clang' or 'brew install llvm', or name it in the variable PASSLENS_CLANG";

/** What the optimizer is to do is left to Passlens. */
const clangFlags = ["-O2", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names", "-gline-tables-only"];
const rustFlags = ["-O", "-Cno-prepopulate-passes", "-Ccodegen-units=1", "-Cdebuginfo=1"];

/** Empty if there is no such program. */
function versionOf(program: string): string {
  return spawnSync(program, ["--version"], { encoding: "utf8" }).stdout ?? "";
}

/** The newest first. */
function numberedNames(program: string): string[] {
  return Array.from({ length: newestClang - oldestClang + 1 }, (_, age) => `${program}-${newestClang - age}`);
}

/** `what` needs it. */
export function findClang(what: string): string {
  const numbered = numberedNames("clang++");
  const named = process.env.PASSLENS_CLANG;
  const isRecent = (program: string) => Number(/clang version (\d+)/.exec(versionOf(program))?.[1]) >= oldestClang;
  const found = (named ? [named] : ["clang++", ...numbered]).find(isRecent);
  if (!found) {
    const lack = named ? `'${named}' is not that` : "the path has none";
    throw new UsageError(`${what} needs clang ${oldestClang} or newer, and ${lack}; ${installClang}`);
  }
  return found;
}

export function announce(program: string, args: readonly string[]): void {
  printError(formatMessage("passlens", "note", `running ${[program, ...args].map(quoteForShell).join(" ")}`));
}

/** A name must not be taken for a flag, or for a file of flags. */
export function plainPath(file: string): string {
  return /^[-@]/.test(file) ? `./${file}` : file;
}

function tripleOf(compiler: Compiler, { target }: CompileOptions): string | undefined {
  const chosen = target ? compiler.compile("", { target }) : undefined;
  if (chosen?.badOptions) {
    throw new UsageError(chosen.diagnostics[0].message);
  }
  return chosen && compiler.targets().find(({ name }) => name === chosen.target)?.triple;
}

export function preprocessorFlags({ includeDirectory = [], define = [] }: CompileOptions): string[] {
  return [...[includeDirectory].flat().map((folder) => `-I${folder}`), ...[define].flat().map((macro) => `-D${macro}`)];
}

export function clangMachineFlags(compiler: Compiler, options: CompileOptions): string[] {
  const triple = tripleOf(compiler, options);
  const isX86 = triple ? triple.startsWith("x86") : process.arch === "x64";
  const cpu = options.cpu ? [`${isX86 ? "-march" : "-mcpu"}=${options.cpu}`] : [];
  return [...(triple ? [`--target=${triple}`] : []), ...cpu];
}

function run(program: string, args: readonly string[], input?: Uint8Array): Uint8Array {
  announce(program, args);
  const { status, stdout, stderr, error } = spawnSync(program, args, { maxBuffer: largestInput, stdio: "pipe", input });
  if (error) {
    const isLarge = (error as NodeJS.ErrnoException).code === "ENOBUFS";
    throw new UsageError(isLarge ? `${program} writes more than the limit of ${largestInput >> 20} MB` : error.message);
  }
  const said = printable(stderr.toString());
  printError(said);
  if (status !== 0) {
    throw new OutsideFailure(/^.*\berror\b.*$/m.exec(said)?.[0] ?? `${program} failed`);
  }
  return stdout;
}

/** The program, and the flags that say what the crate is and what it is for. */
export function findRustc(compiler: Compiler, path: string, text: Uint8Array, options: CompileOptions) {
  const triple = tripleOf(compiler, options);
  if (options.includeDirectory || options.define) {
    throw new UsageError("-I and -D are for C, C++ and CUDA, but the file is Rust");
  }
  const rustc = process.env.RUSTC || "rustc";
  if (!versionOf(rustc)) {
    throw new UsageError(`Rust needs '${rustc}', which does not run; install it from https://rustup.rs`);
  }
  const kind = /\bfn\s+main\s*\(/.test(sourceText(text)) ? "bin" : "lib";
  const name = basename(path, ".rs").replace(/\W/g, "_");
  const crate = ["--edition=2021", `--crate-type=${kind}`, `--crate-name=${name}`];
  const target = [...(triple ? [`--target=${triple}`] : []), ...(options.cpu ? [`-Ctarget-cpu=${options.cpu}`] : [])];
  return { program: rustc, flags: [...crate, ...target] };
}

function runRustc(compiler: Compiler, path: string, text: Uint8Array, options: CompileOptions): Uint8Array {
  const { program, flags } = findRustc(compiler, path, text, options);
  // It writes files of its own on the way.
  const folder = mkdtempSync(join(tmpdir(), "passlens-"));
  try {
    return run(program, [...flags, ...rustFlags, "--emit=llvm-ir=-", `--out-dir=${folder}`, path]);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A newer llvm-dis reads what an older LLVM wrote. With none, the bitcode stays, for the reader to name. */
export function disassemble(bitcode: Uint8Array): Uint8Array {
  const program = [...numberedNames("llvm-dis"), "llvm-dis"].find(versionOf);
  return program ? run(program, ["-o", "-"], bitcode) : bitcode;
}

/** The package's headers stand in for the toolkit's, which serve only a file that needs more. */
function runClangOnCuda(clang: string, common: string[], { gpu, cpu }: CompileOptions): Uint8Array {
  const device = ["-x", "cuda", "--cuda-device-only", `--cuda-gpu-arch=${gpu || cpu || "sm_80"}`];
  const include = fileURLToPath(new URL("../../include/", import.meta.url));
  const ownHeaders = ["-nocudainc", "-include", `${include}passlens.cuh`, "-isystem", `${include}cuda`];
  const withoutToolkit = [...ownHeaders, "-nocudalib", "-Xclang", "-target-feature", "-Xclang", "+ptx78"];
  try {
    return run(clang, [...device, ...withoutToolkit, "-Wno-unknown-cuda-version", ...common]);
  } catch (error) {
    if (error instanceof OutsideFailure && versionOf("nvcc")) {
      return run(clang, [...device, ...common]);
    }
    throw error;
  }
}

/** With no target among the options, the IR is for the one that the user's compiler is for. */
export function makeIr(
  compiler: Compiler,
  language: OutsideLanguage,
  file: string,
  text: Uint8Array,
  options: CompileOptions,
): Uint8Array {
  const path = plainPath(file);
  if (language === "Rust") {
    return runRustc(compiler, path, text, options);
  }
  const machine = clangMachineFlags(compiler, options);
  const clang = findClang(language === "CUDA" ? "CUDA with templates or classes" : language);
  const common = [...preprocessorFlags(options), "-std=gnu++20", ...clangFlags, "-S", "-emit-llvm", "-o", "-", path];
  return language === "CUDA" ? runClangOnCuda(clang, common, options) : run(clang, [...machine, ...common]);
}
