// Opens the logs that clang, opt, llc and rustc write for the benchmark's programs, in LLVM 22 and in an older one.
// Usage: logs.mjs [PROGRAM...]
import { join } from "node:path";
import { load } from "passlens";
import { programsFor } from "../bench/programs.mjs";
import { checkLog, clangLog, irOf, llcLog, olderLlvm, optLog, rustLog, scoreMatching } from "../logs/logs.mjs";
import { root, runTool } from "../support/tools.mjs";

const compiler = await load();
const wanted = process.argv.slice(2);

/** A whole module after each pass on each function would take gigabytes. */
function withModuleScope(ir) {
  return ["-print-module-scope", `-filter-print-funcs=${/^define [^@]*@"?([^"(]+)/m.exec(ir)[1]}`];
}

function* logsOfIr(version, ir) {
  yield [`opt-${version} -print-changed`, () => optLog(version, ir, "-O2", "-print-changed")];
  yield [
    `opt-${version} -print-after -print-module-scope`,
    () => optLog(version, ir, "-O2", "-print-after=sroa,licm,inline", ...withModuleScope(ir)),
  ];
  const optimized = () => runTool(`opt-${version}`, ["-O2", "-S"], { input: ir });
  yield [`llc-${version} -print-after-all`, () => llcLog(version, optimized(), "-print-after-all")];
}

function* logsOf({ name, clangArguments, frontEnd }) {
  if (!clangArguments) {
    yield ["rustc -print-after-all", () => rustLog(join(root, `tests/bench/programs/${name}.rs`), "-print-after-all")];
    yield* logsOfIr(22, frontEnd().ir);
    return;
  }
  const source = [...(clangArguments.at(-1).endsWith(".cpp") ? ["-std=gnu++20"] : []), ...clangArguments];
  for (const version of [22, olderLlvm]) {
    yield [`clang-${version} -print-after-all`, () => clangLog(version, "-print-after-all", ...source)];
    yield* logsOfIr(version, irOf(version, ...source));
  }
}

const totals = { logs: 0, megabytes: 0, dumps: 0, listings: 0, failures: 0 };
for (const program of programsFor("x86-64").filter(({ name }) => wanted.length === 0 || wanted.includes(name))) {
  for (const [tool, write] of logsOf(program)) {
    try {
      const log = write();
      const { dumps, listings } = checkLog(compiler, log);
      const megabytes = Math.round(log.length / 1e6);
      console.log(`${program.name}, ${tool}: ${megabytes} MB, ${dumps} dumps, ${listings} listings`);
      for (const [key, count] of Object.entries({ logs: 1, megabytes, dumps, listings })) {
        totals[key] += count;
      }
    } catch (error) {
      console.log(`FAILED ${program.name}, ${tool}: ${error.message.slice(0, 1500)}`);
      totals.failures++;
    }
  }
  if (program.clangArguments) {
    const [named, numbered] = ["-fno-discard-value-names", "-fdiscard-value-names"].map((flag) =>
      clangLog(22, flag, "-print-changed=quiet", ...program.clangArguments),
    );
    console.log(`${program.name}, matching without names:`, scoreMatching(compiler, named, numbered));
  }
}
console.log(totals);
process.exitCode = totals.failures > 0 ? 1 : 0;
