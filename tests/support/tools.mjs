// Running the outside tools that the tests use as oracles. A missing tool fails the test.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { which } from "../../build-scripts/shell.mjs";

export { findFiles, root } from "../../build-scripts/shell.mjs";
export { findPtxas, findRustc } from "../../build-scripts/toolchain.mjs";

export function findTool(name) {
  const path = which(name);
  if (!path) {
    throw new Error(`${name} is not on the path; npm test installs it`);
  }
  return path;
}

/** Runs a program to its end, and gives { status, signal, stdout, stderr } whether or not it succeeds. */
export function tryTool(program, args, options = {}) {
  const result = spawnSync(program, args, { encoding: "utf8", maxBuffer: 1 << 30, timeout: 300_000, ...options });
  if (result.error?.code === "ENOENT") {
    throw new Error(`${program} is not on the path; npm test installs it`);
  }
  return result;
}

/** Runs a program that must succeed, and gives what it printed. */
export function runTool(program, args, options = {}) {
  const { status, signal, stdout, stderr, error } = tryTool(program, args, options);
  if (status !== 0) {
    const ending = error?.code === "ETIMEDOUT" ? "a time-out" : (signal ?? `status ${status}`);
    throw new Error(`${[program, ...args].join(" ")} ended with ${ending}\n${String(stderr || stdout).slice(0, 4000)}`);
  }
  return stdout;
}

let scratchDirectory;
let scratchCount = 0;

/** A fresh path ending in `name`, in a folder that is removed at exit unless PASSLENS_KEEP is set. */
export function scratchPath(name) {
  if (!scratchDirectory) {
    scratchDirectory = mkdtempSync(join(tmpdir(), "passlens-"));
    if (!process.env.PASSLENS_KEEP) {
      process.on("exit", () => rmSync(scratchDirectory, { recursive: true, force: true }));
    }
  }
  scratchCount += 1;
  return join(scratchDirectory, `${scratchCount}-${name}`);
}

export function scratchFile(name, content) {
  const path = scratchPath(name);
  writeFileSync(path, content);
  return path;
}
