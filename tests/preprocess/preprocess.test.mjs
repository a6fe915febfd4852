import assert from "node:assert/strict";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { machines } from "../support/machines.mjs";
import { root, scratchFile, scratchPath } from "../support/tools.mjs";
import { cases } from "./cases.mjs";
import { comparerWithClang, ourMacros, peerMacros, preprocess, systemFolders, tokensOf } from "./tokens.mjs";

const compare = comparerWithClang();
const textOf = (source, options) => preprocess(source, options).tokens.join(" ");

for (const [name, source] of Object.entries(cases)) {
  test(`as clang: ${name}`, () => {
    assert.ok(preprocess(source).isValid);
    assert.deepEqual(compare([scratchFile("case.c", source)]), [undefined]);
  });
}

test("as clang: the benchmark's programs, with the system's headers", () => {
  const folder = join(root, "tests/bench/programs");
  const paths = readdirSync(folder).filter((name) => name.endsWith(".c"));
  const differences = compare(
    paths.map((name) => join(folder, name)),
    systemFolders,
  );
  assert.deepEqual(differences.filter(Boolean), []);
});

test("as clang: the search for files, guards and #embed", () => {
  const folder = scratchPath("tree");
  const files = {
    "main.c": ["guarded", "guarded", "tail", "tail", "else", "else", "once", "a/../once", "a/near"]
      .map((name) => `#include "${name}.h"\n`)
      .concat("#undef GUARD\n#include <../guarded.h>\n#include <next.h>\n#include <stdbool.h>\ntrue\n")
      .concat('#embed "data"\n;\n#embed "data" limit(1 + 1) prefix(p,) __suffix__(,(s)) if_empty(e)\n')
      .concat('#embed "data" limit(0) prefix(p) if_empty(e)\n')
      .concat(
        '#if __has_embed("data") == 1 && __has_embed("data" limit(0)) == 2 && !__has_embed("data" a::b(1))\nhas\n',
      )
      .concat("#endif\n")
      .join(""),
    "guarded.h": "// c\n#if !defined(GUARD)\n#define GUARD\nguarded\n#endif\n",
    "tail.h": "#ifndef TAIL\n#define TAIL\n#endif\ntail",
    "else.h": "#ifndef ELSE\n#define ELSE\n#else\nsecond\n#endif",
    "once.h": "#pragma once\nonce",
    "next.h": "not searched",
    "a/near.h": '#include "next.h"\n',
    "a/next.h": "a __FILE__\n#if __has_include_next(<next.h>)\n#include_next <next.h>\n#endif\n",
    "b/next.h": "b\n#if __has_include_next(<next.h>)\nwrong\n#endif\n",
    "b/stdbool.h": "mine\n#include_next <stdbool.h>\n",
    data: Buffer.from([0, 10, 255]),
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  assert.deepEqual(compare([join(folder, "main.c")], [`-I${folder}/a`, `-I${folder}/b/`]), [undefined]);
});

for (const target of Object.keys(machines)) {
  test(`predefined macros have clang's values on ${target}`, () => {
    const theirs = peerMacros(target);
    const ours = ourMacros(target, theirs);
    const bodyOf = (name) => {
      const body = theirs.get(name).body.replace(/^c(##)?/, (use) => (theirs.get(name).parameters ? "1" : use));
      return theirs.has(body) ? bodyOf(body) : tokensOf(body.replace(/^0x\w$/, Number)).join(" ");
    };
    // clang's fast types are not glibc's, and the tests of the headers hold ours to those.
    const compared = [...ours].filter(([name]) => !/^__(VERSION|BITINT_MAXWIDTH|U?INT_FAST(16|32)_\w+)__$/.test(name));
    assert.ok(compared.length > 220);
    assert.deepEqual(
      compared,
      compared.map(([name]) => [name, bodyOf(name)]),
    );
  });
}

test("what gnu17 lacks", () => {
  assert.equal(textOf("1'000'000 0x1'f u8'a'\n#if true && 1'0 == 10\nyes\n#endif"), "1'000'000 0x1'f u8'a' yes");
  assert.equal(textOf('LR"x(a"\\)"\nb)x" R "c"\n#if 0\nR"(\n#endif\n)"\n#endif'), String.raw`L"a\"\\)\"\nb" R "c"`);
  assert.equal(textOf("a\u00a0b\u200bc\u3000\\u00e9t\\U000000E9"), "a b c été");
  assert.equal(textOf("__DATE__ __TIME__"), '"Jan  1 1970" "00:00:00"');
  const asked =
    "builtin(__builtin_expect) builtin(no) attribute(__packed__) c_attribute(gnu::packed) c_attribute(packed)";
  assert.equal(
    textOf(`${asked} c_attribute(nodiscard) feature(c_atomic)`.replace(/\w+\(/g, "__has_$&")),
    "1 0 1 1 0 202311 1",
  );
});

test("definitions from the command line", () => {
  assert.equal(textOf("A B C F(2)", { flags: ["-DA", "-DB=", "-DC=x=y", "-DF(n)=n*n"] }), "1 x = y 2 * 2");
});

test("the parser gets its pragmas, where they take effect", () => {
  const source = `#define N 4
    #define unroll no
    #define TWICE(x) x x
    #pragma unroll N
    #pragma GCC diagnostic push
    TWICE(_Pragma("pack(N)") a)`;
  assert.equal(textOf(source), "@pragma unroll 4 @pragma @pragma pack ( 4 ) @pragma a @pragma pack ( 4 ) @pragma a");
});

const messages = [
  ["#inlcude <stdio.h>", "error 1:2-1:9 there is no directive 'inlcude'; did you mean 'include'?"],
  ["#include <studio.h>", "error 1:10-1:20 there is no header 'studio.h'; did you mean 'stdio.h'?"],
  ["#include <stdio>", "error 1:10-1:17 there is no header 'stdio'; did you mean 'stdio.h'?"],
  ["#include <cmath>", "error 1:10-1:17 there is no header 'cmath' in C, which calls it 'math.h'"],
  ["#include <sys/tiem.h>", /did you mean 'sys\/time.h'/],
  ["#include <sys/mman.h>", /name its folder with -I$/],
  ["#include <immintrin.h>", /intrinsics.*vector_size/],
  ["#include <iostream>", /looks like C\+\+/],
  ['#include "mine/list.h"', "error 1:10-1:23 there is no header 'mine/list.h'; name its folder with -I"],
  ["#include \u201cstdio.h\u201d", 'error 1:10-1:11 unexpected curly quotation mark (U+201C); C writes it as "'],
  ["#include <stdio.h", "error 1:18-1:18 expected '>' after the file's name, but found the end of the line"],
  ["\ufeffé /* open", "error 1:3-1:5 this comment has no closing '*/'"],
  ["a\r#ifdef A\r\nb", "error 2:2-2:7 this '#ifdef' has no '#endif'"],
  ["#else", "error 1:2-1:6 this '#else' has no '#if'"],
  ["#if 1\n#else\n#elif 1\n#endif", "error 3:2-3:6 this '#elif' comes after the '#else'", /^note 1:2/],
  ["#if A = 1\n#endif", "error 1:7-1:8 expected an operator such as '==', but found '='"],
  ["#if 1 \u2212 1\n#endif", "error 1:7-1:8 unexpected minus sign (U+2212); C writes it as -"],
  ["#if 1.5\n#endif", "error 1:5-1:8 a condition takes only integers, and '1.5' is not one"],
  ["#if sizeof(int)\n#endif", /the preprocessor knows no types/],
  [
    "#define IN(x) 1 \\\n / x\n#define OUT IN(0)\n#if OUT\n#endif",
    "error 4:5-4:8 this '/' divides by zero",
    "note 3:13-3:15 expanded from the macro 'OUT'",
    "note 2:2-2:3 expanded from the macro 'IN'",
  ],
  ["#define F(a, b)\nF(1)", "error 2:1-2:5 the macro 'F' takes 2 arguments, but is given 1", /^note 1:9-1:10/],
  ["#define F(a)\nF(1", "error 2:1-2:2 the arguments of the macro 'F' have no closing ')'"],
  ["#define F(a, a)", "error 1:14-1:15 the macro already has a parameter 'a'"],
  ["#define F(a) #b", "error 1:15-1:16 expected a parameter of the macro after '#', but found 'b'"],
  ["#define F a ##", "error 1:13-1:15 '##' needs a token after it"],
  ["#define F(a) a ## +\nF(b)", "error 2:1-2:5 pasting 'b' and '+' does not give one token", /^note 1:19/],
  ["#define A 1\n#define A  1\n#define A 2", /^warning 3:9-3:10 the macro 'A' is defined again/, /^note 2:9/],
  ["#error don't  do it\n#warning hm", "error 1:2-1:7 #error don't  do it", "warning 2:2-2:9 #warning hm"],
  ["#include <stdio.h>;", "warning 1:19-1:20 this is ignored, since '#include' takes no more"],
];

test("messages", () => {
  for (const [source, ...expected] of messages) {
    const { problems } = preprocess(source);
    const matched = problems.map((problem, index) => (expected[index]?.test?.(problem) ? expected[index] : problem));
    assert.deepEqual(matched, expected);
  }
});

test("an error in a header says what included it", () => {
  const header = scratchFile("bad.h", "\n#if\n#endif");
  assert.deepEqual(
    preprocess(`#include "${header}"`).problems.map((problem) => problem.replace(/-\d+:\d+ /, " ")),
    [
      `error ${header}:2:4 expected a value, but found the end of the line`,
      "note 1:10 in the file that is included here",
    ],
  );
});
