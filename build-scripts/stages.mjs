// What the test commands share: stages that do not stop each other, and one count of all their tests.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, openSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, constants, setPriority } from "node:os";
import { join } from "node:path";
import { announce, root, ScriptError, succeeds } from "./shell.mjs";

/** @typedef {{ passed: number, failed: number }} Counts */

const total = { passed: 0, failed: 0 };
/** @type {string[]} */
const summary = [];

/**
 * Runs a stage and says whether it passed. One that only prepares others returns nothing, and counts only if it fails.
 * @param {string} name
 * @param {() => unknown} body
 */
export async function stage(name, body) {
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
 * Starts a script that gets the time which the next stages leave idle. Gives the body of a stage that waits for it.
 * @param {string[]} args
 */
export function startInBackground(args) {
  const log = join(root, "build", "background-log");
  mkdirSync(join(root, "build"), { recursive: true });
  const output = openSync(log, "w");
  const child = spawn(process.execPath, args, { cwd: root, stdio: ["ignore", output, output] });
  const ended = once(child, "exit");
  if (child.pid !== undefined) {
    setPriority(child.pid, constants.priority.PRIORITY_LOW);
  }
  return async () => {
    const [status] = await ended;
    process.stdout.write(readFileSync(log));
    return status === 0;
  };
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

/** @param {string} directory The build that has them. */
export function runUnitTests(directory) {
  /** @param {string} name */
  const pattern = (name) => new RegExp(`<OverallResultsCases[^>]* ${name}="(\\d+)"`);
  return runSuite(
    join(root, directory, "passlens-unit"),
    (report) => ["--reporter", "console", "--reporter", `xml::out=${report}`],
    pattern("successes"),
    ["failures", "skips"].map(pattern),
  );
}

/**
 * @param {string[]} files
 * @param {string} reporter
 */
export function runNodeTests(files, reporter = "spec") {
  /** @param {string} name */
  const pattern = (name) => new RegExp(`^# ${name} (\\d+)`, "m");
  return runSuite(
    process.execPath,
    (report) => [
      ...["--test", `--test-concurrency=${availableParallelism()}`],
      ...[`--test-reporter=${reporter}`, "--test-reporter-destination=stdout"],
      ...["--test-reporter=tap", `--test-reporter-destination=${report}`],
      ...files,
    ],
    pattern("pass"),
    ["fail", "cancelled", "skipped", "todo"].map(pattern),
  );
}

export function finish() {
  console.log(`\n${summary.join("\n")}\n\n${total.passed} passed, ${total.failed} failed`);
  process.exitCode = total.failed > 0 ? 1 : 0;
}
