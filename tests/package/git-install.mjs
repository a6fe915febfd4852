// npm clones the repository and builds all of it. PASSLENS_QUICK only makes that build optimize less.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { runTool } from "../support/tools.mjs";
import { testConsumer } from "./consumer.mjs";
import { copyOfCheckout, install, userEnvironment } from "./install.mjs";

const repository = copyOfCheckout();
const git = (...args) => runTool("git", args, { cwd: repository });
git("add", "--all");
git("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "--no-gpg-sign", "-qm", "Test");

testConsumer(install(`git+${pathToFileURL(repository)}`, { env: { PASSLENS_QUICK: "1" }, timeout: 1_800_000 }));

test("npm ci in a checkout builds nothing", () => {
  runTool("npm", ["ci", "--omit=dev", "--no-audit", "--no-fund"], { cwd: repository, env: userEnvironment });
  assert.deepEqual(
    ["build", "dist"].filter((name) => existsSync(join(repository, name))),
    [],
  );
});
