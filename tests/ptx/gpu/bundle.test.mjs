// check.py, with stand-ins for the CUDA driver and for NVIDIA's tools. Each kind of check must pass, and must fail.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compileOrThrow, launch, root, runTool, scratchPath, tryTool } from "../../support/index.mjs";
import { Bundle } from "./bundle.mjs";

const tools = scratchPath("stand-ins");
mkdirSync(tools);
runTool("clang-22", ["-shared", "-fPIC", join(root, "tests/ptx/gpu/stand_in.c"), "-o", join(tools, "libcuda.so.1")]);
const metric = (kind, operation, value) =>
  `echo '"0","l1tex__t_${kind}_pipe_lsu_mem_global_op_${operation}.sum","","${value}"'`;
const scripts = {
  nvcc: 'cp "$4" "$6"',
  ncu: [
    `shift 5; "$@"; echo '==PROF== Connected'; echo '"ID","Metric Name","Metric Unit","Metric Value"'`,
    ...[
      metric("requests", "ld", 2),
      metric("sectors", "ld", 2),
      metric("requests", "st", 1),
      metric("sectors", "st", 1),
    ],
  ].join("\n"),
  "compute-sanitizer": 'shift 2; "$@"; echo "========= RACECHECK SUMMARY: $(grep -c racing "$2") hazards displayed"',
};
for (const [name, text] of Object.entries(scripts)) {
  writeFileSync(join(tools, name), `#!/bin/sh\nset -e\n${text}\n`, { mode: 0o755 });
}

const ptx = compileOrThrow(
  `extern "C" __global__ void saxpy(int n, float a, const float* x, float* y) { y[threadIdx.x] += a * x[threadIdx.x]; }`,
  { language: "cuda", target: "ptx" },
);
const optionsFor = (x) => ({
  block: x.length,
  arguments: [x.length, 2, Float32Array.from(x), new Float32Array(x.length)],
});
const options = optionsFor([1, 2, Number.NaN, 3e38]);
const printed = ["1 1 1, 4 1 1, 0"];

function check(fill, environment = {}) {
  const folder = scratchPath("bundle");
  const bundle = new Bundle(folder);
  fill(bundle);
  bundle.finish();
  const env = { ...process.env, LD_LIBRARY_PATH: tools, PATH: `${tools}:${process.env.PATH}`, ...environment };
  const { status, stdout, stderr } = tryTool("python3", [join(folder, "check.py")], { env });
  return { status, text: stdout + stderr };
}

function addAll(bundle, isRight) {
  const near = [2, isRight ? 4.05 : 4.2, Number.NaN, 6e38].map((high, at) => ({
    high,
    low: 0,
    slack: at < 2 ? 0.1 : Number.NaN,
  }));
  bundle.addResults("near", ptx, options, { 3: near }, printed);
  bundle.addResults("bytes", ptx, options, { 2: Float32Array.of(1, isRight ? 2 : 3) }, printed);
  bundle.addResults("printed", ptx, options, {}, isRight ? printed : []);
  const large = optionsFor(Array(40000).fill(1));
  bundle.addTiming("timed", ptx, { ...large, block: 32 }, isRight ? ptx : `${ptx}// quick`, true);
  const counted = optionsFor(Array(isRight ? 8 : 32).fill(1));
  bundle.addCounts("counted", ptx, counted, launch(ptx, counted).accesses);
  bundle.addRace("racing", `${ptx}// racing`, options, isRight);
  bundle.addRace("ordered", ptx, options, !isRight);
}

test("a bundle whose expectations hold passes", () => {
  const { status, text } = check((bundle) => addAll(bundle, true));
  assert.equal(status, 0, text);
  assert.match(text, /results: 3 passed.*timed: 1\.0000 ms.*counts: 1 passed.*races: 2 passed.*held out: 1\.00/s);
});

test("each wrong result, time, count and race is named", () => {
  const { status, text } = check((bundle) => addAll(bundle, false));
  assert.equal(status, 1, text);
  const reports = [
    ...[/near .*element 1 of buffer 3 is 4\.0, not 4\.2/, /bytes .*byte 6 of buffer 2/, /printed .*printed 1 lines/],
    ...[/held out: 2\.00/, /counted .*sectors\S+ld\.sum is 2, and we count 8/],
    ...[/racing .*1 hazards, and we find no race/, /ordered .*0 hazards, and we find a race/],
  ];
  for (const report of reports) {
    assert.match(text, report);
  }
});

test("a slow time alone fails, and having no GPU is told apart", () => {
  const slow = (bundle) => bundle.addTiming("timed", ptx, options, `${ptx}// quick`, false);
  assert.equal(check(slow).status, 1);
  const { status, text } = check(slow, { STAND_IN_HAS_NO_GPU: "1" });
  assert.equal(status, 2);
  assert.match(text, /no GPU to run on/);
});
