// Generated programs: tangled control flow against lli, and operations against exact arithmetic. They run on the
// simulator, unless another `launch` is given.
import assert from "node:assert/strict";
import { generateTangled } from "../generate/tangled.mjs";
import { check } from "../legalize/harness.mjs";
import { floatSuite, formatsOf, integerSuite, vectorSuite } from "../legalize/suites.mjs";
import { compileOrThrow, describeDiagnostics, runTool, launch as simulate } from "../support/index.mjs";
import { llcPtx, mainAsKernel } from "./tools.mjs";

/** The last two keep the generator's own control flow, and put its phis straight before the machine passes. */
export const tangledSettings = [
  {},
  { disable: ["unique-def"] },
  { optLevel: 0 },
  { passes: "mem2reg" },
  { passes: "mem2reg", disable: ["coalesce"] },
];

function printedBy(ptx, launch) {
  const result = launch(ptx, { stepLimit: 2 ** 30 });
  assert.equal(describeDiagnostics(result), "");
  return result.output;
}

export function checkTangled(seed, count, { provesSimulator = false, launch = simulate } = {}) {
  const source = generateTangled(seed, { count, invokes: false });
  const expected = runTool("lli-22", ["-jit-kind=mcjit", "-O0"], { input: source });
  const kernel = mainAsKernel(source);
  if (provesSimulator) {
    assert.equal(printedBy(llcPtx(kernel), launch), expected, `llc's PTX from seed ${seed}`);
  }
  for (const options of tangledSettings) {
    const printed = printedBy(compileOrThrow(kernel, { target: "ptx", ...options }), launch);
    assert.equal(printed, expected, `seed ${seed} with ${JSON.stringify(options)}`);
  }
}

// A thread runs one trial. Its header is a function's number and the sizes of three operands and of the result.
const driver = `
define ptx_kernel void @drive(ptr %inputs, ptr %places, ptr %results) {
  %trial = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %place = getelementptr [2 x i32], ptr %places, i32 %trial
  %offsets = load [2 x i32], ptr %place
  %start = extractvalue [2 x i32] %offsets, 0
  %end = extractvalue [2 x i32] %offsets, 1
  %header = getelementptr i8, ptr %inputs, i32 %start
  %fields = load [3 x i32], ptr %header, align 1
  %number = extractvalue [3 x i32] %fields, 0
  %size0 = extractvalue [3 x i32] %fields, 1
  %size1 = extractvalue [3 x i32] %fields, 2
  %p0 = getelementptr i8, ptr %header, i32 20
  %p1 = getelementptr i8, ptr %p0, i32 %size0
  %p2 = getelementptr i8, ptr %p1, i32 %size1
  %out = getelementptr i8, ptr %results, i32 %end
  %entry = getelementptr ptr, ptr @cases, i32 %number
  %case = load ptr, ptr %entry
  call void %case(ptr %p0, ptr %p1, ptr %p2, ptr %out)
  ret void
}
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
`;

/** As tests/legalize/driver.c: a line of hexadecimal digits for each trial of the input. */
function runTrials(ptx, input, launch) {
  const [places, ends] = [[], [0]];
  for (let start = 0; start < input.length; ) {
    const sizes = [1, 2, 3, 4].map((field) => input.readUInt32LE(start + field * 4));
    places.push(start, ends.at(-1));
    ends.push(ends.at(-1) + sizes[3]);
    start += 20 + sizes[0] + sizes[1] + sizes[2];
  }
  const buffers = [input, new Uint32Array(places), new Uint8Array(ends.at(-1))];
  const result = launch(ptx, { grid: ends.length - 1, arguments: buffers, stepLimit: 2 ** 31 - 1 });
  const finished = ends.slice(1, result.status === "ok" ? undefined : 1 + (result.error?.block[0] ?? 0));
  const lines = finished.map((end, trial) =>
    Buffer.from(result.buffers[2].slice(ends[trial], end).reverse()).toString("hex"),
  );
  return { stdout: lines.map((line) => `${line}\n`).join(""), signal: describeDiagnostics(result) };
}

/** Gives { trials, failures }, as `check` of the legalizer's harness does. */
export function checkOperations(operations, { launch = simulate, ...options } = {}) {
  return check(operations, "ptx", { ...options, driver, execute: (ptx, input) => runTrials(ptx, input, launch) });
}

export const widthsForGpu = [1, 2, 7, 8, 9, 15, 16, 17, 24, 31, 32, 33, 48, 63, 64, 65, 96, 127, 128, 131, 256];

/** Checks that each throw on a failure: of so many tangled programs, of integers of these widths, floats and vectors. */
export function generatedChecks(programs, widths, launch = simulate, { withFloats = true } = {}) {
  const batch = 50;
  const seeds = Array.from({ length: Math.ceil(programs / batch) }, (_, index) => index * batch);
  const exact = (makeSuite, options) => () => {
    const { failures } = checkOperations(makeSuite(), { ...options, launch });
    assert.ok(failures.length === 0, failures.join("\n"));
  };
  return [
    ...seeds.map((seed) => () => checkTangled(seed, batch, { launch })),
    ...widths.map((bits) => exact(() => integerSuite(bits), { disable: bits % 2 === 0 ? [] : ["unique-def"] })),
    ...formatsOf("ptx")
      .filter(({ name }) => withFloats && name !== "ppc_fp128")
      .map((format) => exact(() => floatSuite(format, "ptx"), { trials: 60 })),
    ...["i1", "i8", "i16", "i32", "i64", ...(withFloats ? ["half", "float", "double"] : [])].flatMap((element) =>
      [1, 2, 3, 4, 8].map((lanes) => exact(() => vectorSuite(element, lanes, "ptx"), { trials: 4 })),
    ),
  ];
}

/** Runs checks to the end, prints each failure and the counts, and sets the exit status. */
export function runChecks(checks) {
  let failed = 0;
  for (const runCheck of checks) {
    try {
      runCheck();
    } catch (error) {
      console.log(error.message.slice(0, 3000));
      failed += 1;
    }
  }
  console.log(`${checks.length - failed} passed, ${failed} failed`);
  process.exitCode = failed === 0 ? 0 : 1;
}
