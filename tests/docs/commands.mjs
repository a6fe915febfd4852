// Runs a command of the manual in a reader's folder. All run as written, but for those in `cheaperChecks`.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { userEnvironment } from "../package/install.mjs";
import { startServing } from "../support/serve.mjs";
import { findFiles, root, runTool } from "../support/tools.mjs";

const { scripts } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** The script parses, and each argument but a placeholder is a word of its text or the name of a test or figure. */
function checkScript(script, args) {
  runTool(process.execPath, ["--check", script], { cwd: root });
  const siblings = findFiles([dirname(script)], /\.mjs$/).filter(
    (path) => script.startsWith("tests") || path === script,
  );
  const known = [...siblings.map((path) => readFileSync(join(root, path), "utf8")), ...findFiles(["tests"], /./)];
  const words = new Set(known.join(" ").match(/\w[\w-]*/g));
  for (const word of args.match(/(?<!\S)-*[a-z][\w-]*(?!\S)/g) ?? []) {
    assert.ok(words.has(word.replace(/^-+/, "")), `${script} does not know '${word}'`);
  }
}

/** A pattern, why such a command is not run as written, and what is done instead. */
const cheaperChecks = [
  [
    /^npm (pack|install git\+URL)$/,
    "tests/package runs it; the script that builds for it exists",
    () => checkScript(scripts.prepare.split(" ")[1], ""),
  ],
  [
    /^npm (?:run )?(?!install)([\w-]+)(.*)/,
    "a build, a benchmark, a campaign or this test run; its script and arguments exist",
    ([, name, args]) => {
      assert.ok(name in scripts, `package.json has no script '${name}'`);
      checkScript(scripts[name].split(" ")[1], args);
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
    /^node (tests\/\S+\.mjs)(.*)/,
    "a long sweep, or one of outside files; its script and arguments exist",
    ([, script, args]) => checkScript(script, args),
  ],
  [
    /^cmake --build (\S+) --target (\S+)$/,
    "a build; the folder that was configured has the target",
    ([, folder, target], { shell }) =>
      assert.match(shell(`cmake --build ${folder} --target help`), new RegExp(`${target}\\b`)),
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
    assert.ok(!output || existsSync(join(folder, output)), `${output} is not written`);
  }
}
