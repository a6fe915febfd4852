// Csmith programs go through clang's front end and our optimizer, and must print under lli what they did without it.
// Usage: node tests/sweeps/csmith-passes.mjs [PROGRAMS [FIRST-SEED]]
import { dirname } from "node:path";
import { randomPassOrder } from "../passes/tangled-runs.mjs";
import { compile, describeDiagnostics, irFromC, runTool, scratchPath, tryTool } from "../support/index.mjs";

const [programs = 200, firstSeed = 1] = process.argv.slice(2).map(Number);
const run = (input, timeout) => tryTool("lli-22", ["-jit-kind=mcjit", "-O0"], { input, timeout });

const tally = { passed: 0, failed: 0, slow: 0 };
for (let seed = firstSeed; seed < firstSeed + programs; seed++) {
  // Csmith leaves a file in its working directory.
  const source = runTool("csmith", ["--seed", String(seed), "--max-funcs", "5"], { cwd: dirname(scratchPath("")) });
  const ir = irFromC(source, "x86-64", { flags: ["-I/usr/include/csmith", ...(seed % 4 === 0 ? ["-g"] : [])] });
  const before = run(ir, 2000);
  if (before.status !== 0) {
    tally.slow += 1;
    continue;
  }
  for (const passes of ["default<O2>", `sroa,${randomPassOrder(seed)},default<O2>`]) {
    const result = compile(ir, { passes, emit: "ir", verifyEach: true });
    const after = result.status === "ok" ? run(result.output, 30_000) : { stderr: describeDiagnostics(result) };
    const isRight = after.stdout === before.stdout && after.stderr === "";
    tally[isRight ? "passed" : "failed"] += 1;
    if (!isRight) {
      console.log(`seed ${seed} with ${passes}: ${after.stderr.slice(0, 400) || "another result"}`);
    }
  }
}
console.log(`programs that run too long to be compared: ${tally.slow}`);
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed === 0 && tally.passed > 0 ? 0 : 1;
