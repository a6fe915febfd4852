// What the front end says of wrong and doubtful programs. In each source, «» marks what the first message points at.
import assert from "node:assert/strict";
import test from "node:test";
import { compile, describeDiagnostics } from "../support/index.mjs";

const body = (text) =>
  `struct point { int x, y; };\nint f(int n, char *s, struct point p, struct point *q) {\n${text}\nreturn 0; }`;
const printing = (text) => `#include <stdio.h>\n${body(text)}`;

const errors = [
  [body("int total = 0; return «totl»;"), /'totl' is not declared; did you mean 'total'\?/],
  [body("«uint32_t» u;"), /not the name of a type; it is in <stdint.h>/],
  ["«flaot» half(float v);", /did you mean 'float'\?/],
  [body("«point» other;"), /did you mean 'struct point'\?/],
  [body("n = 1«»\nn = 2;"), /expected ';' after the expression/],
  ["struct s { int a; }«»\nint main(void) {}", /expected ';' after the definition of 'struct s'/],
  [body("n = (1 + 2«;»"), /expected '\)', but found ';'.*to match this '\('/s],
  ["int f(void) { if (1) { return 1; }«»", /expected '}', but the file ends/],
  [body("return q«.»x;"), /is a pointer; did you mean '->'/],
  [body("return p.«z»;"), /'struct point' has no member 'z'/],
  [body("return «f(1)»;"), /'f' takes 4 arguments, but is given 1.*declared here/s],
  [body("return «1.5 % n»;"), /'%' cannot be applied to 'double' and 'int'; 'fmod'/],
  [body("n = «p»;"), /assigning 'struct point' to 'int'/],
  [body("const int k = 1; «k»++;"), /'k' is read-only/],
  [body("int a[2]; «a» = 0;"), /cannot be assigned to/],
  [body("switch (n) { case 1 ... 5: «case» 3: ; }"), /already has a 'case 3'/],
  [body("«break»;"), /belongs in a loop or a switch/],
  [body("goto «end»;"), /no label 'end'/],
  [body("«goto in»; { int a[n]; in: a[0] = 1; }"), /jumps past the declaration of 'a'/],
  ["int f(int);\nlong «f»(int x) { return x; }", /declared as 'long \(int\)' here, but as 'int \(int\)' before/],
  ["int n = 1;\nint m = «n + 1»;", /not a constant/],
  ["struct later;\nstruct later «thing»;", /incomplete type 'struct later'/],
  ['_Static_assert(«sizeof(int) == 2», "wide");', /static assertion fails: wide/],
  ["typedef unsigned long size;\nsize *p;\nfloat f = «&p»;", /'size \*\*' \(that is, 'unsigned long \*\*'\)/],
  ["int x = «09»;", /octal number, which cannot have the digit 9/],
  [
    "#define SQUARE(x) ((x) * (x))\n#define AREA(s) SQUARE(s)\nint f(char *s) { return «AREA(s)»; }",
    /'AREA'.*'SQUARE'/s,
  ],
];

const warnings = [
  ["int f(int n) { if (n) return 1; «}»", /can reach its end without returning 'int'/],
  [printing('printf("%d", «2.0»);'), /'%d' takes 'int', but this is 'double'; use '%f'/],
  [printing('printf("%d", «sizeof n»);'), /but this is 'unsigned long'; use '%lu'/],
  [printing('printf(«"%s %d"», s);'), /'%d' has no argument/],
  [printing('scanf("%d", «n»);'), /take its address with '&'/],
  [body("if («n = 3») n++;"), /use '==' to compare/],
  [body("«n == 3»;"), /no effect; use '=' to assign/],
  [body("if («n & 1 == 0») n++;"), /comparison is done before '&'/],
  [body("if («0 < n < 9») n++;"), /join two comparisons/],
  [body('if («s == "yes"») n++;'), /'strcmp' compares strings/],
  [body("for (n = 0; n < 3; n++)«;» { s++; }"), /is the whole body/],
  [body("int sum; while (n--) «sum» += n; return sum;"), /'sum' is read before it has a value/],
  [body("int «idle»;"), /never used/],
  [body("int a[3]; «a[3]» = 0;"), /'int\[3\]' has no element 3/],
  [body("double half = «1 / 2»; n = half;"), /divides integers/],
  [body("s = «n»;"), /makes a pointer from an integer/],
  [body("n = «strlen»(s);"), /called before it is declared; it is in <string.h>/],
  ["int *f(void) { int x = 1; return «&x»; }", /'x' ends with this function/],
  ["int f(int a[9]) { return «sizeof a»; }", /not the size of the array/],
  ["int f(unsigned n) { return «n >= 0»; }", /always true/],
  ["static int «f»(void) { return 1; }\nvoid g(void) {}", /static and never used, so it gets no code/],
];

const refusals = [
  ["int f(void) { int «g»(void) { return 1; } return g(); }", /inside another/],
  ['void f(void) { asm «goto»("" :::: l); l:; }', /'asm goto'/],
  ["__attribute__((«naked»)) void f(void) {}", /the attribute 'naked'/],
  ["«_Decimal64» d;", /the type '_Decimal64'/],
  ["«_BitInt(200)» wide;", /from 1 to 128 bits/],
  ["int f(void) { return «__builtin_ia32_rdtsc»(); }", /the builtin '__builtin_ia32_rdtsc'/],
  ["int f(int n) { struct { int «a»[n]; } s; return sizeof s; }", /array of varying length/],
  [`int x = ${"(".repeat(127)}«(»${"(".repeat(500)}1;`, /nests more than 256 deep/, "anywhere"],
];

function placeOf(marked, index) {
  const lines = marked.slice(0, index).replace("«", "").split("\n");
  return [lines.length, lines.at(-1).length + 1];
}

for (const [status, severity, cases] of [
  ["invalid", "error", errors],
  ["ok", "warning", warnings],
  ["unsupported", "error", refusals],
]) {
  test(`each ${severity} that leaves a program ${status} has its cause and its span`, () => {
    for (const [marked, pattern, isAnywhere] of cases) {
      const result = compile(marked.replace(/[«»]/g, ""), { language: "c", optLevel: 0 });
      const said = `${marked}\n${describeDiagnostics(result)}`;
      const messages = result.diagnostics.filter((one) => one.severity !== "note");
      assert.deepEqual([result.status, ...messages.map((one) => one.severity)], [status, severity], said);
      assert.match(describeDiagnostics(result), pattern, said);
      const { line, column, endLine, endColumn } = messages[0].span;
      const expected = [...placeOf(marked, marked.indexOf("«")), ...placeOf(marked, marked.indexOf("»"))];
      if (!isAnywhere) {
        assert.deepEqual([line, column, endLine, endColumn], expected, said);
      }
    }
  });
}

test("several mistakes are reported at once, and none gives rise to another", () => {
  const source = body("int a = b;\nfloat c = 1 +;\nfor (int i = 0; i < ; i++) { a += i; }\nreturn a + b + s[p];");
  const { diagnostics } = compile(source, { language: "c" });
  assert.deepEqual(
    diagnostics.map(({ line }) => line),
    [3, 4, 5, 6],
  );
});

test("a constant whose initializer is wrong has no value, and so gives rise to no other mistake", () => {
  const uses = [
    ["int", "static int share = 1 / k;"],
    ["int", 'static_assert(k == 1, "one");'],
    ["double _Complex", "const char c = (char)-k;"],
    ["struct point", "struct point copy = k;"],
  ];
  for (const [language, qualifier] of [
    ["c", "constexpr"],
    ["cuda", "const"],
  ]) {
    for (const [type, use] of uses) {
      const head = language === "cuda" ? "__global__ void f()" : "void f(void)";
      const source = `struct point { int x, y; };\n${head} {\n${qualifier} ${type} k = missing;\n${use}\n}`;
      const { diagnostics } = compile(source, { language });
      const errors = diagnostics.filter(({ severity }) => severity === "error");
      assert.deepEqual(
        errors.map(({ line, message }) => [line, message]),
        [[3, "'missing' is not declared"]],
        source,
      );
    }
  }
});

test("sound idioms earn no warning", () => {
  const source = `#include <stdio.h>
#include <stdlib.h>
#include <assert.h>
int f(int n, size_t size, char *s, long long big) {
  int previous, unset, got;
  for (int i = 0; i < n; i++) { if (i > 0) n += previous; previous = i; }
  (void)unset;
  while ((n = *s++)) assert(n != 1);
  if (scanf("%d %*s", &got) == 1) printf("%zu %5.*s %lld %c%% %p\\n", size, n, s, big, s[0], s);
  switch (n) { case 0: return 1; default: exit(got); }
}
int g(int n) { for (;;) if (n--) return n; }
int main(void) {}`;
  assert.deepEqual(compile(source, { language: "c" }).diagnostics, []);
});
