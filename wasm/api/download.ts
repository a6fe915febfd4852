// The compiler for a browser, without the reader of logs. A bundle that takes only this is the smaller for it.
import { lookUpName } from "../demangle/lookup.js";
import { createCompiler } from "./compiler.js";
import type { Compiler, LoadOptions } from "./types.js";

async function download(url: URL | string | Uint8Array): Promise<Uint8Array> {
  if (url instanceof Uint8Array) {
    return url;
  }
  const response = await fetch(url);
  if (!response.ok) {
    throw new Error(`cannot load the compiler from ${url}: status ${response.status}`);
  }
  return new Uint8Array(await response.arrayBuffer());
}

export async function loadWithoutLogs({
  wasm = new URL("./passlens.wasm", import.meta.url),
  frontEndWasm = new URL("./passlens-c.wasm", import.meta.url),
}: LoadOptions = {}): Promise<Compiler> {
  const frontEnd =
    frontEndWasm instanceof Uint8Array ? { read: () => frontEndWasm } : { download: () => download(frontEndWasm) };
  return createCompiler(await download(wasm), lookUpName, frontEnd);
}
