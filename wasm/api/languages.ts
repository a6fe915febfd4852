// What is known of a language without the front end.
import type { CompileOptions, Language } from "./types.js";

export const languageNames: Record<Language, string> = { ir: "LLVM IR", c: "C", cuda: "CUDA C" };

export function needsFrontEnd(options: Pick<CompileOptions, "language"> | undefined): boolean {
  return options?.language === "c" || options?.language === "cuda";
}

/** By its ending. `.C` is C++. */
export function languageOfFile(name: string): Language {
  return /\.[chi]$/.test(name) ? "c" : /\.cuh?$/i.test(name) ? "cuda" : "ir";
}

/** The language that the compiler says a text is in, where it was given as another. */
export function languageMeant(message: string): Language | undefined {
  return /^this looks like .*give the language '(ir|c|cuda)'/.exec(message)?.[1] as Language | undefined;
}
