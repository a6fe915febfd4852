// Rules, levels and analyses, as the command and the API offer them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { load } from "passlens";
import { CompilerClient } from "passlens/worker-client";
import { cliPath, scratchFile, tryTool } from "../support/index.mjs";

const compiler = await load();
const product = "define i32 @f(i32 %x) {\n  %y = mul i32 %x, 3\n  %z = mul i32 %y, %y\n  ret i32 %z\n}\n";
const timesThree = "; Größe.\ntimes-three: mul %x, 3\n  => add (shl %x, 1), %x\n";
const wrong = `${timesThree}\ngrows: icmp sgt (add %x, 1), %x => true\n`;
const applied = /shl i32 %x, 1\n.* = add i32/;
const passlens = (args, input = product) => tryTool(process.execPath, [cliPath, ...args], { input });
const rulesFile = (content) => scratchFile("own.rules", content);

test("the list of rules has each with its reason, and --disable takes every name in it", () => {
  const { stdout } = passlens(["rules"]);
  const rules = compiler.rules();
  assert.match(stdout, /^or-minus-and: +sub \(or %a, %b\), \(and %a, %b\) +=> +xor %a, %b$/m);
  assert.deepEqual(
    rules.filter(({ name, reason }) => !(reason && stdout.includes(reason) && stdout.includes(name))),
    [],
  );
  const eightfold = product.replace("%x, 3", "%x, 8");
  assert.match(passlens(["-", "-S"], eightfold).stdout, /shl/);
  assert.match(passlens(["-", "-S", "--disable", rules.map(({ name }) => name).join()], eightfold).stdout, /%x, 8/);
});

test("a wrong rule is named with its file, its line and a counterexample, by --check and by --rules", () => {
  const file = rulesFile(wrong);
  const report = `${file}:5:1: error: the rule 'grows' is wrong: with %x = i4 7, the pattern gives false, but the result gives true\ngrows:`;
  for (const [args, status, stdout] of [
    [["rules", "--check", file], 1, "times-three: checked\n"],
    [["-", "--rules", file], 2, ""],
    [["run", "-", "-O2", "--rules", file], 2, ""],
  ]) {
    const result = passlens(args);
    assert.deepEqual([result.status, result.stdout, result.stderr.slice(0, report.length)], [status, stdout, report]);
  }
});

test("rules are read as people save them", () => {
  const expected = passlens(["-", "-S", "--rules", rulesFile(timesThree)]).stdout;
  assert.match(expected, applied);
  const texts = [`\ufeff${timesThree}`, timesThree.replaceAll("\n", "\r\n"), timesThree.replaceAll("\n", "\r")];
  for (const rules of texts) {
    assert.equal(compiler.compile(product, { emit: "ir", rules }).output, expected);
  }
  const little = Buffer.from(`\ufeff${timesThree.replaceAll("\n", "\r\n")}`, "utf16le");
  for (const bytes of [little, Buffer.from(little).swap16(), Buffer.from(timesThree, "latin1")]) {
    assert.equal(passlens(["-", "-S", "--rules", rulesFile(bytes)]).stdout, expected);
  }
  assert.match(passlens(["-", "--rules", rulesFile(little.subarray(2))]).stderr, /own.rules:1:\d+: error: .*UTF-16/);
});

test("each file of rules counts, and an empty one changes nothing", () => {
  const empty = rulesFile("");
  assert.equal(passlens(["-", "-S", "--rules", empty]).stdout, passlens(["-", "-S"]).stdout);
  assert.match(passlens(["-", "-S", "--rules", rulesFile(timesThree), "--rules", empty]).stdout, applied);
  assert.match(passlens(["rules", "--check", empty]).stderr, /note: it holds no rules/);
});

test("a file of rules that cannot serve is bad usage, and is never written over", () => {
  const file = rulesFile(timesThree);
  for (const [args, message] of [
    [["-", "--rules", "absent.rules"], /cannot read 'absent.rules': no such file/],
    [["rules", "--check", dirname(file)], /cannot read .*directory/],
    [["-", "--rules", "-"], /stdin cannot hold both/],
    [["-", "--rules", file, "-o", file], /would be lost/],
    [["rules", file], /give --check before it/],
  ]) {
    const { status, stderr } = passlens(args);
    assert.equal(status, 2, args.join(" "));
    assert.match(stderr, message);
  }
  assert.equal(readFileSync(file, "utf8"), timesThree);
});

test("the worker client lists, checks and applies rules", async () => {
  const client = new CompilerClient();
  assert.deepEqual(await client.call("list", "rules"), compiler.rules());
  assert.match((await client.call("check", "checkRules", wrong)).rules[1].counterexample, /%x = i4 7/);
  assert.match((await client.call("compile", "compile", product, { emit: "ir", rules: timesThree })).output, applied);
  client.close();
});

const copy = `define i32 @copy(ptr noalias %to, ptr %from, i8 %count) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  %limit = zext i8 %count to i32
  br label %test
test:
  %i = load i32, ptr %slot
  %more = icmp slt i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %to, i32 %i
  %old = load i32, ptr %at
  %next = add nsw i32 %i, 1
  %after = getelementptr inbounds i32, ptr %to, i32 %next
  store i32 %old, ptr %after
  store i32 %next, ptr %slot
  br label %test
done:
  %none = and i32 0, %i
  ret i32 %none
}
`;

test("each level runs the passes of its preset, and the last flag for a level counts", () => {
  const passesAt = (...flags) =>
    [...passlens(["-", "-S", "--function", "copy", "-print-after-all", ...flags], copy).stderr.matchAll(/After (\S+)/g)]
      .map(([, name]) => name)
      .filter((name) => name !== "input");
  const [, , usual, fast, small] = compiler.presets().map((list) => list.replace(/<.*?>/g, "").split(","));
  assert.deepEqual([passesAt("-Os", "-O2"), passesAt("-Os", "-O3"), passesAt("-O3", "-Os")], [usual, fast, small]);
  assert.equal(new Set([usual, fast, small].map(String)).size, 3);
  assert.equal(passlens(["run", "-", "-Os", "--", "2"]).stdout, "36\n");
  assert.match(passlens(["--help"]).stdout, /^ {2}-O3 .*\n {2}-Os /m);
  assert.match(passlens(["passes"]).stdout, /^ {2}sroa .*\(-O1 -O2 -O3 -Os\)$/m);
});

test("--enable adds its parameters to those that a pass has", () => {
  const source = `${product}define i32 @g(i32 %x) {\n  %y = call i32 @f(i32 %x)\n  ret i32 %y\n}`;
  const outputOf = (passes) => compiler.compile(source, { emit: "ir", passes, enable: "inline<threshold=99>" }).output;
  assert.doesNotMatch(outputOf("inline"), /call/);
  assert.match(outputOf("inline<devirtualized>"), /call/);
});

/** Each analysis, with the step at which it is asked for and a fact that it must find there. */
const facts = {
  liveness: ["input", /%body: live in: .*%i\b/],
  frontiers: ["input", /%body: dominance frontier: %test$/m],
  ranges: ["input", /%limit: .*255/],
  "known-bits": ["input", /%limit: /],
  memory: ["input", /%i: /],
  "phi-placement": ["mem2reg", /%test/],
  recurrences: ["mem2reg", /%next: \{1, \+, 1\}/],
  dependences: ["mem2reg", /1 trip/],
  lattice: ["sccp", /%limit: /],
};
const traced = { passes: "mem2reg,globaldce,mem2reg,sccp", analysis: Object.keys(facts), emit: "ir" };
const wordsOf = ({ facts }) => facts.map(({ subject, text }) => `${subject}: ${text}\n`).join("");

test("a snapshot of any step has the analyses of that step, whether it comes from memory or from a replay", () => {
  const { steps } = compiler.trace(copy, traced);
  const analyses = steps.map(({ index }) => compiler.snapshot(copy, traced, index).analyses);
  for (const [name, [pass, fact]] of Object.entries(facts)) {
    const found = analyses[steps.findIndex((step) => step.name === pass)].find((analysis) => analysis.name === name);
    assert.match(wordsOf(found), fact, name);
  }
  assert.deepEqual(
    analyses.map((all) => [...new Set(all.map(({ pass }) => pass))]),
    steps.map(({ name }) => [name]),
  );
  assert.equal(analyses.flat().filter(({ name }) => name === "phi-placement").length, 1);
  assert.deepEqual(
    steps.toReversed().map(({ index }) => compiler.snapshot(copy, traced, index).analyses),
    analyses.toReversed(),
  );
});

test("the command shows each analysis, at the end or after the pass that --print-after names", () => {
  const names = traced.analysis.join();
  const stderrOf = (...flags) => passlens(["-", "-S", "--analysis", names, ...flags], copy).stderr;
  const shown = stderrOf("-O0") + stderrOf("--passes", traced.passes, "--print-after", "mem2reg,sccp");
  for (const [name, [pass, fact]] of Object.entries(facts)) {
    const [, lines] = shown.split(`; *** ${name} after ${pass} on @copy ***\n`);
    assert.match(lines.split("; ***")[0], fact, name);
  }
  assert.match(stderrOf("--passes", traced.passes, "--print-after", "globaldce"), /frontiers after globaldce on @copy/);
  assert.match(passlens(["run", "-", "-O2", "--analysis", "liveness", "--", "2"]).stderr, /live in: %x$/m);
  assert.match(passlens(["-", "--analysis", "range"]).stderr, /did you mean 'ranges'/);
});
