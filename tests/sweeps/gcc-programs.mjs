// gcc's self-checking C programs, from Debian's gcc-12-source. Each that clang's build passes on a target must pass in
// ours, or be refused by name.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findGccTests } from "../../build-scripts/toolchain.mjs";
import { buildWithClang, compile, describeDiagnostics, irFromFile, link, tryExecutable } from "../support/index.mjs";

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
function flagsOf(text) {
  const directives = text.match(/dg-(additional-)?options.*/g) ?? [];
  const own = directives
    .join(" ")
    .match(/-f(wrapv|no-strict-\w+|no-builtin[\w-]*|gnu89-inline|exceptions|fast-math|openmp-simd)|-std=\w+/g);
  return own ?? [];
}

/** "passed", "refused", "unlinked" for a call that an optimizer was to remove, or "failed"; and why. */
function judge(ir, target, options) {
  const result = compile(ir, { target, ...options, verifyEach: true });
  if (result.status !== "ok") {
    return [result.status === "unsupported" ? "refused" : "failed", describeDiagnostics(result)];
  }
  try {
    return passes(link(result.output, target, ["-latomic"]), target) ? ["passed"] : ["failed", "wrong result"];
  } catch (error) {
    const missing = /undefined reference to `(link_\w+)'/.exec(error.message);
    return missing ? [options.optLevel === 0 ? "passed" : "unlinked", missing[1]] : ["failed", error.message];
  }
}

/** Runs a folder's programs under each of the options that `optionSetsFor` gives for a target, and ends the process. */
export function sweepGccPrograms({ folder, flags: commonFlags, targets, pattern, optionSetsFor }) {
  const tally = { passed: 0, failed: 0 };
  const directory = join(findGccTests(), folder);
  const names = readdirSync(directory).filter((file) => file.endsWith(".c") && new RegExp(pattern).test(file));
  for (const target of targets.split(",")) {
    const counts = { passed: 0, refused: 0, unlinked: 0, failed: 0, "not for clang": 0 };
    const optionSets = optionSetsFor(target);
    for (const name of names) {
      const path = join(directory, name);
      const text = readFileSync(path, "latin1");
      const flags = [...commonFlags, ...flagsOf(text)];
      const ir = /\bmain\b/.test(text) && attempt(() => irFromFile(path, target, { flags }));
      const outcomes = ir ? optionSets.map((options) => [options, ...judge(ir, target, options)]) : [];
      const [options, outcome, reason = ""] = outcomes.find(([, kind]) => kind !== "passed") ?? [{}, "passed"];
      // Only a program that fails needs clang's verdict. One that counts on the optimizer is judged by its -O2 alone.
      const clangPasses = (...more) =>
        attempt(() =>
          passes(buildWithClang(path, target, { flags: ["-O2", ...more, ...flags], inputs: ["-latomic"] }), target),
        );
      if (!ir || (outcome !== "passed" && !clangPasses())) {
        counts["not for clang"] += 1;
      } else if (outcome === "passed" || (options.optLevel === 0 && !clangPasses("-Xclang", "-disable-llvm-passes"))) {
        counts.passed += 1;
      } else {
        counts[outcome] += 1;
        console.log(
          `${target} ${outcome} ${name} with ${JSON.stringify(options)}: ${reason.split("\n")[0].slice(0, 200)}`,
        );
      }
    }
    console.log(`${target}: ${JSON.stringify(counts)}`);
    tally.passed += counts.passed;
    tally.failed += counts.failed + counts.unlinked;
  }
  console.log(`${tally.passed} passed, ${tally.failed} failed`);
  process.exitCode = tally.failed === 0 ? 0 : 1;
}
