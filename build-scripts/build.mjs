// npm run build [-- [wasm] [package] [site] [manual] [native] [--quick]]
import { parseArgs } from "node:util";
import { buildManual, buildNative, buildPackage, buildSite, buildWasm } from "./products.mjs";
import { main, ScriptError } from "./shell.mjs";
import { ensureNodeModules } from "./toolchain.mjs";

await main(() => {
  const { values, positionals } = parseArgs({ options: { quick: { type: "boolean" } }, allowPositionals: true });
  const products = new Map([
    ["wasm", () => buildWasm(values)],
    ["package", buildPackage],
    ["site", buildSite],
    ["manual", buildManual],
    ["native", buildNative],
  ]);
  ensureNodeModules();
  for (const name of positionals.length > 0 ? positionals : ["wasm", "package", "site", "manual"]) {
    const build = products.get(name);
    if (!build) {
      throw new ScriptError(`there is no product '${name}'; choose from ${[...products.keys()].join(", ")}`);
    }
    build();
  }
});
