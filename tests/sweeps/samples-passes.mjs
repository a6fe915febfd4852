// Every public sample of the optimizer that we can read must go through -O2, verified after each pass, and come out as
// IR that LLVM accepts. Usage: node tests/sweeps/samples-passes.mjs FOLDER [PATTERN [PASSES]]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compile, describeDiagnostics, tryTool } from "../support/index.mjs";

const [folder, pattern = "^passes/", passes = "default<O2>"] = process.argv.slice(2);
if (!folder) {
  console.error("usage: samples-passes.mjs FOLDER [PATTERN [PASSES]]");
  process.exit(2);
}

function findFault(result) {
  if (result.status !== "ok") {
    return describeDiagnostics(result);
  }
  const { status, stderr } = tryTool("llvm-as-22", ["--disable-output"], { input: result.output });
  return status === 0 && !stderr.includes("invalid debug info") ? undefined : stderr.slice(0, 400);
}

const tally = { passed: 0, failed: 0, unread: 0 };
for (const row of readFileSync(join(folder, "index.tsv"), "utf8").trim().split("\n").slice(1)) {
  const [file, verdict] = row.split("\t");
  if (verdict !== "valid" || !new RegExp(pattern).test(file)) {
    continue;
  }
  const source = readFileSync(join(folder, file));
  const fault = findFault(compile(source, { passes, emit: "ir", verifyEach: true }));
  if (!fault) {
    tally.passed += 1;
  } else if (findFault(compile(source, { optLevel: 0, emit: "ir" }))) {
    tally.unread += 1;
  } else {
    tally.failed += 1;
    console.log(`${file}: ${fault}`);
  }
}
console.log(`files that cannot be read: ${tally.unread}`);
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 && tally.passed > 0 ? 0 : 1;
