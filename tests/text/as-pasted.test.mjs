// Files as people have them give the clean file's code, or a message that names the cause.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assemble,
  clang,
  compile,
  compileAndRun,
  cpuTargets,
  describeDiagnostics,
  irFromC,
  scratchFile,
} from "../support/index.mjs";

const source = "int triple(int x) { return 3 * x + 1; }";
const clean = irFromC(source, "x86-64");
const instructionsOf = ({ output }) => output.split("\n").filter((line) => /^\t[a-z]/.test(line));
const utf16 = (text) => Buffer.from(text, "utf16le");
const forTriple = (triple) => irFromC(source, "x86-64", { flags: [`--target=${triple}`] });

const readAlike = {
  CRLF: clean.replaceAll("\n", "\r\n"),
  "CR alone": clean.replaceAll("\n", "\r"),
  "a byte-order mark": `\ufeff${clean}`,
  "UTF-16 from PowerShell": utf16(`\ufeff${clean.replaceAll("\n", "\r\n")}`),
  "big-endian UTF-16": utf16(`\ufeff${clean}`).swap16(),
  "Latin-1 in a comment": Buffer.from(`; café\n${clean}`, "latin1"),
  "no final newline": clean.trimEnd(),
  "non-breaking spaces": clean.replace(/^ +| (?=i32)/gm, "\u00a0"),
  "non-ASCII names": clean.replaceAll("%x", '%"größe_名').replace(/(%"größe_名[\w.]*)/g, '$1"'),
  "Markdown fences": `Here it is:\n\n\`\`\`llvm\n${clean}\`\`\`\n`,
  "debug information": irFromC(source, "x86-64", { flags: ["-g"] }),
  "a triple for macOS": forTriple("x86_64-apple-macosx14"),
  "a triple for Windows": forTriple("x86_64-pc-windows-msvc"),
  "only the function": /^define .*?^}/ms.exec(clean)[0],
};

for (const [name, text] of Object.entries(readAlike)) {
  test(`${name} gives the clean file's code`, () => {
    const result = compile(text);
    assert.equal(result.status, "ok", describeDiagnostics(result));
    const withoutFrame = (lines) => lines.filter((line) => !/rbp/.test(line));
    assert.deepEqual(withoutFrame(instructionsOf(result)), instructionsOf(compile(clean)));
    if (name.startsWith("a triple")) {
      assert.match(describeDiagnostics(result), /warning: this IR was made for/);
    }
  });
}

const bitcode = clang("x86-64", ["-c", "-emit-llvm", scratchFile("a.c", source), "-o", "-"], { encoding: "buffer" });
for (const [name, text, message] of [
  ["bitcode", bitcode, /bitcode.*llvm-dis/],
  ["UTF-16 without a mark", utf16(clean), /UTF-16/],
  ["Latin-1 in a string", Buffer.from('@text = constant [4 x i8] c"café"', "latin1"), /not UTF-8/],
  ["Latin-1 in a symbol", Buffer.from('declare void @"café"()', "latin1"), /not UTF-8/],
  ["C", source, /looks like C/],
  ["Rust", "pub fn triple(x: i32) -> i32 { 3 * x }", /looks like Rust/],
  ["an empty file", "", /empty/],
  ["a terminal's colours", clean.replace("define", "\x1b[1mdefine\x1b[0m"), /colour/],
]) {
  test(`${name} is recognized`, () => {
    assert.match(describeDiagnostics(compile(text)), message);
  });
}

// If any of it got out as a line of its own, the assembler would stop.
const hostile = `x\\0A.error \\22out\\22\\0A*/ ; .error # // @ \\5C<b>'`;
const named = `
  source_filename = "${hostile}"
  @"g${hostile}" = internal global i32 40
  @text = private constant [4 x i8] c"\\22\\0A\\5C\\00"
  declare i32 @printf(ptr, ...)
  define internal i32 @"f${hostile}"(i32 %"v${hostile}") noinline {
    br label %"b${hostile}"
  "b${hostile}":
    %value = load volatile i32, ptr @"g${hostile}"
    %sum = add i32 %value, %"v${hostile}"
    %again = icmp eq i32 %sum, 0
    br i1 %again, label %"b${hostile}", label %done
  done:
    ret i32 %sum
  }
  define i32 @main() {
    %sum = call i32 @"f${hostile}"(i32 2)
    call i32 (ptr, ...) @printf(ptr @text)
    %status = sub i32 %sum, 42
    ret i32 %status
  }`;

for (const target of cpuTargets()) {
  test(`names and strings stay inert in assembly for ${target}`, () => {
    assert.equal(compileAndRun(named, { target }), '"\n\\');
    const debugged = irFromC(source, target, { flags: ["-g"] }).replace(/filename: "[^"]*"/, `filename: "${hostile}"`);
    assemble(compile(debugged).output, target);
  });
}

const replaceable = `
  @first = global i32 1
  @"a b" = global i32 2
  @".common" = common global i32 0
  @rax = weak global i32 90
  @"a thread's" = weak thread_local global i32 90
  @"an alias" = alias i32, ptr @"a b"
  @"only there" = external global i32
  @pointer = global ptr @rax
  define weak i32 @"f g"() { ret i32 90 }
  @format = private constant [24 x i8] c"%d %d %d %d %d %d %d %d\\00"
  declare i32 @printf(ptr, ...)
  define i32 @main() {
    %plain = load i32, ptr @"a b"
    %common = load i32, ptr @".common"
    %weak = load i32, ptr @rax
    %local = load i32, ptr @"a thread's"
    %aliased = load i32, ptr @"an alias"
    %declared = load i32, ptr @"only there"
    %address = load ptr, ptr @pointer
    %pointed = load i32, ptr %address
    %called = call i32 @"f g"()
    call i32 (ptr, ...) @printf(ptr @format, i32 %plain, i32 %common, i32 %weak, i32 %local, i32 %aliased,
      i32 %declared, i32 %pointed, i32 %called)
    ret i32 0
  }`;
const replacing = `
  @".common" = global i32 3
  @rax = global i32 4
  @"a thread's" = thread_local global i32 5
  @"only there" = global i32 6
  define i32 @"f g"() { ret i32 7 }`;

for (const target of cpuTargets()) {
  test(`a name in quotes binds to the definition that the linker picks, on ${target}`, () => {
    const inputs = [assemble(compile(replacing, { target }).output, target)];
    assert.equal(compileAndRun(replaceable, { target, inputs }), "2 3 4 5 2 6 4 7");
  });
}
