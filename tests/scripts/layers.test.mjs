import assert from "node:assert/strict";
import { test } from "node:test";
import { findLayeringFaults } from "../../build-scripts/layers.mjs";

const faultsOf = (files) => findLayeringFaults(new Map(Object.entries(files)));

test("a file may use its own layer and those beneath", () => {
  const files = {
    "core/machine/steps.cpp": '#include "core/machine/ir/frame.h"\n#include "core/ir/module.h"\n// On "aarch64" too.',
    "web/main.ts": 'import { load } from "../wasm/api/index.js";',
  };
  assert.deepEqual(faultsOf(files), []);
});

for (const [name, files, expected] of [
  ["core using a target", { "core/pipeline/a.cpp": '#include "targets/target_list.h"' }, /targets is not beneath/],
  ["one target using another", { "targets/ptx/a.h": '#include "targets/x86_64/b.h"' }, /x86_64 is not beneath/],
  ["the command using the page", { "wasm/cli/a.ts": 'import {\n b,\n} from "../../web/b.js";' }, /web is not beneath/],
  ["a lazy import from above", { "wasm/render/a.ts": 'await import("../api/b.js");' }, /api is not beneath/],
  ["a folder without a layer", { "core/new/a.h": "" }, /is in no layer/],
  ["a target's name in core", { "core/legalize/a.cpp": 'if (name == "armv7-soft") {}' }, /names the target/],
  [
    "a cycle with a subfolder",
    { "core/machine/a.h": '#include "core/machine/emit/b.h"', "core/machine/emit/b.h": '#include "core/machine/c.h"' },
    /cycle: core\/machine\/a.h uses core\/machine\/emit\/b.h; core\/machine\/emit\/b.h uses core\/machine\/c.h/,
  ],
]) {
  test(`lint finds ${name}`, () => assert.match(faultsOf(files).join("\n"), expected));
}

test("two types of one name are found, unless a namespace parts them", () => {
  const header = (space) => `namespace ${space}{\nstruct Place {\n};\n}  // namespace\n`;
  const faultsWith = (space) =>
    findLayeringFaults(
      new Map([
        ["core/ir/a.h", header("passlens ")],
        ["core/text/b.h", header(space)],
      ]),
    );
  assert.deepEqual(faultsWith("passlens "), ["passlens::Place is defined in both core/ir/a.h and core/text/b.h"]);
  assert.deepEqual([faultsWith("other "), faultsWith("")], [[], []]);
});
