// The package's entry for browsers and workers.
import { createCompiler } from "./compiler.js";
import type { Compiler } from "./types.js";

export { sourceBytes, textBeforeColumn } from "./source.js";
export type * from "./types.js";

async function download(url: URL | string): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) {
    throw new Error(`cannot load the compiler from ${url}: status ${response.status}`);
  }
  // Compiling during the download needs the right MIME type, which not every file server sends.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/** Loads the compiler, from the wasm file beside this one unless `wasm` gives another place or a compiled module. */
export async function load({ wasm }: { wasm?: URL | string | WebAssembly.Module } = {}): Promise<Compiler> {
  const location = wasm ?? new URL("./passlens.wasm", import.meta.url);
  return createCompiler(typeof location === "string" || location instanceof URL ? await download(location) : location);
}
