// The package's entry for Node. It stands apart so that bundlers for the web never meet a Node built-in.
import { readFileSync } from "node:fs";
import { lookUpName } from "../demangle/lookup.js";
import { createCompiler } from "./compiler.js";
import type { load as loadInBrowser } from "./index.js";

export { formatBuffer } from "./buffers.js";
export { sourceBytes, sourceText, textBeforeColumn } from "./source.js";

export const load: typeof loadInBrowser = async ({ wasm } = {}) => {
  const location = wasm ?? new URL("./passlens.wasm", import.meta.url);
  return createCompiler(location instanceof Uint8Array ? location : readFileSync(location), lookUpName);
};
