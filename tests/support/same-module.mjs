// Whether two texts are the same module to LLVM: `opt` prints both, and only comments, the file's name and the
// link-time summary may differ.
import { tryTool } from "./tools.mjs";

function readWithLlvm(text) {
  let run = tryTool("opt-22", ["-S", "-"], { input: text });
  // `opt` refuses a few modules that the assembler takes, such as those for a processor that it does not know.
  const bitcode = run.status === 0 ? undefined : tryTool("llvm-as-22", [], { input: Buffer.from(text), encoding: "buffer" });
  if (bitcode?.status === 0) {
    run = tryTool("llvm-dis-22", [], { input: bitcode.stdout });
  }
  const { status, stdout, stderr } = run;
  const lines = stdout
    .split("\n")
    .map((line) => line.replace(/^((?:[^";]|"[^"]*")*);.*/, "$1").trimEnd())
    .filter((line) => line !== "" && !/^(source_filename|\^\d)/.test(line));
  return { lines, error: status === 0 ? undefined : stderr.split("\n").slice(0, 2).join("\n") };
}

/** Nothing if the texts are the same module; otherwise the first line on which they differ. */
export function describeDifference(expectedText, actualText) {
  const expected = readWithLlvm(expectedText);
  const actual = readWithLlvm(actualText);
  if (expected.error !== undefined || actual.error !== undefined) {
    return actual.error ?? `the expected text is not valid: ${expected.error}`;
  }
  for (let index = 0; index < Math.max(expected.lines.length, actual.lines.length); index += 1) {
    if (expected.lines[index] !== actual.lines[index]) {
      return `differs\n  expected: ${expected.lines[index]}\n  actual:   ${actual.lines[index]}`;
    }
  }
  return undefined;
}
