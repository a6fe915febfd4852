// The programs that the tests run and the benchmarks time. `rounds` makes LLVM's build run for about 0.2 s.
// The compiler is never tuned on the held-out ones, so they show how other code fares.
import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import {
  buildWithClang,
  findRustc,
  irFromFile,
  irFromRust,
  machines,
  root,
  runTool,
  scratchPath,
} from "../support/index.mjs";

// The cross compilers find Debian's header-only libraries after their own headers. No product is fused with a sum,
// since a fused one rounds once and two right compilers could then disagree.
const flags = ["-idirafter", "/usr/include", "-ffp-contract=off"];

const list = [
  { file: "stb_image.c", rounds: 40 },
  { file: "stb_image_write.c", rounds: 35 },
  { file: "stb_sprintf.c", rounds: 350 },
  { file: "xxhash.c", rounds: 1400 },
  { file: "bytecode.c", rounds: 200 },
  { file: "trees.c", rounds: 120 },
  { file: "numerics.c", rounds: 300 },
  { file: "json.c", rounds: 1500 },
  { file: "routes.cpp", rounds: 250 },
  { file: "words.rs", rounds: 300 },
  { file: "stb_c_lexer.c", rounds: 600, isHeldOut: true },
  { file: "stb_dxt.c", rounds: 500, isHeldOut: true },
  { file: "stb_image_resize.c", rounds: 300, isHeldOut: true },
  { file: "rays.cpp", rounds: 400, isHeldOut: true },
  { file: "puzzles.rs", rounds: 200, isHeldOut: true },
];

function rustProgram(path) {
  return {
    // Only the host has Rust's standard library.
    runsOn: (target) => target === "x86-64",
    frontEnd: () => irFromRust(readFileSync(path, "utf8")),
    buildOracle() {
      const executable = scratchPath("oracle");
      runTool(findRustc(), ["--edition=2021", path, "-o", executable]);
      return executable;
    },
  };
}

/** What our own front end takes for a C program: the same C, with the system's headers. */
function asOwnSource(path, target) {
  const source = `#pragma STDC FP_CONTRACT OFF\n${readFileSync(path, "utf8")}`;
  return { source, options: { language: "c", path, target, includeDirectory: machines[target].headers } };
}

function clangProgram(path) {
  const linkFlags = extname(path) === ".cpp" ? ["-l:libstdc++.so.6"] : [];
  return {
    runsOn: () => true,
    clangArguments: [...flags, path],
    asC: extname(path) === ".c" ? (target) => asOwnSource(path, target) : undefined,
    frontEnd: (target) => ({ ir: irFromFile(path, target, { flags }), linkFlags }),
    buildOracle: (target) => buildWithClang(path, target, { flags: ["-O0", ...flags], inputs: linkFlags }),
  };
}

/** The programs that run on a target. `frontEnd(target)` gives { ir, linkFlags }, with no optimization done. */
export function programsFor(target) {
  return list
    .map(({ file, rounds, isHeldOut = false }) => {
      const path = join(root, "tests/bench/programs", file);
      const language = extname(file) === ".rs" ? rustProgram(path) : clangProgram(path);
      return { name: file.slice(0, -extname(file).length), rounds, isHeldOut, ...language };
    })
    .filter((program) => program.runsOn(target));
}
