// npm start [-- --port N]
import { buildAll } from "./products.mjs";
import { main, run } from "./shell.mjs";
import { ensureNodeModules } from "./toolchain.mjs";

await main(() => {
  ensureNodeModules();
  buildAll();
  run(process.execPath, ["dist/cli/main.js", "serve", ...process.argv.slice(2)]);
});
