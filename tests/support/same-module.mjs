// Whether two texts are the same module to LLVM, which prints both.
import { tryTool } from "./tools.mjs";

// Besides comments, these lines may differ: the file's name, the link-time summary, and a malformed declaration that
// LLVM 22 leaves behind, with no calls, when it upgrades an old `llvm.lifetime.*.p0`.
const ignored = /^(source_filename|\^\d|declare void @llvm\.lifetime\.(start|end)\.i64\(i64\)$|$)/;

function throughOpt(text) {
  return tryTool("opt-22", ["-S", "-"], { input: text });
}

// `opt` refuses a few modules that the assembler takes, such as those for a processor that it does not know.
function throughAssembler(text) {
  const bitcode = tryTool("llvm-as-22", [], { input: Buffer.from(text), encoding: "buffer" });
  return bitcode.status === 0 ? tryTool("llvm-dis-22", [], { input: bitcode.stdout }) : bitcode;
}

function linesOf({ stdout }) {
  return stdout
    .split("\n")
    .map((line) => (line.includes(";") ? line.replace(/^((?:[^";]|"[^"]*")*);.*/, "$1").trimEnd() : line))
    .filter((line) => !ignored.test(line));
}

/** Nothing if the texts are the same module; otherwise the first line on which they differ. */
export function describeDifference(expectedText, actualText) {
  const first = throughOpt(expectedText);
  const runs = first.status === 0 ? [first, throughOpt(actualText)] : [expectedText, actualText].map(throughAssembler);
  const refused = runs.find(({ status }) => status !== 0);
  if (refused) {
    return `LLVM refuses the ${refused === runs[0] ? "expected" : "actual"} text: ${String(refused.stderr).slice(0, 400)}`;
  }
  const [expected, actual] = runs.map(linesOf);
  for (let index = 0; index < Math.max(expected.length, actual.length); index += 1) {
    if (expected[index] !== actual[index]) {
      return `differs\n  expected: ${expected[index]}\n  actual:   ${actual[index]}`;
    }
  }
  return undefined;
}
