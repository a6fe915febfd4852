// The files that --rules names.
import { sourceText } from "../api/source.js";
import type { Compiler } from "../api/types.js";
import { ReportedError, UsageError } from "./flags.js";
import { formatDiagnostics } from "./messages.js";
import { nameOfInput, readInput } from "./streams.js";

/** Gives the rules of all the files as one text. Each is checked alone, so that a mistake has its file and its line. */
export function readRuleFiles(compiler: Compiler, paths: readonly string[], input: string): string | undefined {
  if (paths.includes("-") && input === "-") {
    throw new UsageError("stdin cannot hold both the IR and the rules; put one of them in a file");
  }
  const texts = [...new Set(paths)].map((path) => {
    const bytes = readInput(path);
    const { status, diagnostics } = compiler.checkRules(bytes);
    if (status !== "ok") {
      throw new ReportedError(formatDiagnostics(nameOfInput(path), bytes, { diagnostics, badOptions: false }));
    }
    return sourceText(bytes);
  });
  return texts.join("\n") || undefined;
}
