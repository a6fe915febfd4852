// Prints each figure of tests/bench/figures, or those that are named. A figure is a module that exports its `title` and
// `measure()`, which gives a table as rows of named cells.
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { basename, join } from "node:path";
import { findFiles, root, runTool } from "../support/tools.mjs";
import { drawChart } from "./chart.mjs";
import { goals } from "./goals.mjs";

function formatTable(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const lines = [columns, ...rows.map((row) => columns.map((column) => String(row[column] ?? "")))];
  const widths = columns.map((_, index) => Math.max(...lines.map((line) => line[index].length)));
  const pad = (cell, index) => (index === 0 ? cell.padEnd(widths[index]) : cell.padStart(widths[index]));
  return lines.map((line) => `  ${line.map(pad).join("  ")}`).join("\n");
}

const figures = new Map(findFiles(["tests/bench/figures"], /\.mjs$/).map((path) => [basename(path, ".mjs"), path]));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : [...figures.keys()];
const unknown = chosen.find((name) => !figures.has(name));
if (unknown) {
  console.error(`error: there is no figure '${unknown}'; choose from ${[...figures.keys()].join(", ")}`);
  process.exit(2);
}

const [llvm] = /LLVM version \S+/.exec(runTool("llc-22", ["--version"]));
console.log(`${cpus()[0].model}, Node ${process.version}, ${llvm}`);
for (const name of chosen) {
  const { title, measure } = await import(join(root, figures.get(name)));
  console.log(`\n${name}: ${title}\n\n${formatTable(await measure())}`);
}
if (goals.length > 0) {
  console.log(`\nThe goals. Means are geometric.\n\n${formatTable(goals.map(({ row }) => row))}`);
}

const panels = [
  { figure: "Compile speed at -O2, x86-64", heading: "Compile speed at -O2; more is better" },
  { figure: "Run time, x86-64", heading: "Run time of the code; less is better" },
].map(({ figure, heading }) => ({ heading, peer: "LLVM", ...goals.find(({ row }) => row.figure === figure) }));
if (panels.every(({ results }) => results)) {
  writeFileSync(join(root, "build/performance.svg"), drawChart(panels));
  console.log("\nThe chart is in build/performance.svg.");
}
