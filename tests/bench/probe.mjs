// probe.mjs FILE REPEATS: compiles a file in a process of its own, and prints the best time and the compiler's memory.
// A small file is timed several compiles at once, so that it meets as many interruptions as a large one.
// A wasm memory never shrinks, so its size after the first compile is that compile's peak.
import { readFileSync } from "node:fs";
import { load } from "passlens";
import { watchMemories } from "../support/wasm-memory.mjs";
import { bestTimes } from "./measure.mjs";

const memories = watchMemories();
const compiler = await load();
const source = readFileSync(process.argv[2]);
const repeats = Number(process.argv[3]);

function compile() {
  const { status, diagnostics } = compiler.compileToBytes(source);
  if (status !== "ok") {
    throw new Error(diagnostics[0].message);
  }
}

compile();
const bytes = memories[0].buffer.byteLength;
const [time] = bestTimes([() => Array.from({ length: repeats }, compile)], 12);
console.log(JSON.stringify({ time: time / repeats, bytes }));
