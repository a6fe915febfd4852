// A command's file as the compiler gets it: as it is, or as the IR that the user's own clang or rustc makes of it.
import { languageOfFile } from "../api/languages.js";
import { sourceText } from "../api/source.js";
import type { CompileOptions, Compiler } from "../api/types.js";
import { isLog } from "../log/recognize.js";
import { nameOfInput, readInput } from "./streams.js";

export type OutsideLanguage = "C++" | "CUDA" | "Rust";

export interface Input {
  /** The file, in which messages have their lines. */
  name: string;
  text: Uint8Array;
  /** What to compile, and what that changes of the options. */
  source: Uint8Array;
  options: CompileOptions;
  /** The text, if it is a log of LLVM's passes. */
  log?: string;
}

export function outsideLanguageOf(file: string): OutsideLanguage | undefined {
  return file.endsWith(".rs") ? "Rust" : /\.(?:cpp|cc|cxx|c\+\+|C|hpp|ii)$/.test(file) ? "C++" : undefined;
}

/** Bare, or in the wrapper that Apple's tools write. */
function isBitcode(bytes: Uint8Array): boolean {
  return ["4243c0de", "dec0170b"].includes(Buffer.from(bytes.subarray(0, 4)).toString("hex"));
}

/** The front end names clang where it refuses what only C++ has. */
function needsClang(compiler: Compiler, text: Uint8Array, options: CompileOptions): boolean {
  const { status, diagnostics } = compiler.outline(text, options);
  return status === "unsupported" && diagnostics.some(({ message }) => /\bclang\b/.test(message));
}

/** Throws `OutsideFailure` if the user's compiler finds fault with the file. */
export async function openInput(compiler: Compiler, file: string, given: CompileOptions): Promise<Input> {
  const { language = languageOfFile(file), target, cpu, gpu, includeDirectory, define } = given;
  const [name, read] = [nameOfInput(file), readInput(file)];
  const text = isBitcode(read) ? (await import("./outside.js")).disassemble(read) : read;
  const options = { language, ...(language !== "ir" && { path: name }) };
  const reading = { ...options, target, cpu, gpu, includeDirectory, define };
  const isFullCuda = language === "cuda" && file !== "-" && needsClang(compiler, text, reading);
  const outside = isFullCuda ? "CUDA" : given.language === undefined && outsideLanguageOf(file);
  if (!outside) {
    const decoded = language === "ir" && given.language === undefined ? sourceText(text) : "";
    return { name, text, source: text, options, log: isLog(decoded) ? decoded : undefined };
  }
  const source = (await import("./outside.js")).makeIr(compiler, outside, file, text, given);
  const asIr = { language: "ir", includeDirectory: undefined, define: undefined } as const;
  return { name, text, source, options: { ...asIr, debugLines: true, path: file } };
}
