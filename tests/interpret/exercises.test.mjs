// Programs of the kind that courses set, against their native builds. Lines that start with `// > ` are the input.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildWithClang, interpret, irFromFile, root, tryExecutable } from "../support/index.mjs";

const folder = join(root, "tests/interpret/exercises");
// The interpreter's clock is in universal time.
process.env.TZ = "UTC0";

for (const name of readdirSync(folder)) {
  test(`${name} prints what its native build prints`, () => {
    const path = join(folder, name);
    const source = readFileSync(path, "utf8");
    const input = source.match(/(?<=^\/\/ > ).*\n/gm).join("");
    const native = tryExecutable(buildWithClang(path, "x86-64", { flags: ["-O0"] }), "x86-64", [], { input });
    assert.notEqual(native.stdout, "");
    const runs = [
      interpret(source, { language: "c", input, checkEach: true }),
      interpret(irFromFile(path, "x86-64"), { input }),
    ];
    for (const { diagnostics, output, errorOutput, value } of runs) {
      assert.deepEqual(diagnostics, []);
      assert.deepEqual([output, errorOutput, Number(value)], [native.stdout, native.stderr, native.status]);
    }
  });
}
