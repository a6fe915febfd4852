// Reads every public sample: a valid one must print back as the module that LLVM reads, an invalid one must be refused,
// and none may crash. Usage: node tests/sweeps/samples-text.mjs FOLDER [PATTERN]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compile, describeDiagnostics } from "../support/compiler.mjs";
import { describeDifference } from "../support/same-module.mjs";

const required = { valid: 0.995, invalid: 0.95 };

const [folder, pattern = ""] = process.argv.slice(2);
if (!folder) {
  console.error("usage: samples-text.mjs FOLDER [PATTERN]");
  process.exit(2);
}

function findFault(source, verdict, result) {
  if (verdict === "invalid") {
    return result.status === "ok" ? "accepted" : undefined;
  }
  return result.status === "ok" ? describeDifference(source, result.output) : describeDiagnostics(result);
}

const tally = { valid: { right: 0, total: 0 }, invalid: { right: 0, total: 0 } };
let crashes = 0;
for (const row of readFileSync(join(folder, "index.tsv"), "utf8").trim().split("\n").slice(1)) {
  const [file, verdict, outside = ""] = row.split("\t");
  if (!new RegExp(pattern).test(file)) {
    continue;
  }
  const source = readFileSync(join(folder, file));
  const result = compile(source, { optLevel: 0, emit: "ir", verifyEach: true });
  if (result.status === "internal") {
    crashes += 1;
    console.log(`CRASH ${file}: ${describeDiagnostics(result)}`);
  } else if (verdict === "valid" || !outside.includes("only-carried")) {
    const fault = findFault(source, verdict, result);
    tally[verdict].total += 1;
    if (fault) {
      console.log(`${verdict} ${file}: ${fault}`);
    } else {
      tally[verdict].right += 1;
    }
  }
}

const checks = Object.entries(tally).map(([verdict, { right, total }]) => {
  console.log(`${verdict} files handled rightly: ${right} of ${total} (${required[verdict] * 100}% are required)`);
  return total > 0 && right >= total * required[verdict];
});
console.log(`crashes: ${crashes}`);
checks.push(crashes === 0);
const failed = checks.filter((passed) => !passed).length;
console.log(`${checks.length - failed} passed, ${failed} failed`);
process.exitCode = failed === 0 ? 0 : 1;
