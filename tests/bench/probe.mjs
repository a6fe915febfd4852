// probe.mjs FILE TURNS: compiles a file in a process of its own, and prints the best time and the compiler's memory.
// A wasm memory never shrinks, so its size after the first compile is that compile's peak.
import { readFileSync } from "node:fs";
import { load } from "passlens";

let memory;
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) {
    super(...args);
    memory = Object.values(this.exports).find((item) => item instanceof WebAssembly.Memory);
  }
};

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
  result.bytes ??= memory.buffer.byteLength;
}
console.log(JSON.stringify(result));
