// C through our own front end, against the builds of clang and gcc.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { generateSignatures } from "../generate/signatures.mjs";
import {
  buildWithClang,
  compileAndRun,
  compileOrThrow,
  cpuTargets,
  machines,
  root,
  runExecutable,
  runTool,
} from "../support/index.mjs";
import { checkCsmith } from "./csmith.mjs";
import { checkAgainstPeer, generateStructs } from "./structs.mjs";

const folder = join(root, "tests/c/programs");
const inputs = ["-latomic"];

for (const target of cpuTargets()) {
  for (const name of readdirSync(folder)) {
    test(`${name} prints what clang's build prints on ${target}`, () => {
      const path = join(folder, name);
      const flags = ["-O0", name === "modern.c" ? "-std=gnu23" : "-std=gnu17", "-Wno-implicit-int"];
      const source = readFileSync(path, "utf8");
      const expected = runExecutable(buildWithClang(path, target, { flags, inputs }), target);
      const options = { language: "c", target, inputs };
      assert.equal(compileAndRun(source, { ...options, optLevel: 0 }), expected);
      assert.equal(compileAndRun(source, { ...options, includeDirectory: machines[target].headers }), expected);
      const ir = compileOrThrow(source, { language: "c", target, optLevel: 0, emit: "ir" });
      runTool("llvm-as-22", ["-o", "/dev/null"], { input: ir });
    });
  }

  test(`structs and signatures agree with gcc's on ${target}`, () => {
    checkAgainstPeer(generateStructs(2, 30), target);
    checkAgainstPeer(generateSignatures(1, target, "gcc", 15), target);
  });
}

test("a packed bit-field under #pragma pack, and a packed struct of an odd number of words, agree with gcc's", () => {
  for (const seed of [1, 5]) {
    checkAgainstPeer(generateStructs(seed, 12), "armv7");
  }
});

test("Csmith's programs print what gcc's builds print", () => {
  const faults = [1, 2, 3].map(checkCsmith).filter((found) => found !== undefined);
  assert.ok(faults.length > 0);
  assert.deepEqual(faults.flat(), []);
});
