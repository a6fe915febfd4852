// gcc's self-checking C programs, from Debian's gcc-12-source. Each that clang's build passes on a target must pass in
// ours, or be refused by name.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findGccTests } from "../../build-scripts/toolchain.mjs";
import {
  buildWithClang,
  compile,
  describeDiagnostics,
  irFromFile,
  link,
  machines,
  tryExecutable,
} from "../support/index.mjs";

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

/** The file for our own front end, which takes from pragmas and attributes what the others take from flags. */
function asOwnSource(path, flags, target) {
  const pragmas = flags.filter((flag) => flag.startsWith("-f")).map((flag) => `#pragma GCC optimize("${flag}")\n`);
  const standard = flags.findLast((flag) => flag.startsWith("-std="));
  const hasOldInline = /89|90/.test(standard) || flags.includes("-fgnu89-inline");
  const define = hasOldInline
    ? ["inline", "__inline", "__inline__"].map((word) => `${word}=${word} __attribute__((__gnu_inline__))`)
    : [];
  const options = { language: "c", define, includeDirectory: machines[target].headers };
  return { text: `${pragmas.join("")}#include "${path}"\n`, options };
}

/** "passed", "refused", "unlinked" for a call that an optimizer was to remove, or "failed"; and why. */
function judge(source, target, options) {
  const result = compile(source.text, { target, ...source.options, ...options, verifyEach: true });
  if (result.status !== "ok") {
    const diagnostics = result.diagnostics.filter(({ severity }) => severity === "error");
    return [result.status === "unsupported" ? "refused" : "failed", describeDiagnostics({ diagnostics })];
  }
  try {
    return passes(link(result.output, target, ["-latomic"]), target) ? ["passed"] : ["failed", "wrong result"];
  } catch (error) {
    const missing = /undefined reference to `(link_\w+)'/.exec(error.message);
    return missing ? [options.optLevel === 0 ? "passed" : "unlinked", missing[1]] : ["failed", error.message];
  }
}

/** Runs a folder's programs under each of the options that `optionSetsFor` gives for a target, and ends the process. */
export function sweepGccPrograms({ folder, flags: commonFlags, targets, pattern, optionSetsFor, readsC }) {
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
      const read = () => (readsC ? asOwnSource(path, flags, target) : { text: irFromFile(path, target, { flags }) });
      const source = /\bmain\b/.test(text) && attempt(read);
      const outcomes = source ? optionSets.map((options) => [options, ...judge(source, target, options)]) : [];
      const [options, outcome, reason = ""] = outcomes.find(([, kind]) => kind !== "passed") ?? [{}, "passed"];
      // Only a program that fails needs clang's verdict. One that counts on the optimizer is judged by its -O2 alone.
      const clangPasses = (...more) =>
        attempt(() =>
          passes(buildWithClang(path, target, { flags: ["-O2", ...more, ...flags], inputs: ["-latomic"] }), target),
        );
      if (!source || (outcome !== "passed" && !clangPasses())) {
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
