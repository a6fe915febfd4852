// The package's entry for browsers and workers.
import { lookUpName } from "../demangle/lookup.js";
import { loadWithoutLogs } from "./download.js";
import { withLogs } from "./logs.js";
import type { Compiler, LoadOptions } from "./types.js";

export { formatBuffer } from "./buffers.js";
export { textBeforeColumn } from "./columns.js";
export type * from "./launch-types.js";
export { sourceBytes, sourceText } from "./source.js";
export type * from "./types.js";
export { loadWithoutLogs };

export async function load(options: LoadOptions = {}): Promise<Compiler> {
  return withLogs(await loadWithoutLogs(options), lookUpName);
}
