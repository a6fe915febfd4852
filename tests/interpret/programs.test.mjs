// Ordinary programs in the interpreter, against their native builds.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  buildWithClang,
  cliPath,
  interpret,
  irFromC,
  irFromCpp,
  irFromFile,
  root,
  scratchFile,
  tryExecutable,
  tryTool,
} from "../support/index.mjs";

const folder = join(root, "tests/interpret/programs");
const input = "3 10 -20\n 5000000000\nwords120.5 rest of it\nwhole line\nup to;1234tail";

for (const name of readdirSync(folder)) {
  for (const target of ["x86-64", "aarch64", "armv7"]) {
    test(`${name} runs as it does on ${target}`, () => {
      const path = join(folder, name);
      const inputs = name.endsWith(".cpp") ? ["-l:libstdc++.so.6"] : [];
      const native = tryExecutable(buildWithClang(path, target, { flags: ["-O0"], inputs }), target, [], { input });
      // glibc's headers call other functions when they optimize, and yet others when they fortify.
      const runs = [
        [["-O0"], {}],
        [[], { checkEach: true }],
        [["-D_FORTIFY_SOURCE=2"], {}],
      ];
      for (const [flags, options] of runs.slice(0, target === "x86-64" ? 3 : 1)) {
        const result = interpret(irFromFile(path, target, { flags }), { input, ...options });
        assert.deepEqual(result.diagnostics, []);
        assert.deepEqual(result.output.split("\n"), native.stdout.split("\n"));
        assert.deepEqual([result.errorOutput, Number(result.value)], [native.stderr, native.status]);
      }
    });
  }
}

for (const name of readdirSync(folder).filter((file) => file.endsWith(".c"))) {
  test(`${name} runs the same through our front end, with our headers`, () => {
    const path = join(folder, name);
    const native = tryExecutable(buildWithClang(path, "x86-64", { flags: ["-O0"] }), "x86-64", [], { input });
    const result = interpret(readFileSync(path), { language: "c", input });
    assert.deepEqual(
      result.diagnostics.filter(({ severity }) => severity === "error"),
      [],
    );
    assert.deepEqual(result.output.split("\n"), native.stdout.split("\n"));
  });
}

const programOf = (body) => irFromC(`#include <setjmp.h>\n#include <stdio.h>\n#include <stdlib.h>\n${body}`);

test("the streams keep their order, and a program waits for input that may yet come", () => {
  const ir = programOf(`int main(void) {
    printf("first? ");
    fputs("ahem", stderr);
    for (int n; scanf("%d", &n) == 1;) printf("%d ", 2 * n);
  }`);
  const waiting = interpret(ir, { input: "4 2", hasMoreInput: true });
  assert.deepEqual([waiting.ending, waiting.readsInput], ["waiting", true]);
  assert.deepEqual(waiting.printed, [
    { stream: "output", text: "first? " },
    { stream: "error", text: "ahem" },
    { stream: "output", text: "8 " },
  ]);
  assert.equal(interpret(ir, { input: Buffer.from("4 21") }).output, "first? 8 42 ");
  assert.deepEqual([interpret(ir).ending, interpret(programOf("int main(void) {}")).readsInput], ["returned", false]);
});

test("the clock follows the work, except where passes are checked", () => {
  const ir = programOf(`#include <time.h>
    int main(void) { clock_t start = clock(); for (volatile int i = 0; i < 10000; ++i); printf("%ld", clock() - start); }`);
  assert.ok(Number(interpret(ir).output) > 5000);
  const checked = interpret(ir, { checkEach: true });
  assert.deepEqual([checked.diagnostics, checked.output], [[], "1000"]);
});

test("Apple's names for the streams, errno and the classes of letters", () => {
  const ir = irFromC(`
    struct { char magic[8], encoding[32]; void *get, *put; int invalid; unsigned types[256]; } extern _DefaultRuneLocale;
    extern void *__stdinp, *__stderrp;
    int getc(void *), *__error(void), __maskrune(int, unsigned long), put(const char *, void *) asm("\\01_fputs$UNIX2003");
    int main(void) {
      put("text", __stderrp);
      return (_DefaultRuneLocale.types[getc(__stdinp)] >> 8) + __maskrune('7', 0x400) + *__error();
    }`);
  const { value, errorOutput } = interpret(ir, { input: "q" });
  // A letter that is graphic, small and printable.
  assert.deepEqual([Number(value), errorOutput], [0x1 + 0x8 + 0x10 + 0x400 + 0x400, "text"]);
});

test("what goes wrong is named", () => {
  const faults = [
    ["jmp_buf b; void f(void) { setjmp(b); } int main(void) { f(); longjmp(b, 1); }", /function that has returned/],
    ["jmp_buf b; int main(void) { longjmp(b, 1); }", /setjmp has not filled/],
    ['int main(void) { char s[4]; return scanf("%s", s); }', /out of bounds of an object of 4 bytes/],
    ['int main(void) { return scanf("%c", 0); }', /null pointer/],
    ['int main(void) { return fprintf(0, "a"); }', /no stream/],
    ['int main(void) { return !fopen("a", "r"); }', /has no @fopen/],
    [
      "int f(const void *a, const void *b) { int v[2]; qsort(v, 2, 4, f); return 0; } int main(void) { f(0, 0); }",
      /limit of 32/,
    ],
  ].map(([body, message]) => [programOf(body), message]);
  faults.push([irFromCpp("struct Lost {}; int main() { throw Lost(); }"), /nothing catches an exception/]);
  faults.push([irFromCpp("void f() { throw 1; } int main() noexcept { f(); }"), /std::terminate/]);
  for (const [ir, message] of faults) {
    assert.match(interpret(ir, { input: "longer" }).diagnostics[0].message, message);
  }
});

test("the command gives a program its standard input, and names what it lacks as C++ does", () => {
  const run = (file, input) => tryTool(process.execPath, [cliPath, "run", file], { input });
  const ir = programOf('int main(void) { int n = 5; puts("n?"); scanf("%d", &n); fprintf(stderr, "%d", n); }');
  const { stdout, stderr } = run(scratchFile("asking.ll", ir), "12");
  assert.deepEqual([stdout, stderr], ["n?\n", "12"]);
  assert.equal(run("-", ir).stderr, "5");
  assert.match(run("-", irFromCpp("namespace a { void b(int); } int main() { a::b(1); }")).stderr, /no 'a::b\(int\)'/);
});

test("the command prints bytes as they come, long before an endless program is stopped", async () => {
  const ir = programOf("int main(void) { putchar(0xe9); for (volatile int i = 0;;) i = 1; }");
  const child = spawn(process.execPath, [cliPath, "run", scratchFile("endless.ll", ir), "--step-limit", "2000000000"]);
  const [bytes] = await once(child.stdout, "data");
  child.kill("SIGINT");
  assert.deepEqual([[...bytes], await once(child, "exit")], [[0xe9], [null, "SIGINT"]]);
});
