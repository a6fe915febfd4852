// Puts tangled programs through pass lists, and compares what they print under lli with what they printed before.
import { generateTangled } from "../generate/tangled.mjs";
import { compile, describeDiagnostics, runTool, tryTool } from "../support/index.mjs";

/** For each cloning pass: pass lists that force it, and the remark that shows that it copied something. */
export const cloningPasses = {
  "loop-peel": { lists: ["loop-peel<count=1>", "loop-peel<count=2>"], mark: /^peeled the first/ },
  "loop-unroll": { lists: ["loop-unroll<count=2>", "loop-unroll<count=3>"], mark: /^unrolled|^replaced the loop/ },
  "loop-unswitch": { lists: ["loop-unswitch<threshold=1000>"], mark: /^made one loop for each/ },
  "loop-versioning": { lists: ["loop-versioning<threshold=1000>"], mark: /^made a copy/ },
  "loop-rotate": { lists: ["loop-rotate<threshold=1000>"], mark: /^moved the loop's test/ },
  "jump-threading": { lists: ["jump-threading<threshold=1000>"], mark: /now goes straight on to/ },
  "tail-duplicate": { lists: ["tail-duplicate<threshold=8>", "tail-duplicate<threshold=20>"], mark: /^copied/ },
};

const everyPass = [
  ...Object.keys(cloningPasses),
  ...Object.values(cloningPasses).map(({ lists }) => lists[0]),
  ..."mem2reg sroa reg2mem instcombine instcombine simplifycfg simplifycfg sccp gvn dse dce inline inline<threshold=1000> function-attrs".split(
    " ",
  ),
  ..."tailcallelim globaldce loop-simplify lcssa licm indvars loop-idiom loop-reduce loop-deletion gvn-hoist gvn-sink memcpyopt".split(
    " ",
  ),
];

export function randomPassOrder(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39;
    return everyPass[(state >>> 8) % everyPass.length];
  };
  return Array.from({ length: 8 }, next).join(",");
}

const lliFlags = ["-jit-kind=mcjit", "-O0"];

/** A module of `count` programs, with what it must print. */
export function makeBatch(seed, count) {
  const source = generateTangled(seed, { count });
  return { seed, source, expected: runTool("lli-22", lliFlags, { input: source }) };
}

/** Gives `fault` if the result is wrong, and how many programs got a remark that matches `mark`. */
export function checkBatch({ seed, source, expected }, passes, mark = /^/) {
  const result = compile(source, { passes, emit: "ir", verifyEach: true, remarks: true });
  const blame = (what) => ({ fault: `${passes} on the batch from seed ${seed}: ${what}`, changed: 0 });
  if (result.status !== "ok") {
    return blame(describeDiagnostics(result));
  }
  const run = tryTool("lli-22", lliFlags, { input: result.output, timeout: 60_000 });
  if (run.stdout !== expected) {
    const lines = run.stdout.split("\n");
    const wrong = expected.split("\n").find((line, index) => line !== lines[index]);
    return blame(`it does not print '${wrong}' ${run.stderr.slice(0, 400)}`);
  }
  const marked = result.remarks.filter((remark) => mark.test(remark.message) && remark.function.startsWith("tangled"));
  return { changed: new Set(marked.map((remark) => remark.function)).size };
}
