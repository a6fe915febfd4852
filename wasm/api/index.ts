// The package's entry for browsers and workers.
import { lookUpName } from "../demangle/lookup.js";
import { createCompiler } from "./compiler.js";
import type { Compiler } from "./types.js";

export { formatBuffer } from "./buffers.js";
export type * from "./launch-types.js";
export { sourceBytes, sourceText, textBeforeColumn } from "./source.js";
export type * from "./types.js";

async function download(url: URL | string): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) {
    throw new Error(`cannot load the compiler from ${url}: status ${response.status}`);
  }
  return new Uint8Array(await response.arrayBuffer());
}

/** Loads the compiler, from the wasm file beside this one unless `wasm` gives another place, or the file's bytes. */
export async function load({ wasm }: { wasm?: URL | string | Uint8Array } = {}): Promise<Compiler> {
  const location = wasm ?? new URL("./passlens.wasm", import.meta.url);
  return createCompiler(location instanceof Uint8Array ? location : await download(location), lookUpName);
}
