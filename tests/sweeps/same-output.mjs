// For a change that must not change the code: an older native driver and the build under test must give the same
// assembly and diagnostics for the benchmark's programs, and for each IR file under a folder, on every target.
// Usage: node tests/sweeps/same-output.mjs OLD-DRIVER [FOLDER [LEVELS]]
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { programsFor } from "../bench/programs.mjs";
import { compile, compileNatively, cpuTargets, describeDiagnostics } from "../support/index.mjs";

const [driver, folder, levels = "2,0"] = process.argv.slice(2);
if (!driver) {
  console.error("usage: same-output.mjs OLD-DRIVER [FOLDER [LEVELS]]");
  process.exit(2);
}

const samples = folder ? readdirSync(folder, { recursive: true }).filter((path) => path.endsWith(".ll")) : [];
const textOf = (result) => `${result.output}${describeDiagnostics(result)}`;
const tally = { passed: 0, failed: 0 };

function compare(name, source, target) {
  for (const optLevel of levels.split(",").map(Number)) {
    const isSame =
      textOf(compile(source, { target, optLevel })) === textOf(compileNatively(driver, source, { target, optLevel }));
    tally[isSame ? "passed" : "failed"] += 1;
    if (!isSame) {
      console.log(`${name} differs on ${target} at -O${optLevel}`);
    }
  }
}

for (const target of [...cpuTargets(), "ptx"]) {
  const frontEnd = target === "ptx" ? "x86-64" : target;
  for (const program of programsFor(frontEnd)) {
    compare(program.name, program.frontEnd(frontEnd).ir, target);
  }
  for (const path of samples.sort()) {
    compare(path, readFileSync(join(folder, path)), target);
  }
}
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 ? 0 : 1;
