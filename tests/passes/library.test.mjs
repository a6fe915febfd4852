// Folded calls of the library give what the real library gives, which the same program calls at -O0.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, compileAndRun, irFromC } from "../support/index.mjs";

const texts = ['""', '"a"', '"ab"', '"abab"', '"ab\\0c"', '"\\xff"', '"b\\n"'];
const letters = ["0", "'a'", "'b'", "255", "256 + 'a'"];
const numbers = ["0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", "-3.0", "10.0", "1e300", "1e-300", "INFINITY"];

const pairs = (firsts, seconds, write) => firsts.flatMap((first) => seconds.map((second) => write(first, second)));

// Each argument passes through a variable, so that the front end folds nothing. `u` is `s`, but not known to be.
const onTexts = (s, t) => `{ const char *s = ${s}, *t = ${t}, *u = hide(s);
  SIGN(strcmp(s, t)); SIGN(strcmp(u, t)); SIGN(strncmp(s, t, 2)); SIGN(strncmp(u, t, 1)); SIGN(memcmp(s, t, 1));
  show(strspn(s, t)); show(strcspn(s, t)); AT(strstr, s, t); AT(strstr, u, t); AT(strpbrk, s, t); AT(strpbrk, u, t);
  strcpy(clear(), s); AT(strcat, buffer, t); show(memcmp(hide(buffer), "abab", 4) == 0); dump(); }`;

const onLetter = (s, letter) => `{ const char *s = ${s}, *u = hide(s); int c = ${letter};
  AT(strchr, s, c); AT(strrchr, s, c); AT(strchr, u, c); AT(memchr, s, c, sizeof ${s}); AT(memchr, s, c, 1);
  show(isascii(c)); show(toascii(c)); show((isdigit)(c % 64 + 16) != 0); }`;

const onText = (s) => `{ const char *s = ${s}, *u = hide(s);
  show(strlen(s)); show(strnlen(s, 2)); show(strlen(u) == 0); show(strlen(*u ? s : "other"));
  clear(); AT(stpcpy, buffer, s); dump(); strncpy(clear(), s, 2); dump(); strncpy(clear(), s, 7); dump();
  show(sprintf(clear(), s)); dump(); show(snprintf(clear(), 3, "%s", s)); dump(); show(snprintf(0, 0, s));
  sprintf(clear(), "%s", u); dump(); show(sprintf(clear(), "%c", *u)); dump();
  printf(s); printf("%s", s); printf("%s\\n", u); printf("%c", *u | 64); printf("%%"); show(printf(s)); puts(s);
  fprintf(stdout, s); fprintf(stdout, "%s", u); fprintf(stdout, "%c", *u | 64); fputs(s, stdout); }`;

const onNumbers = (x, y) => `{ double x = ${x}, y = ${y}; volatile double v = x;
  real(pow(x, y)); real(pow(v, y)); real(powf(x, y)); }`;

const onNumber = (x) => `{ double x = ${x};
  volatile float f = x; real((float)sqrt(f)); real(sqrt(f)); real(sqrt(fabs(f) + x * x));
  real(sqrt(x)); real(sin(x)); real(cos(x)); real(exp(x)); real(exp2(x)); real(log(x)); real(acos(x)); }`;

const cases = [
  ...pairs(texts, texts, onTexts),
  ...pairs(texts, letters, onLetter),
  ...texts.map(onText),
  ...pairs(numbers, numbers, onNumbers),
  ...numbers.map(onNumber),
];

const source = `#include <math.h>
  #include <stdio.h>
  #include <string.h>
  int isascii(int), toascii(int), isdigit(int);
  #define APART __attribute__((noinline))
  #define SIGN(call) { int order = call; show((order > 0) - (order < 0)); }
  #define AT(search, start, ...) { const char *found = search(start, __VA_ARGS__); show(found ? found - start : -1); }
  char buffer[12];
  APART const char *hide(const char *volatile text) { return text; }
  APART void show(long value) { printf("%ld ", value); }
  APART void real(double value) { printf("%a ", isnan(value) ? 7 : value); }
  APART char *clear(void) { return memset(buffer, '#', sizeof buffer); }
  APART void dump(void) { for (int index = 0; index < sizeof buffer; index++) show(buffer[index]); }
  ${cases.map((body, index) => `APART void case${index}(void) ${body}`).join("\n")}
  int main(void) { ${cases.map((_, index) => `case${index}(); puts("");`).join("\n")} }`;

test("folded calls agree with the library", () => {
  const ir = irFromC(source, "x86-64", { flags: ["-w", "-U_FORTIFY_SOURCE"] });
  const { remarks } = compile(ir, { emit: "ir", remarks: true, verifyEach: false });
  assert.ok(remarks.filter(({ message }) => / became /.test(message)).length > cases.length * 3);
  assert.deepEqual(compileAndRun(ir).split("\n"), compileAndRun(ir, { optLevel: 0 }).split("\n"));
});
