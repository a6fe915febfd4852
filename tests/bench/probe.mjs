// probe.mjs FILE TURNS: compiles a file in a process of its own, and prints the best time and the compiler's memory.
// A wasm memory never shrinks, so its size after the first compile is that compile's peak.
import { readFileSync } from "node:fs";
import { load } from "passlens";
import { watchMemories } from "../support/wasm-memory.mjs";

const memories = watchMemories();
const compiler = await load();
const source = readFileSync(process.argv[2]);
const result = { time: Number.POSITIVE_INFINITY };
for (let turn = 0; turn < Number(process.argv[3]); turn++) {
  const start = performance.now();
  const { status, diagnostics } = compiler.compileToBytes(source);
  if (status !== "ok") {
    throw new Error(diagnostics[0].message);
  }
  result.time = Math.min(result.time, performance.now() - start);
  result.bytes ??= memories[0].buffer.byteLength;
}
console.log(JSON.stringify(result));
