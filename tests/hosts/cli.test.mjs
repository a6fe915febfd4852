import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { cliPath, runTool, scratchFile, scratchPath, tryTool } from "../support/index.mjs";
import { refused, triple, undefinedValue } from "./programs.mjs";

const passlens = (args, input = triple) => tryTool(process.execPath, [cliPath, ...args], { input });

test("a file and stdin give the same result, on stdout alone", () => {
  const { status, stdout, stderr } = passlens([scratchFile("in.ll", triple), "--emit", "ir"]);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  assert.match(stdout, /mul i32 %x, 12345/);
  assert.equal(passlens(["-", "--emit=ir"]).stdout, stdout);
});

test("invalid IR exits with 1, and the caret stands under the place", () => {
  const { status, stdout, stderr } = passlens(["-"], undefinedValue);
  assert.deepEqual({ status, stdout }, { status: 1, stdout: "" });
  assert.match(stderr, /^<stdin>:2:11: error: .*\n {2}ret i32 %missing\n {10}\^\n$/);
  const wide = passlens(["-"], 'define i32 @f() {\r\n\t%"é" = add i32 1, %missing\r\n  ret i32 0\r\n}');
  assert.match(wide.stderr, /%missing\n\t {18}\^\n$/);
});

test("bad usage exits with 2 and says what to do", () => {
  for (const [args, message] of [
    [[], /Usage:/],
    [["-O2"], /no input/],
    [["-", "a.ll"], /more than one input/],
    [["absent.ll"], /cannot read 'absent.ll': no such file/],
    [["-", "--emti", "ir"], /did you mean '--emit'/],
    [["pases"], /did you mean 'passes'/],
    [["-", "--emit", "object"], /choose from 'asm', 'ir', 'legal-ir', 'mir', 'dot', 'svg', 'json', 'html'$/m],
    [["-", "--emit", "htlm"], /choose from .*; did you mean 'html'/],
    [["-", "--target"], /needs a value/],
    [["-", "--registers", "six"], /whole number/],
    [["-", "--strict=1"], /takes no value/],
    [["-", "--disable", "instcombin"], /^passlens: error: .*did you mean 'instcombine'/],
    [["-", "--passes", "sroa,loop-unrol"], /did you mean 'loop-unroll'/],
    [["-", "--target", "arch64"], /did you mean 'aarch64'/],
    [["-", "--emit", "ir", "-o", scratchPath("absent/out.s")], /cannot write/],
  ]) {
    const { status, stdout, stderr } = passlens(args);
    assert.deepEqual({ status, stdout }, { status: 2, stdout: "" }, args.join(" "));
    assert.match(stderr, message);
  }
});

test("unsupported IR exits with 3, and shows the other functions", () => {
  const { status, stdout, stderr } = passlens(["-"], refused + triple);
  assert.equal(status, 3);
  assert.match(stderr, /^<stdin>:2:3: error: /);
  assert.match(stdout, /^triple:/m);
});

test("the spellings of opt and llc work", () => {
  const { stdout, stderr } = passlens(["-", "-S", "-passes=function(mem2reg)", "-verify-each", "-print-after-all"]);
  assert.equal(stdout, passlens(["-", "--emit", "ir", "--passes", "mem2reg"]).stdout);
  assert.match(stderr, /^; \*\*\* After mem2reg on @triple \*\*\*\ndefine/);
  assert.match(passlens(["-", "-mtriple=x86_64-pc-linux-gnu", "-x86-asm-syntax=att"]).stdout, /imull\s+\$12345/);
});

test("UTF-16 and byte order marks are read", () => {
  const expected = passlens(["-", "-S"]).stdout;
  const little = Buffer.from(`\ufeff${triple}`, "utf16le");
  for (const bytes of [little, Buffer.from(little).swap16(), Buffer.from(`\ufeff${triple}`)]) {
    assert.equal(passlens(["-", "-S"], bytes).stdout, expected);
  }
  assert.match(passlens(["-", "-S"], little.subarray(2)).stderr, /UTF-16 without a byte-order mark; save it as UTF-8/);
  const latin = (text) => passlens(["-", "-S"], Buffer.from(text, "latin1"));
  assert.equal(latin(`; caf\u00e9\n${triple}`).stdout, expected);
  assert.match(latin('@name = global [4 x i8] c"caf\u00e9"').stderr, /not UTF-8/);
});

test("remarks, statistics and timings go to stderr", () => {
  const { stdout, stderr } = passlens(["-", "-S", "--passes=mem2reg", "--remarks", "--stats", "--time-passes"]);
  assert.equal(stdout, passlens(["-", "-S", "--passes=mem2reg"]).stdout);
  assert.match(stderr, /^<stdin>:\d+: remark: .* \[mem2reg\]$/m);
  assert.match(stderr, /instructions read +5\n/);
  assert.match(stderr, /^ {2}mem2reg +[\d.]+ ms/m);
});

test("a run prints its output, its result and then its buffers", () => {
  const source = `define float @f(ptr %from, i32 %letter, ptr %to) {
    call i32 @putchar(i32 %letter)  %x = load float, ptr %from  store float %x, ptr %to  ret float %x }`;
  const { stdout } = passlens(["run", "-", "--", "f32[]=0.1", "10", "f32[2]"], source);
  assert.equal(stdout, "\n0.1\nf32[1]=0.1\nf32[2]=0.1,0\n");
  assert.equal(passlens(["run", "-", "--", "float[1]", "10", "f32[2]"], source).status, 2);
});

test("a reader that stops early is no error", () => {
  const many = Array.from({ length: 3000 }, (_, index) => triple.replace("triple", `f${index}`)).join("");
  const pipeline = 'set -o pipefail; "$0" "$1" - -O0 -S | head -c 10';
  assert.equal(runTool("bash", ["-c", pipeline, process.execPath, cliPath], { input: many }).length, 10);
});

test("passes, targets and help are listed", () => {
  assert.match(passlens(["passes"]).stdout, /^ {2}mem2reg +\w/m);
  assert.match(passlens(["targets"]).stdout, /^ {2}x86-64 +\w/m);
  assert.match(passlens(["--help"]).stdout, /--print-after PASS\|all/);
  assert.match(passlens(["run", "--help"]).stdout, /--check-each/);
  assert.match(passlens(["help", "serve"]).stdout, /--port N/);
});

/** All that a terminal would be sent by a shell command in which `passlens` is ours. */
function onTerminal(command, variables = {}) {
  const line = `passlens() { "$NODE" "$CLI" "$@"; }; ${command}`;
  const env = { PATH: process.env.PATH, SHELL: "/bin/sh", TERM: "xterm", NODE: process.execPath, CLI: cliPath };
  return tryTool("script", ["-qc", line, "/dev/null"], { env: { ...env, ...variables } }).stdout;
}

test("only a terminal gets colour, and only if it wants it", () => {
  const command = `passlens ${scratchFile("bad.ll", undefinedValue)}`;
  assert.ok(onTerminal(command).includes("\x1b[1;31merror:"));
  for (const plain of [
    onTerminal(command, { NO_COLOR: "1" }),
    onTerminal(command, { TERM: "dumb" }),
    onTerminal(`${command} 2>&1 | cat`),
  ]) {
    assert.ok(plain.includes(": error: ") && !plain.includes("\x1b"), plain);
  }
});

test("long work shows its progress on a terminal, and erases it", () => {
  const endless = scratchFile("endless.ll", "define void @f() {\n  br label %again\nagain:\n  br label %again\n}");
  const erase = "\r\x1b[K";
  // The limit doubles until the run is long enough for this machine.
  let parts = [];
  let command;
  for (let steps = 2 ** 26; parts.length < 2 && steps < 2 ** 31; steps *= 2) {
    command = `passlens run ${endless} --step-limit ${steps}`;
    parts = onTerminal(command, { NO_COLOR: "1" }).split(erase);
  }
  assert.match(parts[1], /^Running .*endless.ll: \d+ s$/);
  assert.equal(parts.at(-1), onTerminal(`${command} 2>&1 | cat`));
});

test("the wasm file marks some functions for the command to compile at once, and leaves most for later", () => {
  const wasm = new WebAssembly.Module(readFileSync(new URL(import.meta.resolve("passlens/passlens.wasm"))));
  const [section] = WebAssembly.Module.customSections(wasm, "compilationHints");
  const [low, high, ...hints] = new Uint8Array(section);
  assert.equal(hints.length, (low & 0x7f) | (high << 7));
  const eagerShare = hints.filter((hint) => hint === 2).length / hints.length;
  assert.ok(eagerShare > 0.1 && eagerShare < 0.5, `${eagerShare}`);
});
