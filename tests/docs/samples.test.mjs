// Every command and code sample of the README, the manual and --help, run against the installed tarball.
import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { installTarball, pack } from "../package/install.mjs";
import { cliPath, findFiles, findTool, root, runTool } from "../support/index.mjs";
import { cheaperCheckOf, runCommand } from "./commands.mjs";
import { commandsOf, instanceOf, samplesOf } from "./samples.mjs";
import { runHtml, runScript } from "./scripts.mjs";

/** Both a project with the package installed, and the checkout as far as a command reads it. */
function makeReadersFolder() {
  const tarball = pack();
  const folder = installTarball(tarball);
  cpSync(tarball, join(folder, basename(tarball)));
  cpSync(join(root, "tests/docs/files"), folder, { recursive: true });
  for (const name of readdirSync(root).filter((entry) => !/^(\.|build$)/.test(entry))) {
    if (!existsSync(join(folder, name)) && !name.endsWith(".tgz")) {
      symlinkSync(join(root, name), join(folder, name));
    }
  }
  mkdirSync(join(folder, "bin"));
  symlinkSync(findTool("clang-22"), join(folder, "bin/clang"));
  // The reader's other packages, such as markdown-it, lie where `npm install` does not prune them.
  symlinkSync(join(root, "node_modules"), join(folder, "../node_modules"));
  return folder;
}

const folder = makeReadersFolder();

function testCommand(place, command) {
  const reason = cheaperCheckOf(command)?.reason;
  test(`${place}: ${command.split("\n")[0]}${reason ? ` (${reason})` : ""}`, (context) =>
    runCommand(context, command, folder));
}

/** For each language, what adds the tests of a sample. `earlier` are the page's samples before it. */
const languages = {
  text() {},
  sh(place, { text }) {
    for (const command of commandsOf(text)) {
      testCommand(place, command);
    }
  },
  synopsis(place, { text }) {
    for (const line of text.trim().split("\n")) {
      testCommand(place, instanceOf(line));
    }
  },
  js(place, sample, earlier) {
    const blocks = [...earlier, sample].filter(({ language }) => language === "js").map(({ text }) => text);
    test(`${place}: JavaScript`, (context) => runScript(context, blocks, folder));
  },
  html(place, { text }) {
    test(`${place}: HTML`, (context) => runHtml(context, text));
  },
  c(place, { text }) {
    test(`${place}: C`, () =>
      assert.match(runTool(process.execPath, [cliPath, "-", "-x", "c", "-S"], { input: text }), /define/));
  },
  llvm(place, { text }) {
    test(`${place}: IR`, () =>
      assert.match(runTool(process.execPath, [cliPath, "-", "-S"], { input: text }), /define/));
  },
};

// The lessons have only live examples, which course.test.mjs checks.
for (const page of ["README.md", ...findFiles(["docs"], /^docs\/(?!course-)[^/]+\.md$/)]) {
  const samples = samplesOf(readFileSync(join(root, page), "utf8"));
  for (const [index, sample] of samples.entries()) {
    const place = `${page}:${sample.line}`;
    if (Object.hasOwn(languages, sample.language)) {
      languages[sample.language](place, sample, samples.slice(0, index));
    } else {
      test(place, () => assert.fail(`nothing runs a block in '${sample.language}'; mark output as 'text'`));
    }
  }
}

for (const topic of ["", "run"]) {
  const [, examples] = /^Examples:\n((?: {2}.*\n)+)/m.exec(runTool(process.execPath, [cliPath, "help", topic]));
  for (const line of examples.trim().split(/\n */)) {
    testCommand("--help", line.replace(/[-\w]+\.(?:ll|cu?)\b/, "web/examples/$&"));
  }
}

test("a sample that is wrong fails", async (context) => {
  for (const command of ["passlens program.ll --no-such-flag", "npm run no-such-script"]) {
    await assert.rejects(runCommand(context, command, folder), undefined, command);
  }
  await assert.rejects(runScript(context, ["const sum = 1 + 1;", "sum; // 3"], folder), /sum is 2/);
});
