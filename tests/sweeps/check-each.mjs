// Runs C programs in the interpreter: the front end's IR and LLVM's optimized IR with --check-each, and legal IR.
// It fails if a pass is accused, and lists the programs that are, since only a reader can tell whether they deserve it.
// Usage: node tests/sweeps/check-each.mjs FILE.c... [-- CLANG-FLAG...]
import { compile, cpuTargets, interpret, irFromFile } from "../support/index.mjs";

const words = process.argv.slice(2);
const end = words.includes("--") ? words.indexOf("--") : words.length;
const flags = words.slice(end + 1);
const stepLimit = 1e6;

/** Nothing, if clang refuses the program. */
function formsOf(path, target) {
  try {
    const optimized = irFromFile(path, target, { flags, optimized: true });
    return [
      ["the front end's", irFromFile(path, target, { flags }), true],
      ["optimized", optimized, true],
      ["legal", compile(optimized, { emit: "legal-ir" }).output, false],
    ];
  } catch {
    return [];
  }
}

const counts = {};
const targets = cpuTargets();
for (const [index, path] of words.slice(0, end).entries()) {
  const target = targets[index % targets.length];
  for (const [form, ir, checkEach] of formsOf(path, target)) {
    const { status, ending = status, diagnostics } = interpret(ir, { checkEach, stepLimit });
    counts[ending] = (counts[ending] ?? 0) + 1;
    if (status === "internal" || ending === "undefined") {
      console.log(`${path}, ${form} IR for ${target}: ${diagnostics.at(-1).message}`);
    }
  }
}
console.log(counts);
process.exitCode = counts.internal ? 1 : 0;
