// C through the API: every line is the source's, and the front end is read only when it is needed.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { load } from "passlens";
import { CompilerClient } from "passlens/worker-client";
import { load as loadAsInBrowser } from "../../dist/api/index.js";
import { serveFolder } from "../support/file-server.mjs";
import { clang, root, scratchPath } from "../support/index.mjs";
import { divide, fill, textOf, weigh } from "./c-programs.mjs";
import { triple } from "./programs.mjs";

const compiler = await load();
const c = { language: "c" };
const instructionsOf = ({ blocks }) => blocks.flatMap(({ instructions }) => instructions);

test("each target gets IR of its own, and none is warned of another's ABI", () => {
  const source = "int size(void) { return sizeof(long) * 100 + ((char)-1 < 0); }";
  const sizes = { "x86-64": 801, aarch64: 800, armv7: 400, "armv7-soft": 400, "aarch64-linux-gnu": 800, ptx: 801 };
  for (const [target, size] of Object.entries(sizes)) {
    const { diagnostics, output } = compiler.compile(source, { ...c, target, emit: "ir" });
    assert.deepEqual(diagnostics, []);
    assert.match(output, RegExp(`ret i32 ${size}\n`), target);
  }
  assert.equal(compiler.compile(source, c).target, "x86-64");
  assert.equal(compiler.compile(fill, { language: "cuda" }).target, "ptx");
});

test("a mistake in the options for C is named", () => {
  for (const [options, message] of [
    [{ language: "c++" }, /unknown language 'c\+\+'; choose from 'ir', 'c', 'cuda'/],
    [{ language: "cuda", target: "aarch64" }, /only for the target ptx/],
    [{ ...c, target: "arch64" }, /did you mean 'aarch64'/],
    [{ define: "N" }, /'define' \(-D\) is for C/],
    [{ ...c, define: [3] }, /'define' must be a string/],
    [{ ...c, files: { "a.h": 3 } }, /'files' must be an object/],
    [{ ...c, files: new Map() }, /'files' must be an object/],
    [{ ...c, passes: "srao" }, /did you mean 'sroa'/],
  ]) {
    const { status, badOptions, diagnostics } = compiler.compile(weigh, options);
    assert.deepEqual({ status, badOptions }, { status: "invalid", badOptions: true });
    assert.match(diagnostics[0].message, message);
  }
});

test("a text in another language than was said is recognized", () => {
  const messageOf = (source, options) => compiler.compile(source, options).diagnostics[0].message;
  assert.match(messageOf(weigh, {}), /looks like C, .*language 'c'/);
  assert.match(messageOf(fill, {}), /looks like CUDA C, .*language 'cuda'/);
  assert.match(messageOf(fill, c), /looks like CUDA C, .*language 'cuda'/);
  assert.match(messageOf(triple, c), /looks like LLVM IR, .*language 'ir'/);
  assert.match(messageOf("template <class T> T f(T);", {}), /looks like C\+\+/);
});

test("an error has its span in characters, and one in a header the line that includes it", () => {
  const source = 'int f(void) {\n  return sizeof "é😀" + missing;\n}';
  const [error] = compiler.compile(source, c).diagnostics;
  assert.deepEqual([error.severity, error.line, error.column], ["error", 2, 24]);
  assert.equal(textOf(source, error.span), "missing");
  const files = { "lib/outer.h": '#include "inner.h"\n', "lib/inner.h": "\n\nint x = missing;\n" };
  const [inner] = compiler.compile('\n#include "./lib/outer.h"\n', { ...c, files }).diagnostics;
  assert.deepEqual([inner.line, inner.column, inner.span.line, inner.span.column], [2, 0, 3, 9]);
  assert.match(inner.span.file, /lib\/inner\.h$/);
  assert.equal(inner.span.excerpt, "int x = missing;");
});

test("undefined behaviour, the lines in its wording, and block counts are the source's", () => {
  const [fault] = compiler.run(divide, { ...c, arguments: [1, 3] }).diagnostics;
  assert.match(fault.message, /division by zero/);
  assert.deepEqual([fault.line, fault.column, textOf(divide, fault.span)], [3, 10, "twice / (b - 3)"]);
  const overflows = "int f(int x) {\n  int y = x + 1;\n\n  if (y > 5)\n    return 1;\n  return 0;\n}";
  const [poison] = compiler.run(overflows, { ...c, arguments: [2 ** 31 - 1] }).diagnostics;
  assert.match(poison.message, /since line 2 breaks 'nsw'/);
  assert.equal(poison.line, 4);
  const loop = "int f(int n) {\n  int sum = 0;\n  while (n--)\n    sum += n;\n  return sum;\n}";
  const { blocks, value } = compiler.run(loop, { ...c, arguments: [7] });
  assert.equal(value, "21");
  assert.ok([3, 4].includes(blocks.find(({ count }) => count === 7).line));
  assert.ok(blocks.every(({ line }) => line <= 6));
});

test("remarks and assembly have the source's lines, and a program's own words are left alone", () => {
  const source = `int printf(const char *, ...);
int f(int *p, int a, int b) {
  p[0] = a * b;
  printf("see line 3\\n");
  return a * b;
}`;
  const { remarks, output, outputLines, outputSpans } = compiler.compile(source, {
    ...c,
    remarks: true,
    mapLines: true,
  });
  const again = remarks.find(({ message }) => /at hand/.test(message) && message.includes("*"));
  assert.deepEqual([again.line, textOf(source, again.span)], [5, "a * b"]);
  assert.match(again.message, /from line 3\b/);
  assert.match(output, /see line 3/);
  const product = output.split("\n").findIndex((line) => /imul/.test(line));
  assert.deepEqual([outputLines[product], textOf(source, outputSpans[product])], [3, "a * b"]);
  assert.equal(outputSpans.length, outputLines.length);
});

test("a trace starts with the front end's IR, whose instructions have the same spans on every target", () => {
  for (const target of ["x86-64", "aarch64", "armv7", "ptx"]) {
    const options = { ...c, target, mapLines: true };
    const { steps, lineage } = compiler.trace(weigh, options);
    const input = instructionsOf(compiler.snapshot(weigh, options, 0));
    const spanOf = (opcode) => textOf(weigh, input.find(({ text }) => text.includes(`= ${opcode} `)).span);
    assert.deepEqual(["mul", "sdiv"].map(spanOf), ["items[index + 1] * scale", "product / 12345"]);
    assert.deepEqual(
      lineage.sources.map(({ span }) => span),
      input.map(({ span }) => span),
    );
    const last = instructionsOf(compiler.snapshot(weigh, options, steps.length - 1));
    assert.ok(last.every(({ line }) => line <= 4) && last.some(({ line }) => line === 3));
  }
});

test("a snapshot follows the text's spans, though its IR is the same", () => {
  compiler.trace(divide, c);
  const lineOf = (source) => instructionsOf(compiler.snapshot(source, c, 0)).find(({ text }) => /sdiv/.test(text)).line;
  assert.deepEqual([divide, `\n\n${divide}`, divide].map(lineOf), [3, 5, 3]);
});

test("a trace's listener may compile other C", () => {
  const alone = compiler.trace(divide, { ...c, mapLines: true });
  let count = 0;
  const busy = compiler.trace(
    divide,
    { ...c, mapLines: true },
    () => count++ < 3 && compiler.compile(`${"\n".repeat(count)}${weigh}`, c),
  );
  assert.deepEqual([busy.lineage, busy.outputSpans], [alone.lineage, alone.outputSpans]);
});

test("a kernel's fault and its divergent branch are on the source's lines", () => {
  const launch = (length) =>
    compiler.launch(fill, { language: "cuda", block: 32, arguments: [new Int32Array(length), 5] });
  const { buffers, divergentBranches } = launch(6);
  assert.deepEqual([...buffers[0]], [0, 1, 4, 9, 16, 0]);
  assert.deepEqual(
    divergentBranches.map(({ line }) => line),
    [3],
  );
  const { error, diagnostics } = launch(4);
  assert.deepEqual([error.kind, error.line, error.span.line, diagnostics[0].line], ["out-of-bounds", 4, 4, 4]);
  assert.ok(diagnostics[0].message.startsWith(`PTX line ${error.ptxLine}:`));
});

test("headers come from the disk only for a source with a path or a folder, and afresh each time", () => {
  const folder = scratchPath("headers");
  mkdirSync(folder);
  const header = join(folder, "value.h");
  const runWith = (include, options) =>
    compiler.run(`#include ${include}\nint f(void) { return VALUE; }`, { ...c, ...options });
  for (const value of ["11", "22"]) {
    writeFileSync(header, `#define VALUE ${value}\n`);
    assert.equal(runWith('"value.h"', { path: join(folder, "main.c") }).value, value);
  }
  assert.equal(runWith("<value.h>", { includeDirectory: folder }).value, "22");
  assert.equal(
    runWith('"value.h"', { includeDirectory: [folder], files: { "value.h": "#define VALUE 3" } }).value,
    "3",
  );
  assert.equal(runWith(`"${header}"`, {}).status, "invalid");
  assert.equal(runWith('"/dev/zero"', { path: "main.c" }).status, "invalid");
});

test("a definition may have commas, and a file's bytes stay as they are in its strings", () => {
  const options = { ...c, define: ["MAX(a,b)=((a)>(b)?(a):(b))", "ONE"] };
  assert.equal(compiler.run("int f(void) { return MAX(4, 9) + ONE; }", options).value, "10");
  const source = 'int f(void) {\r\n  return sizeof "\xe9" * 1000 + (unsigned char)"\xe9"[0];\r\n}\r\n';
  assert.equal(compiler.run(Buffer.from(source, "latin1"), c).value, "2233");
  for (const encoding of ["utf8", "utf16le"]) {
    assert.equal(compiler.run(Buffer.from(`\ufeff${source}`, encoding), c).value, "3195");
  }
});

test("IR's debug locations give the source's lines and its embedded text", () => {
  const flags = ["-g", "-gembed-source", "-O0", "-S", "-emit-llvm", "-o", "-"];
  const path = scratchPath("divide.c");
  writeFileSync(path, divide);
  const ir = clang("x86-64", [...flags, path]);
  const fault = compiler.run(ir, { debugLines: true, path, arguments: [1, 3] }).diagnostics.at(-1);
  assert.deepEqual([fault.line, fault.column], [3, 16]);
  assert.deepEqual(
    compiler.outline(ir, { mapLines: true }).embeddedSources.map(({ text }) => text),
    [divide],
  );
});

test("IR alone never reads the front end", async () => {
  const lacking = await load({ frontEndWasm: scratchPath("absent.wasm") });
  assert.equal(lacking.compile(triple).status, "ok");
  assert.match(lacking.compile(weigh, c).diagnostics[0].message, /absent\.wasm/);
  await assert.rejects(lacking.loadFrontEnd(), /absent\.wasm/);
});

test("a browser's compiler says to load the front end, and may try that again", async (context) => {
  const folder = scratchPath("served");
  mkdirSync(folder);
  const server = await serveFolder(folder);
  context.after(server.close);
  const bytesOf = (name) => readFileSync(join(root, "dist/api", name));
  const inBrowser = await loadAsInBrowser({ wasm: bytesOf("passlens.wasm"), frontEndWasm: `${server.address}c.wasm` });
  assert.match(inBrowser.compile(weigh, c).diagnostics[0].message, /await compiler\.loadFrontEnd\(\)/);
  await assert.rejects(inBrowser.loadFrontEnd(), /status 404/);
  writeFileSync(join(folder, "c.wasm"), bytesOf("passlens-c.wasm"));
  await inBrowser.loadFrontEnd();
  assert.deepEqual(inBrowser.compile(weigh, c), compiler.compile(weigh, c));
});

test("a worker takes C with no more ado", async (context) => {
  const client = new CompilerClient();
  context.after(() => client.close());
  assert.deepEqual(await client.call("c", "compile", weigh, c), compiler.compile(weigh, c));
});
