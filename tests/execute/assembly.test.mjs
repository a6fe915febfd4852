// Inline assembly gives what clang's build of it gives, or is refused by name.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertRefused,
  buildWithClang,
  compileAndRun,
  compileOrThrow,
  irFromFile,
  root,
  runExecutable,
} from "../support/index.mjs";

const settings = [{ optLevel: 0 }, { optLevel: 2 }, { optLevel: 2, registers: 6, syntax: "att" }];

for (const [target, flags] of [
  ["x86-64", []],
  ["x86-64", ["-masm=intel"]],
  ["aarch64", []],
  ["armv7", []],
]) {
  test(`inline assembly runs as in clang's build on ${target} ${flags}`, () => {
    const path = join(root, `tests/execute/assembly/${target}.c`);
    const expected = runExecutable(buildWithClang(path, target, { flags: ["-O2", ...flags] }), target);
    assert.match(expected, /^written\n(.+\n){3}$/);
    const ir = irFromFile(path, target, { flags });
    for (const options of settings) {
      assert.equal(compileAndRun(ir, { target, ...options }), expected, JSON.stringify(options));
    }
  });
}

const statement = (call, attributes = "") =>
  `define void @f(i32 %x, ptr %p) ${attributes} {\n  call ${call}\n  ret void\n}\n`;

test("a template's text is not read as one of our formats", () => {
  const listing = compileOrThrow(statement(`void asm sideeffect "nop # {0}; {{ $$ \${:comment} $0", "r"(i32 %x)`), {
    syntax: "att",
  });
  assert.match(listing, /^\tnop # \{0\}; \{\{ \$ # %edi$/m);
});

test("what inline assembly cannot have is refused by name", () => {
  const many = Array.from({ length: 16 }, (_, index) => `i32 ${index}`);
  for (const [target, call, pattern, attributes] of [
    ["x86-64", 'void asm sideeffect "fld $0", "f"(x86_fp80 0xK0)', /constraint 'f'/],
    ["x86-64", 'void asm sideeffect "int $0", "i"(i32 %x)', /constraint 'i'/],
    ["x86-64", 'void asm sideeffect "rol $0", "I"(i32 32)', /constraint 'I'/],
    ["x86-64", `void asm sideeffect "inc \${0:z}", "r"(i32 %x)`, /modifier 'z'/],
    ["x86-64", 'void asm sideeffect "inc $1", "r"(i32 %x)', /operand 1/],
    ["x86-64", 'void asm sideeffect "inc ${0", "r"(i32 %x)', /no field '\$\{0'/],
    ["x86-64", 'void asm sideeffect "$(a$|b", ""()', /choice of dialects/],
    ["x86-64", 'void asm sideeffect "nop", "~{x19}"()', /clobber '~\{x19\}'/],
    ["x86-64", 'void asm sideeffect "nop", "~{rsp}"()', /clobber '~\{rsp\}'/],
    ["x86-64", 'void asm sideeffect "nop", "~{rbp}"()', /keeps for its frame/, '"frame-pointer"="all"'],
    ["x86-64", 'void asm sideeffect unwind "call g", ""()', /'unwind'/],
    ["x86-64", `void asm sideeffect "nop", "${many.map(() => "r")}"(${many})`, /no register is left/],
    ["aarch64", 'void asm sideeffect "nop", "{x16}"(i32 %x)', /constraint '\{x16\}'/],
    ["aarch64", 'void asm sideeffect "nop", "r"(i128 1)', /constraint 'r'/],
    ["armv7", 'void asm sideeffect "nop", "h"(i32 %x)', /constraint 'h'/],
    ["armv7-soft", 'void asm sideeffect "nop", "w"(i32 %x)', /constraint 'w'/],
  ]) {
    assertRefused(statement(call, attributes), pattern, { target });
  }
  const foreign = `target triple = "x86_64-unknown-linux-gnu"\n${statement('void asm sideeffect "pause", ""()')}`;
  assertRefused(foreign, /another processor/, { target: "aarch64" });
});
