// What the front end's IR promises the optimizer, and that long programs need no deep stack.
import assert from "node:assert/strict";
import test from "node:test";
import { compileAndRun, compileOrThrow, objectFromC } from "../support/index.mjs";

const irOf = (source, options) => compileOrThrow(source, { language: "c", optLevel: 0, emit: "ir", ...options });
const optimized = (source) => irOf(source, { optLevel: 2 });

test("signed arithmetic does not wrap, unless a pragma says so", () => {
  const source = "int grows(int x) { return x + 1 > x; }";
  assert.match(optimized(source), /ret i32 1/);
  assert.doesNotMatch(optimized(`#pragma GCC optimize("wrapv")\n${source}`), /ret i32 1/);
  assert.doesNotMatch(optimized(`__attribute__((optimize("O2", "-fwrapv"))) ${source}`), /ret i32 1/);
  const undone = '#pragma GCC push_options\n#pragma GCC optimize("wrapv")\n#pragma GCC pop_options\n';
  assert.match(optimized(undone + source), /ret i32 1/);
  assert.doesNotMatch(optimized(source.replace("(int", "(unsigned")), /ret i32 1/);
});

test("types, members and restrict keep accesses apart, and char, unions and may_alias do not", () => {
  const keepsApart = (head, parameters, first, second) =>
    /ret i32 1/.test(optimized(`${head}\nint f(${parameters}) { ${first} = 1; ${second} = 2; return ${first}; }`));
  assert.ok(keepsApart("", "int *a, float *b", "*a", "*b"));
  assert.ok(keepsApart("", "int *restrict a, int *b", "*a", "*b"));
  assert.ok(keepsApart("struct s { int x, y; };", "struct s *a, struct s *b", "a->x", "b->y"));
  assert.ok(!keepsApart("", "int *a, unsigned *b", "*a", "*b"));
  assert.ok(!keepsApart("", "int *a, char *b", "*a", "*b"));
  assert.ok(!keepsApart("union u { int i; float f[1]; };", "union u *a, union u *b", "a->i", "b->f[0]"));
  assert.ok(!keepsApart("typedef float __attribute__((may_alias)) any;", "int *a, any *b", "*a", "*b"));
  assert.ok(!keepsApart('#pragma GCC optimize("no-strict-aliasing")', "int *a, float *b", "*a", "*b"));
});

test("arrays in different blocks share a slot", () => {
  const source = "void use(char *); void f(void) { { char a[4000]; use(a); } { char b[4000]; use(b); } }";
  assert.ok(Number(/sub\trsp, (\d+)/.exec(compileOrThrow(source, { language: "c" }))[1]) < 5000);
});

test("a loop's pragmas reach the passes", () => {
  const callsUnder = (pragma) =>
    optimized(`void g(int); void f(void) {\n${pragma}\nfor (int i = 0; i < 64; i++) g(i); }`).match(/call void @g/g)
      .length;
  assert.equal(callsUnder("#pragma nounroll"), 1);
  assert.equal(callsUnder("#pragma GCC unroll 4"), 4);
  assert.equal(callsUnder("#pragma clang loop unroll(full)"), 64);
});

test("with AVX, wide vectors cross a call in registers, as gcc's do", () => {
  const types = "typedef float eight __attribute__((vector_size(32))); struct wrapped { eight v; };\n";
  const callee = `${types}struct wrapped add(eight a, struct wrapped b) { b.v += a; return b; }`;
  const caller = `${types}struct wrapped add(eight, struct wrapped); int printf(const char *, ...);
    int main(void) { eight a = {1}; a[7] = 3; printf("%g", add(a, (struct wrapped){a * 2}).v[7]); }`;
  for (const [cpu, flags] of [
    [undefined, []],
    ["x86-64-v3", ["-mavx2"]],
  ]) {
    const inputs = [objectFromC(callee, "x86-64", { flags })];
    assert.equal(compileAndRun(caller, { language: "c", cpu, inputs }), "9");
  }
});

test("on ARM a volatile bit-field is accessed as its type, unless that would touch another member", () => {
  const widthOf = (members) => {
    const ir = irOf(`struct r { ${members} }; int f(volatile struct r *p) { return p->on; }`, { target: "armv7" });
    return /load volatile (i\d+)/.exec(ir)[1];
  };
  assert.equal(widthOf("unsigned low : 9, on : 1; int next;"), "i32");
  assert.equal(widthOf("unsigned on : 1; char next;"), "i8");
  assert.equal(widthOf("char before; unsigned on : 1;"), "i8");
});

test("an empty struct is passed as nothing", () => {
  const source = "struct none { char bytes[0]; }; int f(struct none a, int x) { return x; }";
  for (const target of ["x86-64", "aarch64", "armv7"]) {
    assert.match(irOf(source, { target }), /@f\(i32 noundef %x\)/);
  }
});

test("long chains and designators in any order come out right", () => {
  const count = 3000;
  const each = (make) => Array.from({ length: count }, (_, index) => make(index)).join("");
  const source = `int printf(const char *, ...);
    int table[] = { ${each((index) => `[${(index * 7919) % count}] = ${index}, `)} [1] = -1 };
    int main(int x, char **unused) {
      printf("%d %d %d %d ", x${each(() => "+x")}, x${each(() => "&&x")}, (x${each(() => ",x")}), table[1] + table[7919 % ${count}]);
      ${each((index) => `if (x == ${count - index}) printf("${index}"); else `)};
    }`;
  assert.equal(compileAndRun(source, { language: "c", optLevel: 0 }), `${count + 1} 1 1 0 ${count - 1}`);
});

test("a vector whose lanes have padding is cast and made atomic through memory", () => {
  const source = `typedef long double V __attribute__((vector_size(16)));
    typedef long W __attribute__((vector_size(16)));
    int printf(const char *, ...);
    int main(void) { _Atomic V shared = (V){1.5L}; V copy = shared; printf("%lx %Lg", ((W)copy)[0], ((V)(W)copy)[0]); }`;
  assert.equal(compileAndRun(source, { language: "c", inputs: ["-latomic"] }), "c000000000000000 1.5");
});
