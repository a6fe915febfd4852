// The public samples that llc compiles must compile here and assemble, or else be refused clearly.
// Usage: node tests/sweeps/samples-codegen.mjs FOLDER [TARGETS [PATTERN]]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compile, describeDiagnostics, findPtxas, machines, scratchFile, tryTool } from "../support/index.mjs";

const leastShare = 0.99;
const [folder, targets = "x86-64,aarch64,armv7,ptx", pattern = ""] = process.argv.slice(2);
if (!folder) {
  console.error("usage: samples-codegen.mjs FOLDER [TARGETS [PATTERN]]");
  process.exit(2);
}

/** "assembled", "refused" or "faulty", and why. */
function attempt(source, target) {
  const result = compile(source, { target, verifyEach: true });
  if (result.status !== "ok") {
    const errors = result.diagnostics.filter(({ severity }) => severity === "error");
    return [result.status === "internal" ? "faulty" : "refused", describeDiagnostics({ diagnostics: errors })];
  }
  if (target === "ptx") {
    const file = scratchFile("sample.ptx", result.output);
    const { status, stderr } = tryTool(findPtxas(), ["-c", "-O0", "-arch=sm_80", file, "-o", `${file}.o`]);
    return status === 0 ? ["assembled"] : ["faulty", stderr.replaceAll(file, "").replace(/^.*warning.*\n/gm, "")];
  }
  const assembler = machines[target].gcc.replace(/gcc$/, "as");
  const { status, stderr } = tryTool(assembler, ["-o", "/dev/null"], { input: result.output });
  return status === 0 ? ["assembled"] : ["faulty", stderr.replace(/^.*Assembler messages:\n/, "")];
}

const rows = readFileSync(join(folder, "index.tsv"), "utf8").trim().split("\n").slice(1);
const tally = { passed: 0, failed: 0 };
for (const target of targets.split(",")) {
  const counts = { assembled: 0, refused: 0, faulty: 0 };
  for (const [file, , , compiledFor = ""] of rows.map((row) => row.split("\t"))) {
    if (compiledFor.split(",").includes(target) && new RegExp(pattern).test(file)) {
      const [outcome, reason] = attempt(readFileSync(join(folder, file)), target);
      counts[outcome] += 1;
      if (reason) {
        console.log(`${target} ${outcome} ${file}: ${reason.split("\n")[0].slice(0, 200)}`);
      }
    }
  }
  const share = counts.assembled / (counts.assembled + counts.refused + counts.faulty);
  console.log(`${target}: ${JSON.stringify(counts)}, ${(share * 100).toFixed(1)}% assemble`);
  tally[share >= leastShare && counts.faulty === 0 ? "passed" : "failed"] += 1;
}
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 ? 0 : 1;
