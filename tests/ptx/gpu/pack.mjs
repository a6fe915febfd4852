// npm run pack-gpu -- FOLDER [PART...]
// Fills a folder in which `python3 check.py` checks a real GPU, on a machine with neither Node nor clang.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { kernelFiles, kernelsOf, ourPtx, sourceOf } from "../../bench/kernels.mjs";
import { compileOrThrow, describeDiagnostics, launch } from "../../support/index.mjs";
import { filesForLlc, kernelCases, kernelSettings } from "../cases.mjs";
import { generatedChecks, widthsForGpu } from "../generated.mjs";
import { accuracyCases, bounds } from "../math.mjs";
import { cudaIr } from "../tools.mjs";
import { Bundle } from "./bundle.mjs";

function packKernels(bundle) {
  for (const [file, kernels] of Object.entries(kernelCases)) {
    for (const [level, settings] of kernelSettings) {
      const ptx = compileOrThrow(cudaIr(file, level), { target: "ptx", ...settings });
      for (const { name, options, expected, tolerance, printed } of kernels) {
        const buffers = Object.entries(expected).map(([position, values]) => {
          const Type = options.arguments[position].constructor;
          if (Type !== Float32Array && Type !== Float64Array) {
            return [position, Type.from(values)];
          }
          const slack = tolerance * Math.max(...values.map(Math.abs));
          return [position, values.map((high) => ({ high, low: 0, slack }))];
        });
        const title = `${name} at ${level} with ${JSON.stringify(settings)}`;
        bundle.addResults(title, ptx, options, Object.fromEntries(buffers), printed);
      }
    }
  }
}

function packMathematics(bundle) {
  for (const name of Object.keys(bounds)) {
    for (const { format, ptx, options, exact } of accuracyCases(name)) {
      bundle.addResults(`${format.type} ${name}`, ptx, options, { 1: exact });
    }
  }
}

// Each check first holds the simulator to its oracle. Floats are left out, since a GPU may choose other NaNs.
function packGenerated(bundle) {
  let count = 0;
  const record = (ptx, options) => {
    const result = launch(ptx, options);
    const printed = result.output.split("\n").slice(0, -1);
    bundle.addResults(
      `generated program ${++count}`,
      ptx,
      options,
      result.buffers[2] ? { 2: result.buffers[2] } : {},
      printed,
    );
    return result;
  };
  const [programs, widths] = process.env.PASSLENS_FEW ? [1, [1]] : [500, widthsForGpu];
  for (const check of generatedChecks(programs, widths, record, { withFloats: false })) {
    check();
  }
}

function packTimings(bundle) {
  for (const file of kernelFiles) {
    const ptx = ourPtx(file);
    for (const { name, isHeldOut, optionsFor } of kernelsOf(file)) {
      bundle.addTiming(name, ptx, optionsFor(2048), sourceOf(file), isHeldOut);
    }
  }
}

function packCounts(bundle) {
  const source = readFileSync(new URL("accesses.cu", import.meta.url), "utf8");
  const ptx = compileOrThrow(source, { language: "cuda", target: "ptx" });
  for (const { name } of launch(ptx, { grid: 0 }).kernels) {
    for (const [stride, offset] of [
      [0, 0],
      [1, 0],
      [1, 1],
      [2, 0],
      [3, 0],
      [8, 0],
      [32, 0],
      [33, 0],
    ]) {
      const buffers = [new Uint8Array(1100 * 16), new Uint8Array(1100 * 16)];
      const options = { function: name, block: 32, arguments: [...buffers, stride, offset] };
      const result = launch(ptx, options);
      assert.equal(result.status, "ok", describeDiagnostics(result));
      bundle.addCounts(`${name} at stride ${stride}, offset ${offset}`, ptx, options, result.accesses);
    }
  }
}

// Each kernel that has a barrier, whole and without each one. compute-sanitizer sees only races in shared memory.
function packRaces(bundle) {
  for (const file of filesForLlc) {
    const lines = compileOrThrow(cudaIr(file), { target: "ptx" }).split("\n");
    const variants = new Map();
    for (const [index, line] of lines.entries()) {
      if (/^\s*bar(?:rier)?\.sync/.test(line)) {
        const [, name] = /entry (\w+)/.exec(lines.findLast((text, at) => at < index && /\.entry /.test(text)));
        variants.set(name, [name, lines]).set(`${name} without PTX line ${index + 1}`, [name, lines.with(index, "")]);
      }
    }
    for (const [title, [name, text]] of variants) {
      const { options } = kernelCases[file].find((kernel) => kernel.name === name);
      const { error } = launch(text.join("\n"), options);
      if (!error || (error.kind === "race" && /in shared memory/.test(error.message))) {
        bundle.addRace(title, text.join("\n"), options, Boolean(error));
      }
    }
  }
}

const parts = {
  ...{ kernels: packKernels, mathematics: packMathematics, generated: packGenerated },
  ...{ timings: packTimings, counts: packCounts, races: packRaces },
};
const [folder, ...chosen] = process.argv.slice(2);
if (!folder || chosen.some((name) => !Object.hasOwn(parts, name))) {
  console.error(`usage: npm run pack-gpu -- FOLDER [PART...], with parts from ${Object.keys(parts).join(", ")}`);
  process.exit(2);
}
const bundle = new Bundle(folder);
for (const name of chosen.length > 0 ? chosen : Object.keys(parts)) {
  parts[name](bundle);
}
console.log(`${bundle.finish()} checks are in ${folder}. Copy it to the GPU's machine, and run: python3 check.py`);
