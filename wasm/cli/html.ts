// --emit html: one function's whole pipeline, as the playground exports it.
import { chooseFunction } from "../api/function-choice.js";
import { needsFrontEnd } from "../api/languages.js";
import { sourceText } from "../api/source.js";
import type { CompileOptions, CompileResult, Compiler } from "../api/types.js";
import { PageLimitError, renderPipelinePage } from "../render/page.js";
import { PastLimit } from "./flags.js";
import type { Input } from "./input.js";

export function renderPage(...given: Parameters<typeof renderPipelinePage>): Promise<string> {
  return renderPipelinePage(...given).catch((error) => {
    throw error instanceof PageLimitError ? new PastLimit(error.message) : error;
  });
}

export async function compileToPage(
  compiler: Compiler,
  { source, text }: Input,
  given: CompileOptions,
): Promise<CompileResult<Uint8Array>> {
  const language = given.debugLines || needsFrontEnd(given) ? "c" : "ir";
  const name = given.function || chooseFunction(compiler.outline(source, given).functions);
  const options: CompileOptions = { ...given, emit: "asm", function: name };
  const trace = compiler.trace(source, options);
  if (trace.steps.length > 0) {
    const snapshotAt = (step: number) => compiler.snapshot(source, options, step);
    const page = await renderPage(sourceText(text), trace, snapshotAt, language);
    return { ...trace, output: new TextEncoder().encode(page) };
  }
  const output = new Uint8Array();
  if (trace.status !== "ok") {
    return { ...trace, output };
  }
  const message = "the module defines no function, so it has no pipeline to show";
  return { ...trace, status: "invalid", diagnostics: [{ severity: "error", message, line: 0, column: 0 }], output };
}
