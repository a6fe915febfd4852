// The package's entry for Node. It stands apart so that bundlers for the web never meet a Node built-in.
import { readFileSync } from "node:fs";
import { lookUpName } from "../demangle/lookup.js";
import { createCompiler } from "./compiler.js";
import { frontEndOnDisk } from "./disk.node.js";
import type { load as loadInBrowser } from "./index.js";
import { withLogs } from "./logs.js";

export { formatBuffer } from "./buffers.js";
export { textBeforeColumn } from "./columns.js";
export { sourceBytes, sourceText } from "./source.js";

export const loadWithoutLogs: typeof loadInBrowser = async ({
  wasm = new URL("./passlens.wasm", import.meta.url),
  frontEndWasm = new URL("./passlens-c.wasm", import.meta.url),
} = {}) => {
  const bytes = wasm instanceof Uint8Array ? wasm : readFileSync(wasm);
  return createCompiler(bytes, lookUpName, frontEndOnDisk(frontEndWasm));
};

export const load: typeof loadInBrowser = async (options) => withLogs(await loadWithoutLogs(options), lookUpName);
