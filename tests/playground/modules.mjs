import { join } from "node:path";
import { runnerImport } from "vite";
import { root } from "../support/tools.mjs";

/** One of the page's TypeScript modules, in Node. */
export async function importFromWeb(path) {
  return (await runnerImport(join(root, "web", path), { configFile: false, logLevel: "error" })).module;
}
