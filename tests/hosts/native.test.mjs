// The sanitized native build and the wasm build say the same, byte for byte.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { programsFor } from "../bench/programs.mjs";
import { compile, compileNatively, root, targetNames } from "../support/index.mjs";
import { weigh } from "./c-programs.mjs";

const driver = join(root, "build/native/passlens-native");

test("native and wasm agree on C, with its lines, spans and warnings", () => {
  const source = `#include <stdio.h>\n${weigh}int main(void) { printf("%s", SIZE); }\n`;
  for (const target of targetNames()) {
    const options = { language: "c", define: ["SIZE=8"], target, remarks: true, mapLines: true, function: "weigh" };
    const native = compileNatively(driver, source, options);
    assert.deepEqual([native.status, native.diagnostics[0].span.line], ["ok", 6]);
    assert.deepEqual(compile(source, options), native);
  }
});

for (const target of targetNames()) {
  test(`native and wasm agree on ${target}`, () => {
    // PTX is given IR for x86-64, and refuses that one's va_list.
    const wanted = target === "ptx" ? "stb_dxt" : "stb_sprintf";
    const program = programsFor(target).find(({ name }) => name === wanted);
    const { ir } = program.frontEnd(target === "ptx" ? "x86-64" : target);
    const options = { target, remarks: true, stats: true };
    const native = compileNatively(driver, ir, options);
    assert.equal(native.status, "ok", native.diagnostics[0]?.message);
    assert.deepEqual(compile(ir, options), native);
  });
}

// The native build traps at a read past an instruction's operands.
test("native and wasm agree on a test whose default leads to a return with no operand", () => {
  const ir = `declare void @call()
    define void @f(i32 %x) {
      %isSeven = icmp eq i32 %x, 7
      br i1 %isSeven, label %seven, label %other
    seven:
      ret void
    other:
      call void @call()
      ret void
    }`;
  const options = { passes: "simplifycfg", emit: "ir" };
  const native = compileNatively(driver, ir, options);
  assert.equal(native.status, "ok");
  assert.deepEqual(compile(ir, options), native);
});
