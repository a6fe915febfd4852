// probe.mjs FILE: compiles a file in a process of its own, and prints the bytes of the compiler's memory. A wasm memory
// never shrinks, so that is the compile's peak.
import { readFileSync } from "node:fs";
import { load } from "passlens";
import { watchMemories } from "../support/wasm-memory.mjs";

const memories = watchMemories();
const { status, diagnostics } = (await load()).compileToBytes(readFileSync(process.argv[2]));
if (status !== "ok") {
  throw new Error(diagnostics[0].message);
}
console.log(memories[0].buffer.byteLength);
