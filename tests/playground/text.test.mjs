// What the page makes of IR text by itself.
import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "passlens";
import { chooseFunction } from "../../dist/api/function-choice.js";
import { irFromRust, runTool } from "../support/index.mjs";
import { importFromWeb } from "./modules.mjs";

const compiler = await load();
const { tidyPresenter } = await importFromWeb("views/common/presenter.ts");
const { NameIndex } = await importFromWeb("views/editor/name-index.ts");
const chosenIn = (ir) => chooseFunction(compiler.outline(ir).functions);

test("the user's own function is chosen among a library's", () => {
  const cpp =
    "#include <iostream>\n#include <vector>\nstatic std::vector<int> all;\nvoid keep(int x) { all.push_back(x); }\nint main() { keep(1); }";
  assert.equal(
    chosenIn(runTool("clang-22", ["-xc++", "-S", "-emit-llvm", "-", "-o", "-"], { input: cpp })),
    "_Z4keepi",
  );
  const { ir } = irFromRust('fn main() { let v: Vec<String> = std::env::args().collect(); println!("{v:?}"); }');
  assert.match(chosenIn(ir), /^_.*4main/);
});

test("tidying removes only noise, and nothing inside a name or a string", () => {
  const { code } = tidyPresenter((name) => (name === "_Z1fv" ? "f()" : name));
  assert.equal(
    code("%r = call noundef i32 @_Z1fv(ptr nonnull align 8 dereferenceable(16) %p) #3, !dbg !7", "ir"),
    '%r = call i32 @"f()"(ptr %p)',
  );
  for (const text of [
    'call void asm ", align 4 #1 noundef ", ""()',
    "%noundef = add nsw i32 %x._Z1fv, 1",
    "load volatile i32, ptr @readonly",
  ]) {
    assert.equal(code(text, "ir"), text);
  }
  assert.equal(code("add r0, r0, #1", "machine"), "add r0, r0, #1");
});

test("a local name is found in its own function, and a type or a global anywhere", () => {
  const index = new NameIndex(
    '%T = type { i8 }\ndefine void @f(%T %x) {\n"a b":\n  %y = alloca %T\n}\ndefine void @g() {\n  %y = alloca i8\n}'.split(
      "\n",
    ),
  );
  const found = [
    ["%y", 4],
    ["%y", 7],
    ["%x", 4],
    ["%x", 7],
    ["%T", 4],
    ['%"a b"', 4],
    ["@g", 4],
  ].map(([name, line]) => index.definitionOf(name, line));
  assert.deepEqual(found, [4, 7, 2, undefined, 1, 3, 6]);
});
