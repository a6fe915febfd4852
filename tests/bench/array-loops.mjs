// The array loops of tests/bench/loops, and builds of them that can be run one loop at a time.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assemble, irFromFile, linkFiles, objectFromC, root } from "../support/index.mjs";

const folder = join(root, "tests/bench/loops");
const files = ["tuned.c", "held_out.c"].map((name) => join(folder, name));

function bytesOf(type) {
  const bits = /\d+/.exec(type)?.[0];
  return bits ? bits / 8 : { char: 1, int: 4, unsigned: 4, float: -4, double: -8 }[type];
}

export const arrayLoops = files.flatMap((path, index) =>
  [...readFileSync(path, "utf8").matchAll(/^void (\w+)\(\w+\* out, const (\w+)\* a/gm)].map(([, name, type]) => ({
    name,
    isHeldOut: index === 1,
    bytes: bytesOf(type),
  })),
);

/** Gives an executable for each of some functions from the front end's IR to assembly. */
export function buildArrayLoops(target, flags, compilers) {
  const rows = arrayLoops.map(({ name, bytes }) => `{"${name}", ${name}, ${bytes}}`);
  const table = `void ${arrayLoops.map(({ name }) => `${name}()`)};\nconst struct Loop loops[] = {${rows}};`;
  const driver = objectFromC(`${readFileSync(join(folder, "driver.c"), "utf8")}${table}`, target, { flags: ["-O2"] });
  const modules = files.map((path) => irFromFile(path, target, { flags: ["-fno-math-errno", ...flags] }));
  return compilers.map((compile) => linkFiles([driver, ...modules.map((ir) => assemble(compile(ir), target))], target));
}

/** Gives the times in the lines that builds of one loop have printed, whose checksums must agree. */
export function readTimes(name, lines) {
  const fields = lines.map((line) => line.split(" ").map(Number));
  assert.equal(new Set(fields.map(([checksum]) => checksum)).size, 1, `${name} computes something else`);
  return fields.map(([, time]) => time);
}
