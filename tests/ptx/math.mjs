// The runtime's mathematics against the host's libm in `long double`.
import assert from "node:assert/strict";
import { randomSource } from "../generate/tangled.mjs";
import { compileOrThrow, runTool, scratchFile, scratchPath } from "../support/index.mjs";

/** The bounds that docs/ptx.md states, in units in the last place: for `float`, and for `double` if we have it. */
export const bounds = {
  ...{ sqrt: [0.5, 0.5], fmod: [0, 0], exp: [1.5, 1.5], exp2: [1, 1.5], exp10: [1, 1.5], pow: [3, 1.5] },
  ...{ log: [1, 1], log2: [1, 1], log10: [2, 1], sin: [2, 3], cos: [2, 3], tan: [4, 5] },
  ...{ sinh: [2, 3], cosh: [2, 3], tanh: [2, 3], asin: [2, 3], acos: [2, 3], atan: [2, 3], atan2: [2, 3] },
  ...{ expm1: [2], log1p: [2], erf: [2], cbrt: [1], hypot: [2] },
};
const samples = Number(process.env.PASSLENS_MATH_SAMPLES ?? 3072);
const isBinary = (name) => /^(pow|fmod|atan2|hypot)$/.test(name);
const formats = [
  { type: "float", Type: Float32Array, suffix: "f", precision: 24, highest: 127 },
  { type: "double", Type: Float64Array, suffix: "", precision: 53, highest: 1023 },
];

// For each pair of doubles it writes the result as a sum of two.
const reference = scratchPath("reference");
const calls = Object.keys(bounds).map(
  (name) => `if (!strcmp(words[1], "${name}")) exact = ${name}l(pair[0]${isBinary(name) ? ", pair[1]" : ""});`,
);
const program = `#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>
#include <string.h>
int main(int count, char** words) {
  for (double pair[2]; fread(pair, sizeof pair, 1, stdin) == 1; fwrite(pair, sizeof pair, 1, stdout)) {
    long double exact = 0;
    ${calls.join("\n")}
    pair[0] = exact;
    pair[1] = isfinite(pair[0]) ? exact - pair[0] : 0;
  }
}`;
runTool("clang-22", [scratchFile("reference.c", program), "-lm", "-o", reference]);

function drawInputs(name, { Type, precision, highest }) {
  const { below } = randomSource(name.length);
  const unit = () => (below(2 ** 26) * 2 ** 27 + below(2 ** 27)) / 2 ** 52 - 1;
  const least = 2 ** (2 - highest - precision);
  const special = [0, 1, 2, 3, 0.5, least, 2 ** highest, Number.POSITIVE_INFINITY, Number.NaN].flatMap((x) => [x, -x]);
  const draws = [
    () => unit(),
    () => unit() * 10,
    () => unit() * highest * 0.75,
    () => 1 + unit() * 2 ** -below(precision),
    () => (below(2 ** below(30)) * Math.PI) / 2,
    () => unit() * 2 ** (below(2 * highest + precision) - highest - precision + 1),
  ];
  const pairs = special.flatMap((x) => special.map((y) => [x, y]));
  while (pairs.length < samples) {
    const x = draws[below(draws.length)]();
    // Half of the powers have results from all over the format's range.
    pairs.push(
      name === "pow" && below(2)
        ? [Math.abs(x), (unit() * highest) / Math.log2(Math.abs(x))]
        : [x, draws[below(draws.length)]()],
    );
  }
  return new Type(pairs.flat());
}

export function kernelFor(name, callee, type, flags = "") {
  const call =
    callee === "frem"
      ? `frem ${type} %x, %y`
      : `call ${flags} ${type} @${callee}(${type} %x${isBinary(name) ? `, ${type} %y` : ""})`;
  return `define ptx_kernel void @apply(ptr %in, ptr %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %first = shl i32 %block, 5
  %index = add i32 %first, %thread
  %x.place = getelementptr [2 x ${type}], ptr %in, i32 %index, i32 0
  %y.place = getelementptr [2 x ${type}], ptr %in, i32 %index, i32 1
  %x = load ${type}, ptr %x.place
  %y = load ${type}, ptr %y.place
  %result = ${call}
  %place = getelementptr ${type}, ptr %out, i32 %index
  store ${type} %result, ptr %place
  ret void
}`;
}

/** How far from the exact `high + low` a result may be. NaN where it must be just what `high` rounds to. */
function slackFor(high, bound, { Type, precision, highest }) {
  const exponent = Math.max(Math.floor(Math.log2(Math.abs(high))), 1 - highest);
  return Number.isFinite(Type.of(high)[0]) && high !== 0 ? bound * 2 ** (exponent - precision + 1) : Number.NaN;
}

function errorOf(found, high, low, format) {
  const lastPlace = slackFor(high, 1, format);
  if (Number.isNaN(lastPlace) || !Number.isFinite(found)) {
    return Object.is(found, format.Type.of(high)[0]) ? 0 : Number.POSITIVE_INFINITY;
  }
  return Math.abs(found - high - low) / lastPlace;
}

/** For each format, the kernel's PTX under each of the function's names. */
export function kernelsFor(name) {
  const intrinsics = bounds[name].length === 1 ? [] : [name === "fmod" ? "frem" : `llvm.${name}`];
  return formats.slice(0, bounds[name].length).map(({ type, suffix }) => {
    const names = [...intrinsics, name + suffix, `__nv_${name}${suffix}`];
    return names.map((callee) => compileOrThrow(kernelFor(name, callee, type), { target: "ptx" }));
  });
}

/** For each format, a launch whose second buffer gets the results, and { high, low, slack } for each of those. */
export function accuracyCases(name) {
  return kernelsFor(name).map(([ptx], index) => {
    const format = formats[index];
    const inputs = drawInputs(name, format);
    const bytes = runTool(reference, [name], {
      input: Buffer.from(Float64Array.from(inputs).buffer),
      encoding: "buffer",
    });
    const sums = new Float64Array(Uint8Array.from(bytes).buffer);
    const exact = Array.from({ length: samples }, (_, at) => ({
      high: sums[at * 2],
      low: sums[at * 2 + 1],
      slack: slackFor(sums[at * 2], bounds[name][index], format),
    }));
    const buffers = [inputs, new format.Type(samples)];
    return {
      format,
      ptx,
      exact,
      options: { grid: samples / 32, block: 32, arguments: buffers, stepLimit: 2 ** 31 - 1 },
    };
  });
}

/** Throws if the function is past its bound, and describes its worst result in each format. */
export function checkAccuracy(name, launch) {
  return accuracyCases(name).map(({ format, ptx, exact, options }, index) => {
    const { diagnostics, buffers } = launch(ptx, options);
    assert.deepEqual(diagnostics, []);
    const errors = exact.map(({ high, low }, at) => errorOf(buffers[1][at], high, low, format));
    const worst = errors.reduce((best, error, at) => (error > errors[best] ? at : best), 0);
    const report = `${format.type} ${name}(${buffers[0].subarray(worst * 2, worst * 2 + 2)}) gives ${buffers[1][worst]}, off by ${errors[worst]}`;
    assert.ok(errors[worst] <= bounds[name][index], report);
    return report;
  });
}
