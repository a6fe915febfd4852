// npm run lint [-- [--fix] [PATH...]]
import { parseArgs } from "node:util";
import { staticChecks } from "./checks.mjs";
import { installDebianPackages, lintPackages } from "./debian.mjs";
import { announce, main, ScriptError } from "./shell.mjs";
import { ensureNodeModules } from "./toolchain.mjs";

await main(async () => {
  const { values, positionals } = parseArgs({ options: { fix: { type: "boolean" } }, allowPositionals: true });
  ensureNodeModules();
  installDebianPackages(lintPackages);
  const failed = [];
  for (const [name, check] of Object.entries(staticChecks({ ...values, under: positionals }))) {
    announce(name);
    if (!(await check())) {
      failed.push(name);
    }
  }
  if (failed.length > 0) {
    throw new ScriptError(`these checks failed: ${failed.join(", ")}`);
  }
});
