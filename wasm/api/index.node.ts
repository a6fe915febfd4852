// The package's entry for Node. It stands apart so that bundlers for the web never meet a Node built-in.
import { readFileSync } from "node:fs";
import { createCompiler } from "./compiler.js";
import type { load as loadInBrowser } from "./index.js";

export { formatBuffer } from "./buffers.js";
export { sourceBytes, textBeforeColumn } from "./source.js";

export const load: typeof loadInBrowser = async ({ wasm } = {}) => {
  // This path also holds from the command line's bundle, in a folder beside this one.
  const location = wasm ?? new URL("../api/passlens.wasm", import.meta.url);
  return createCompiler(location instanceof Uint8Array ? location : readFileSync(location));
};
