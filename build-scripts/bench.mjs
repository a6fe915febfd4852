// npm run bench [-- FIGURE...]
import { benchPackages, installDebianPackages } from "./debian.mjs";
import { buildAll } from "./products.mjs";
import { main, run } from "./shell.mjs";
import { ensureNodeModules, findRelease } from "./toolchain.mjs";

await main(() => {
  ensureNodeModules();
  installDebianPackages(benchPackages);
  buildAll();
  findRelease();
  run(process.execPath, ["tests/bench/run.mjs", ...process.argv.slice(2)]);
});
