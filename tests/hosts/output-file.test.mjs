// What `-o` does to each kind of destination.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cliPath, scratchPath, tryTool } from "../support/index.mjs";
import { triple, undefinedValue } from "./programs.mjs";

/** Runs a script in a new folder that has good.ll and bad.ll. */
function shell(script) {
  const cwd = scratchPath("folder");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "good.ll"), triple);
  writeFileSync(join(cwd, "bad.ll"), undefinedValue);
  const env = { PATH: process.env.PATH, NODE: process.execPath, CLI: cliPath };
  return tryTool("bash", ["-c", `passlens() { "$NODE" "$CLI" "$@"; }\n${script}`], { cwd, env });
}

const assembly = shell("passlens good.ll").stdout;

test("the input is never the output, by whatever path", () => {
  for (const command of [
    "passlens good.ll -o good.ll",
    "mkdir inner; passlens good.ll --emit ir -o inner/../good.ll",
    "ln -s good.ll soft; passlens good.ll -o soft",
    "ln -s good.ll soft; passlens soft -o good.ll",
    "ln good.ll hard; passlens good.ll -o hard",
    "passlens - -o good.ll <good.ll",
    "passlens good.ll -o /dev/stdout >>good.ll",
  ]) {
    const { stdout, stderr } = shell(`${command}; echo $?; cat good.ll`);
    assert.equal(stdout, `2\n${triple}`, command);
    assert.match(stderr, /is the input file/);
  }
  assert.equal(shell("passlens /dev/null -o /dev/null").status, 0);
});

test("a file that is open already is written in its place, between what others write", () => {
  for (const [output, descriptor] of [
    ["/dev/stdout", 1],
    ["/dev/stderr", 2],
    ["/dev/fd/5", 5],
    ["/proc/self/fd/1", 1],
    ["link", 1],
    ["log", 1],
  ]) {
    const group = `echo before >&${descriptor}; passlens good.ll -o ${output}; echo after >&${descriptor}`;
    const { stdout } = shell(`ln -s /dev/stdout link; { ${group}; } ${descriptor}>log; cat log`);
    assert.equal(stdout, `before\n${assembly}after\n`, output);
  }
});

test("pipes and devices stay what they are", () => {
  assert.equal(shell("passlens good.ll -o /dev/stdout").stdout, assembly);
  assert.equal(
    shell("mkfifo pipe; cat pipe & passlens good.ll -o pipe; wait; test -p pipe && echo").stdout,
    `${assembly}\n`,
  );
  assert.equal(shell("passlens good.ll -o /dev/null && test -c /dev/null").status, 0);
  assert.match(shell("passlens good.ll -o /dev/full").stderr, /cannot write .*no space/);
});

test("links are written through, whether or not their file exists", () => {
  for (const links of [
    "echo old >real/out.s; ln -s real/out.s link",
    "ln -s real/out.s link",
    "ln -s out.s real/second; ln -s real/second link",
    "mkdir real/deep; ln -s real/deep door; ln -s door/../out.s link",
  ]) {
    const { stdout } = shell(`mkdir real; ${links}; passlens good.ll -o link && test -L link && cat real/out.s`);
    assert.equal(stdout, assembly, links);
  }
});

test("a failure leaves everything as it was", () => {
  assert.equal(shell("echo old >out.s; passlens bad.ll -o out.s; cat out.s").stdout, "old\n");
  for (const links of ["ln -s link link", "ln -s absent/out.s link", "ln -s absent/ link"]) {
    const { stdout, stderr } = shell(`${links}; passlens good.ll -o link; echo $? $(ls -A); test -L link || echo lost`);
    assert.equal(stdout, "2 bad.ll good.ll link\n", links);
    assert.match(stderr, /cannot write 'link'/);
  }
});
