// The loop and memory passes on programs that are made for them. Each must print under lli what it did before.
import assert from "node:assert/strict";
import { test } from "node:test";
import { generateIdioms } from "../generate/idioms.mjs";
import { compile, describeDiagnostics, irFromC, runTool } from "../support/index.mjs";

const run = (input) => runTool("lli-22", ["-jit-kind=mcjit", "-O0"], { input });

const passLists = [
  "default<O2>",
  "default<O2>,loop-versioning,loop-peel,loop-unroll<runtime=24>,default<O2>",
  "memcpyopt,dse,gvn-hoist,gvn,gvn-sink,memcpyopt,dse",
  "mem2reg,function-attrs,memcpyopt,indvars,loop-idiom,loop-deletion,gvn-sink,gvn,licm,dse,loop-reduce",
  "mem2reg,instcombine,function-attrs,loop-rotate,simplifycfg,loop-idiom,gvn-hoist,indvars,licm,gvn,memcpyopt,dse",
];

const rewrites = [
  /last value is computed/,
  /with a memset before/,
  /with a memmove before/,
  /ctpop gives/,
  /ctlz gives/,
  /strlen gives/,
  /is now built in/,
  /now reads the original/,
  /overwrites it/,
  /only on the way from/,
  /^hoisted .* every way on/,
  /^sank .* every way there/,
];

test("sums, fills, copies and like branches keep their results", () => {
  const messages = [];
  const [first, count] = (process.env.PASSLENS_IDIOM_SEEDS ?? "1 2").split(" ").map(Number);
  for (let seed = first; seed < first + count; seed++) {
    const ir = irFromC(generateIdioms(seed, 30), "x86-64");
    const expected = run(ir);
    for (const passes of passLists) {
      const result = compile(ir, { passes, emit: "ir", remarks: true, verifyEach: true });
      assert.equal(result.status, "ok", `${passes} on seed ${seed}: ${describeDiagnostics(result)}`);
      assert.equal(run(result.output), expected, `${passes} on seed ${seed}`);
      messages.push(...result.remarks.map(({ message }) => message));
    }
  }
  assert.deepEqual(
    rewrites.filter((rewrite) => !messages.some((message) => rewrite.test(message))),
    [],
  );
});
