import { load } from "passlens";
import { renderPipelinePage } from "passlens/render";
import { shapes } from "../../limits/shapes/index.mjs";
import { recordGoal } from "../goals.mjs";
import { peakBytes } from "../measure.mjs";

export const title = `Warm CPU time on each shape of tests/limits, over that on a tenth of its size; best of 2.
The memory is the wasm's peak on the whole size, at -O2 for x86-64.`;

const compiler = await load();

function compileWith(options) {
  return (ir) => {
    const { status, diagnostics } = compiler.compileToBytes(ir, options);
    if (status !== "ok") {
      throw new Error(diagnostics[0].message);
    }
  };
}

function readSnapshots(ir) {
  const options = { function: "f" };
  for (const { index } of compiler.trace(ir, options).steps.filter(({ changed }) => changed)) {
    compiler.snapshot(ir, options, index);
  }
}

function exportPage(ir) {
  const options = { function: "f" };
  return renderPipelinePage(ir, compiler.trace(ir, options), (step) => compiler.snapshot(ir, options, step));
}

const compiles = {
  "x86-64 -O2": compileWith({}),
  "armv7 -O0": compileWith({ target: "armv7", optLevel: 0 }),
  "ptx -O2": compileWith({ target: "ptx" }),
};
const views = { svg: compileWith({ emit: "svg" }), snapshots: readSnapshots, html: exportPage };
const viewed = ["a row of loops", "a ladder of exits", "a machine of many states"];

async function cpuTime(job, ir, repeats) {
  const start = process.cpuUsage();
  for (let count = 0; count < repeats; count++) {
    await job(ir);
  }
  const { user, system } = process.cpuUsage(start);
  return (user + system) / repeats;
}

/** The small input is timed ten jobs at once, so that it pays for as much garbage as the large one. */
async function growthOf(job, small, large) {
  const best = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
  for (let turn = 0; turn < 2; turn++) {
    best[0] = Math.min(best[0], await cpuTime(job, small, 10));
    best[1] = Math.min(best[1], await cpuTime(job, large, 1));
  }
  return best[1] / best[0];
}

export async function measure() {
  const [rows, results] = [[], []];
  for (const [name, make] of Object.entries(shapes)) {
    const [small, large] = [make(make.size / 10).ir, make().ir];
    const row = { shape: name, size: make.size, memory: `${(peakBytes(large) / 1e6).toFixed(0)} MB` };
    for (const [column, job] of Object.entries(viewed.includes(name) ? { ...compiles, ...views } : compiles)) {
      const value = await growthOf(job, small, large);
      results.push({ name: `${name}, ${column}`, value });
      row[column] = value.toFixed(1);
    }
    rows.push(row);
  }
  recordGoal("Time for ten times a shape", results, { limit: 13, worstLimit: 13, aim: 10 });
  return rows;
}
