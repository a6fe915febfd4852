// gcc's self-checking C programs, from Debian's gcc-12-source. Each that clang's build passes on a target must pass in
// ours, at -O0 and at -O2, or be refused by name.
// Usage: node tests/sweeps/torture.mjs [TARGETS [PATTERN]]
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findGccTests } from "../../build-scripts/toolchain.mjs";
import {
  buildWithClang,
  compile,
  cpuTargets,
  describeDiagnostics,
  irFromFile,
  link,
  tryExecutable,
} from "../support/index.mjs";

const [targets = cpuTargets().join(","), pattern = ""] = process.argv.slice(2);
const folder = join(findGccTests(), "gcc.c-torture/execute");
const passes = (program, target) => tryExecutable(program, target, [], { timeout: 20_000 }).status === 0;

/** Gives nothing where the step throws. */
function attempt(step) {
  try {
    return step();
  } catch {
    return undefined;
  }
}

/** The flags of the file's own directives that change what its C means. */
function flagsOf(path) {
  const directives = readFileSync(path, "latin1").match(/dg-(additional-)?options.*/g) ?? [];
  const own = directives.join(" ").match(/-f(wrapv|no-strict-\w+|no-builtin[\w-]*|gnu89-inline|exceptions)|-std=\w+/g);
  return ["-std=gnu89", ...(own ?? [])];
}

/** "passed", "refused", "unlinked" for a call that an optimizer was to remove, or "failed"; and why. */
function judge(ir, target, optLevel) {
  const result = compile(ir, { target, optLevel, verifyEach: true });
  if (result.status !== "ok") {
    return [result.status === "unsupported" ? "refused" : "failed", describeDiagnostics(result)];
  }
  try {
    return passes(link(result.output, target, ["-latomic"]), target) ? ["passed"] : ["failed", "wrong result"];
  } catch (error) {
    const missing = /undefined reference to `(link_\w+)'/.exec(error.message);
    return missing ? [optLevel === 0 ? "passed" : "unlinked", missing[1]] : ["failed", error.message];
  }
}

const tally = { passed: 0, failed: 0 };
for (const target of targets.split(",")) {
  const counts = { passed: 0, refused: 0, unlinked: 0, failed: 0, "not for clang": 0 };
  for (const name of readdirSync(folder).filter((file) => file.endsWith(".c") && new RegExp(pattern).test(file))) {
    const path = join(folder, name);
    const flags = flagsOf(path);
    const ir = attempt(() => irFromFile(path, target, { flags }));
    const outcomes = ir ? [2, 0].map((optLevel) => [...judge(ir, target, optLevel), optLevel]) : [];
    const [outcome, ...reason] = outcomes.find(([kind]) => kind !== "passed") ?? ["passed"];
    // Only a program that fails needs clang's verdict. One that counts on the optimizer is judged by its -O2 alone.
    const clangPasses = (...more) =>
      attempt(() =>
        passes(buildWithClang(path, target, { flags: ["-O2", ...more, ...flags], inputs: ["-latomic"] }), target),
      );
    if (!ir || (outcome !== "passed" && !clangPasses())) {
      counts["not for clang"] += 1;
    } else if (outcome === "passed" || (reason.at(-1) === 0 && !clangPasses("-Xclang", "-disable-llvm-passes"))) {
      counts.passed += 1;
    } else {
      counts[outcome] += 1;
      console.log(`${target} ${outcome} ${name} at -O${reason.pop()}: ${reason.join("").split("\n")[0].slice(0, 200)}`);
    }
  }
  console.log(`${target}: ${JSON.stringify(counts)}`);
  tally.passed += counts.passed;
  tally.failed += counts.failed + counts.unlinked;
}
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 ? 0 : 1;
