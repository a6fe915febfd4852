import assert from "node:assert/strict";
import { test } from "node:test";
import { cliPath } from "../support/compiler.mjs";
import { startServing } from "../support/serve.mjs";
import { findRustc, scratchFile, tryTool } from "../support/tools.mjs";
import { irOf, optLog, smallC } from "./logs.mjs";

const env = { ...process.env, PASSLENS_CLANG: "clang++-22", RUSTC: findRustc() };
const passlens = (args, input) => tryTool(process.execPath, [cliPath, ...args], { input, env });
const ir = irOf(22, smallC);
const text = optLog(22, ir, "-passes=sroa,early-cse,sroa", "-print-changed");
const log = scratchFile("passes.log", text);

test("a log's steps are listed, from a file or from stdin", () => {
  const { status, stdout } = passlens([log]);
  assert.equal(status, 0);
  assert.match(stdout, /^@sum: 4 steps, of which 2 change it; --function chooses among the log's 3 functions\n/);
  assert.match(stdout, /^ +1 +\d+ +\d+ +\d+ {2}SROAPass\n.*EarlyCSEPass\n +3 +\d+ +· +· {2}SROAPass\n/m);
  assert.equal(passlens(["-"], text).stdout, stdout);
});

test("a step is emitted as its text or its graph, and all as a page", () => {
  const step = passlens([log, "--step", "EarlyCSEPass"]);
  assert.ok(text.includes(`EarlyCSEPass on sum ***\n${step.stdout}`));
  assert.match(step.stderr, /note: the dump of EarlyCSEPass lacks its types.*-print-module-scope/);
  assert.match(passlens(["-"], passlens([log, "--step", "0"]).stdout).stdout, /^sum:/m);
  assert.match(passlens([log, "--emit", "dot"]).stdout, /label="default"/);
  const page = passlens([log, "--emit", "html"]).stdout;
  assert.match(page, /<section id="step-2" data-name="EarlyCSEPass">.*<del>.*7777/s);
  assert.match(page, /is inferred/);
});

test("what has no bearing on a log is refused by name", () => {
  const refusals = [
    [[log, "-O1"], /has no bearing on a log/],
    [[log, "--emit", "asm"], /'--emit asm' has no bearing on a log/],
    [[log, "--step", "SROAPass#3"], /no step 'SROAPass#3'/],
    [[log, "--emit", "mir"], /no machine code/],
    [["run", log], /is a log of LLVM's passes/],
    [[smallC, "--step", "1"], /are for a log/],
  ];
  for (const [args, message] of refusals) {
    const { status, stderr } = passlens(args);
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
});

test("a log may be larger than any other input", () => {
  const long = scratchFile("long.log", `${text}${`${"other output ".repeat(80)}\n`.repeat(70_000)}${text}`);
  assert.match(passlens([long]).stdout, /^@sum: 8 steps/);
});

test("--llvm has the user's own compiler write the log, with its remarks", () => {
  const { status, stdout } = passlens([smallC, "--llvm", "--emit", "html", "--function", "twins"]);
  assert.equal(status, 0);
  assert.match(stdout, /data-name="LoopFullUnrollPass"><h2>[^\n]*<b>applied<\/b> [^<]*completely unrolled loop/);
  assert.match(stdout, /data-name="Greedy Register Allocator \(greedy\)"/);
  assert.doesNotMatch(stdout, /has no graph|only a loop/);
  const module = passlens([smallC, "--llvm", "-O1", "--step", "SROAPass"]).stdout;
  assert.equal(tryTool("opt-22", ["-disable-output"], { input: module }).stderr, "");
  const rust = scratchFile("code.rs", "#[no_mangle] pub fn twice(x: u32) -> u32 { x + x }");
  assert.match(passlens([rust, "--llvm"]).stdout, /^@twice: .*InstCombinePass/s);
  const broken = passlens([scratchFile("broken.c", "int f( {"), "--llvm"]);
  assert.equal(broken.status, 1);
  assert.match(broken.stderr, /broken\.c:1:8: error/);
});

test("serve hands the page a log and its records", async (context) => {
  const address = await startServing(context, process.execPath, [cliPath, "serve", smallC, "--llvm", "--port=0"], {
    env,
  });
  const events = (await fetch(new URL("followed-file", address))).body.getReader();
  const { attachments } = JSON.parse(new TextDecoder().decode((await events.read()).value).slice("data: ".length));
  await events.cancel();
  const [served, records] = await Promise.all(
    attachments.map(async ({ url }) => (await fetch(new URL(url, address))).text()),
  );
  assert.match(served, /After SROAPass on sum \*\*\*\n; ModuleID/);
  assert.match(records, /^--- !/);
});
