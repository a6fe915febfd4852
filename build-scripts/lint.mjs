// npm run lint [-- [--fix] [--only CHECK] [PATH...]]
import { parseArgs } from "node:util";
import { staticChecks } from "./checks.mjs";
import { installDebianPackages, lintPackages } from "./debian.mjs";
import { announce, main, ScriptError } from "./shell.mjs";
import { ensureNodeModules } from "./toolchain.mjs";

await main(async () => {
  const { values, positionals } = parseArgs({
    options: { fix: { type: "boolean" }, only: { type: "string" } },
    allowPositionals: true,
  });
  const checks = staticChecks({ fix: values.fix, under: positionals });
  if (values.only !== undefined && !Object.hasOwn(checks, values.only)) {
    throw new ScriptError(`there is no check '${values.only}'; choose from ${Object.keys(checks).join(", ")}`);
  }
  ensureNodeModules();
  installDebianPackages(lintPackages);
  const failed = [];
  for (const [name, check] of Object.entries(checks).filter(([name]) => name === (values.only ?? name))) {
    announce(name);
    if (!(await check())) {
      failed.push(name);
    }
  }
  if (failed.length > 0) {
    throw new ScriptError(`these checks failed: ${failed.join(", ")}`);
  }
});
