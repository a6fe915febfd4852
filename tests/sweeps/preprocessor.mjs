// Our preprocessor's tokens against clang's, on outside C.
// Usage: node tests/sweeps/preprocessor.mjs [GROUP...]
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { findGccTests, findSqlite } from "../../build-scripts/toolchain.mjs";
import { comparerWithClang, refusedByBoth, systemFolders } from "../preprocess/tokens.mjs";
import { root, runTool, scratchPath } from "../support/tools.mjs";

const sourcesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".c"))
    .map((name) => join(folder, name));

/** gcc's tests of its own preprocessor that clang is no oracle for, by the reason. */
const leftOut = {
  "clang prints two colons with nothing between them": "avoidpaste1 avoidpaste2 c2x-scope-2",
  "clang refuses what we take": "_Pragma1 escape-1 if-oppr2 paste16 pr34692 pr35322 ucs vararg4",
  "we refuse #import, and a line's number over 32 bits": "import1 import2 line9",
  "we write a universal character name as UTF-8": "ucnid-2 ucnid-4 ucnid-5",
  "a string is not closed": "multiline",
};

function csmithProgram(seed) {
  const path = scratchPath("csmith.c");
  runTool("csmith", ["--seed", `${seed}`, "--max-funcs", "4", "-o", path], { cwd: join(path, "..") });
  return path;
}

const groups = {
  torture: () => [sourcesIn(join(findGccTests(), "gcc.c-torture/execute")), []],
  "gcc-cpp"() {
    const names = Object.values(leftOut).join(" ").split(" ");
    return [sourcesIn(join(findGccTests(), "gcc.dg/cpp")).filter((path) => !names.includes(basename(path, ".c"))), []];
  },
  csmith: () => [Array.from({ length: 100 }, (_, seed) => csmithProgram(seed)), ["-I/usr/include/csmith"]],
  benchmark: () => [sourcesIn(join(root, "tests/bench/programs")), systemFolders],
  sqlite: () => [sourcesIn(findSqlite()), systemFolders],
};

const compare = comparerWithClang();
let [passed, failed] = [0, 0];
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(groups)) {
  const [paths, flags] = groups[name]();
  const outcomes = compare(paths, flags);
  const differences = outcomes.filter((outcome) => outcome && outcome !== refusedByBoth);
  const same = outcomes.filter((outcome) => !outcome).length;
  const refused = outcomes.length - same - differences.length;
  console.log([...differences, `${name}: ${same} are the same, and both refuse ${refused}`].join("\n"));
  passed += same;
  failed += differences.length;
}
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed === 0 ? 0 : 1;
