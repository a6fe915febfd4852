// --emit html: one function's whole pipeline, as the playground exports it.
import { chooseFunction } from "../api/function-choice.js";
import { sourceText } from "../api/source.js";
import type { CompileOptions, CompileResult, Compiler } from "../api/types.js";
import { renderPipelinePage } from "../render/page.js";

export async function compileToPage(
  compiler: Compiler,
  source: Uint8Array,
  given: CompileOptions,
): Promise<CompileResult<Uint8Array>> {
  const text = sourceText(source);
  const name = given.function || chooseFunction(compiler.outline(source, given).functions);
  const options: CompileOptions = { ...given, emit: "asm", function: name };
  const trace = compiler.trace(source, options);
  if (trace.steps.length > 0) {
    const page = await renderPipelinePage(text, trace, (step) => compiler.snapshot(source, options, step));
    return { ...trace, output: new TextEncoder().encode(page) };
  }
  const output = new Uint8Array();
  if (trace.status !== "ok") {
    return { ...trace, output };
  }
  const message = "the module defines no function, so it has no pipeline to show";
  return { ...trace, status: "invalid", diagnostics: [{ severity: "error", message, line: 0, column: 0 }], output };
}
