// Passlens compiles its own C++, and the program that results must write what the wasm build writes, byte for byte.
// The first round is at -O2; in each further one, every file gets options of its own, as in a campaign.
// Usage: node tests/sweeps/self-host.mjs [TARGET [ROUNDS]]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { programsFor } from "../bench/programs.mjs";
import { randomOptions } from "../campaign/configuration.mjs";
import { generateMixed } from "../generate/mixed.mjs";
import { randomSource } from "../generate/tangled.mjs";
import {
  assemble,
  clang,
  compile,
  compileOrThrow,
  findFiles,
  flagsFor,
  irFromFile,
  link,
  root,
  scratchFile,
  scratchPath,
  targetNames,
  tryExecutable,
} from "../support/index.mjs";

const [target = "x86-64", rounds = "3"] = process.argv.slice(2);
const flags = ["-std=c++20", "-fPIE", "-ffp-contract=off", `-I${root}`, `-I${join(root, "build/wasm/generated")}`];

const header = scratchPath("common.pch");
clang(target, [
  "-O2",
  ...flags,
  "-x",
  "c++-header",
  "-include",
  "algorithm",
  join(root, "core/ir/builder.h"),
  "-o",
  header,
]);
flags.push("-include-pch", header);

// Most files are as the front end makes them, some have debug information, and some have been through LLVM's -O2.
const modules = findFiles(["core", "targets", "tests/native", "build/wasm/generated"], /\.cpp$/).map((path, index) => {
  const settings = { flags: index % 10 === 1 ? [...flags, "-g"] : flags, optimized: index % 8 === 0 };
  return { path, irPath: scratchFile("module.ll", irFromFile(join(root, path), target, settings)) };
});

const inputs = [
  generateMixed(0, { count: 10 }),
  ...programsFor("x86-64")
    .filter(({ name }) => /sprintf|routes|numerics/.test(name))
    .map((program) => program.frontEnd("x86-64").ir),
  "define i32 @f() {\n  ret i64 0\n}",
];

function build(round) {
  const random = randomSource(round);
  const objects = modules.map(({ path, irPath }) => {
    const options = round === 0 ? { target } : randomOptions(random, target);
    try {
      return assemble(compileOrThrow(readFileSync(irPath), options), target);
    } catch ({ message }) {
      throw new Error(`${path} with ${flagsFor(options).join(" ")}: ${message}`);
    }
  });
  return link("\t.section .note.GNU-stack\n", target, [...objects, "-l:libstdc++.so.6"]);
}

const tally = { passed: 0, failed: 0 };
for (let round = 0; round < Number(rounds); round++) {
  const executable = build(round);
  for (const [index, input] of inputs.entries()) {
    for (const each of targetNames()) {
      const expected = compile(input, { target: each });
      const run = tryExecutable(executable, target, ["-", "--target", each], { input });
      const agrees = !run.signal && run.stdout === expected.output && (run.status === 0) === (expected.status === "ok");
      tally[agrees ? "passed" : "failed"] += 1;
      if (!agrees) {
        console.log(
          `round ${round}, input ${index} for ${each}: ${run.signal ?? run.status} ${run.stderr.slice(0, 300)}`,
        );
      }
    }
  }
  console.log(`round ${round}: ${JSON.stringify(tally)}`);
}
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 ? 0 : 1;
