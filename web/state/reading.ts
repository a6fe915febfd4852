// A text, with all that says how to read it.
import type { CompileOptions, Language } from "../../wasm/api/types.js";

export interface Reading {
  source: string;
  /** Absent for IR. */
  language?: Language;
  fileName?: string;
  /** By their paths: the headers of C, or the source that IR was made from. */
  files?: Readonly<Record<string, string>>;
  includeDirectory?: readonly string[];
  define?: readonly string[];
}

export function readingOf({ source, language, fileName, files, includeDirectory, define }: Reading): Reading {
  return { source, language, fileName, files, includeDirectory, define };
}

export function isInC({ language = "ir" }: Pick<Reading, "language">): boolean {
  return language !== "ir";
}

/** What the compiler must be told besides the text. */
export function readingOptions(reading: Reading): CompileOptions {
  const { language, fileName: path, files, includeDirectory, define } = reading;
  return isInC(reading) ? { language, path, files, includeDirectory, define } : {};
}

/** CUDA C has one target, whatever was chosen for another text. */
export function suitsLanguage(target: string, { language }: Pick<Reading, "language">): boolean {
  return language !== "cuda" || target === "ptx";
}
