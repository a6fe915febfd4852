// Runs a command of the manual in a reader's folder. All run as written, but for those in `cheaperChecks`.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { userEnvironment } from "../package/install.mjs";
import { startServing } from "../support/serve.mjs";
import { root, runTool } from "../support/tools.mjs";

const { scripts } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

function checkScript(script) {
  runTool(process.execPath, ["--check", script], { cwd: root });
}

/** A pattern, why such a command is not run as written, and what is done instead. */
const cheaperChecks = [
  [
    /^npm (pack|install git\+URL)$/,
    "tests/package runs it; the script that builds for it exists",
    () => checkScript(scripts.prepare.split(" ")[1]),
  ],
  [
    /^npm (?:run )?(?!install)([\w-]+)/,
    "a build, a benchmark, a campaign or this test run; its script exists, and its arguments are not checked",
    ([, name]) => {
      assert.ok(name in scripts, `package.json has no script '${name}'`);
      checkScript(scripts[name].split(" ")[1]);
    },
  ],
  [
    /^(?:\w+=\S+ )*node --test (.*)/,
    "part of this test run; its files exist",
    ([, files], { shell }) => files === "FILE" || shell(`ls ${files}`),
  ],
  [
    /^node (tests\/sweeps\/(?:allocation|tangled)\.mjs)[\d ]*$/,
    "a long sweep; it runs for 20 programs",
    ([, script], { shell }) => shell(`node ${script} 20`),
  ],
  [
    /^node (tests\/\S+\.mjs)/,
    "a long sweep, or one of outside files; its script exists, and its arguments are not checked",
    ([, script]) => checkScript(script),
  ],
];

export function cheaperCheckOf(command) {
  const [pattern, reason, check] = cheaperChecks.find(([candidate]) => candidate.test(command)) ?? [];
  return pattern && { reason, run: (tools) => check(pattern.exec(command), tools) };
}

/** `folder` has the package installed, and its programs come first on the path. */
export async function runCommand(context, command, folder) {
  const PATH = [join(folder, "bin"), join(folder, "node_modules/.bin"), process.env.PATH].join(delimiter);
  const options = { cwd: folder, env: { ...userEnvironment, PATH, npm_config_offline: "true" } };
  const shell = (line) => runTool("bash", ["-eo", "pipefail", "-c", line], { ...options, input: "" });
  const cheaper = cheaperCheckOf(command);
  if (cheaper) {
    cheaper.run({ shell });
  } else if (/^(npx )?passlens serve\b/.test(command)) {
    const address = await startServing(context, "bash", ["-c", command], options);
    assert.match(await (await fetch(address)).text(), /<title>Passlens/);
  } else {
    shell(command);
    const [, output] = / -o (\S+)/.exec(command) ?? [];
    assert.ok(!output || existsSync(resolve(folder, output)), `${output} is not written`);
  }
}
