// npm test [-- --samples FOLDER]
// Sets up, lints, builds and runs every test. A stage that fails does not stop the others.
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { staticChecks } from "./checks.mjs";
import { installDebianPackages, testPackages } from "./debian.mjs";
import { buildAll, buildNative } from "./products.mjs";
import { announce, findFiles, root, ScriptError, succeeds } from "./shell.mjs";
import { ensureNodeModules, findPtxas, findRustc } from "./toolchain.mjs";

/** @typedef {{ passed: number, failed: number }} Counts */

const { values } = parseArgs({ options: { samples: { type: "string" } } });
const total = { passed: 0, failed: 0 };
/** @type {string[]} */
const summary = [];

// What is tested is what ships.
delete process.env.PASSLENS_NATIVE;

/**
 * Runs a stage and says whether it passed. One that only prepares others returns nothing, and counts only if it fails.
 * @param {string} name
 * @param {() => unknown} body
 */
async function stage(name, body) {
  announce(name);
  const start = performance.now();
  let outcome;
  try {
    outcome = await body();
  } catch (error) {
    console.error(error instanceof ScriptError ? `error: ${error.message}` : error);
    outcome = false;
  }
  const counts = /** @type {Counts} */ (
    typeof outcome === "object" ? outcome : { passed: Number(outcome === true), failed: Number(outcome === false) }
  );
  total.passed += counts.passed;
  total.failed += counts.failed;
  const seconds = ((performance.now() - start) / 1000).toFixed(0);
  summary.push(`${counts.failed > 0 ? "FAILED" : "ok    "} ${seconds.padStart(5)} s  ${name}`);
  return counts.failed === 0;
}

/**
 * Runs a test program and reads its counts from the report that it writes. A crash or an empty run is a failure.
 * @param {string} program
 * @param {(report: string) => string[]} makeArgs
 * @param {RegExp} passedPattern
 * @param {RegExp[]} failedPatterns Skipped tests count as failed.
 * @returns {Counts}
 */
function runSuite(program, makeArgs, passedPattern, failedPatterns) {
  const report = join(root, "build", "test-report");
  mkdirSync(join(root, "build"), { recursive: true });
  rmSync(report, { force: true });
  const succeeded = succeeds(program, makeArgs(report));
  const text = existsSync(report) ? readFileSync(report, "utf8") : "";
  /** @param {RegExp} pattern */
  const count = (pattern) => Number(pattern.exec(text)?.[1] ?? 0);
  const passed = count(passedPattern);
  const failed = failedPatterns.reduce((sum, pattern) => sum + count(pattern), 0);
  return { passed, failed: succeeded && passed > 0 ? failed : Math.max(failed, 1) };
}

function runUnitTests() {
  /** @param {string} name */
  const pattern = (name) => new RegExp(`<OverallResultsCases[^>]* ${name}="(\\d+)"`);
  return runSuite(
    join(root, "build/native/passlens-unit"),
    (report) => ["--reporter", "console", "--reporter", `xml::out=${report}`],
    pattern("successes"),
    ["failures", "skips"].map(pattern),
  );
}

function runNodeTests() {
  /** @param {string} name */
  const pattern = (name) => new RegExp(`^# ${name} (\\d+)`, "m");
  return runSuite(
    process.execPath,
    (report) => [
      ...["--test", `--test-concurrency=${availableParallelism()}`],
      ...["--test-reporter=spec", "--test-reporter-destination=stdout"],
      ...["--test-reporter=tap", `--test-reporter-destination=${report}`],
      ...findFiles(["tests"], /\.test\.mjs$/),
    ],
    pattern("pass"),
    ["fail", "cancelled", "skipped", "todo"].map(pattern),
  );
}

const ready = await stage("Set-up", () => {
  ensureNodeModules();
  installDebianPackages(testPackages);
});
if (ready) {
  await stage("Rust and CUDA tools", () => {
    findRustc();
    findPtxas();
  });
  for (const [name, check] of Object.entries(staticChecks())) {
    await stage(name, check);
  }
  if (await stage("Native build", buildNative)) {
    await stage("Unit tests", runUnitTests);
  }
  if (await stage("Wasm, package and site build", buildAll)) {
    await stage("Node and browser tests", runNodeTests);
    if (values.samples) {
      const samples = resolve(process.env.INIT_CWD ?? ".", values.samples);
      for (const sweep of findFiles(["tests/sweeps"], /\/samples-[^/]*\.mjs$/)) {
        await stage(sweep, () => succeeds(process.execPath, [sweep, samples]));
      }
    }
  }
}
console.log(`\n${summary.join("\n")}\n\n${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed > 0 ? 1 : 0;
