// Seeded C programs of what the loop and memory passes look for, and of near misses: sums of polynomials, fills and
// copies that may overlap, searches for zero, structs that pass through temporaries, and branches with like arms.
// They have no undefined behaviour.
import { randomSource } from "./tangled.mjs";

const prelude = `
int printf(const char*, ...);
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef struct { u32 part[7]; } Box;
static u64 hash;
static u8 bytes[256];
static u32 words[256];
static Box boxes[3];
__attribute__((noinline)) static void see(u64 value) { hash = (hash ^ value) * 1099511628211ull + 1; }
__attribute__((noinline)) static void fill(Box* box, u32 seed) { for (int i = 0; i < 7; i++) box->part[i] = seed * i + 1; }
__attribute__((noinline)) static Box turn(Box box) { box.part[1] += box.part[5] + boxes[0].part[2]; return box; }
__attribute__((noinline)) static u32 total(const Box* box) { return box->part[0] + 3 * box->part[4] + box->part[6]; }
static void shift(u32* restrict to, const u32* restrict from) { to[0] = from[0] + 1; to[0] += from[0]; }
`;

function writer({ below, chance, pick }) {
  const unsigned = () => pick(["u8", "u16", "u32", "u64"]);
  const small = () => pick(["n", "m", `${below(9)}`, "(n & 3)"]);

  /** The head of a loop in which `i` stays between -1 and 40. */
  function countedLoop() {
    const type = pick(["int", "int", "long long", "signed char", "u32", "u64", "u8"]);
    const step = pick([1, 1, 1, 2, 3]);
    return pick([
      `for (${type} i = ${small()}; i ${pick(["<", "<="])} ${small()} + ${below(12)}; i += ${step})`,
      `for (${type} i = 0; i != ${small()} * ${Math.min(step, 2)}; i += ${Math.min(step, 2)})`,
      `for (${type} i = ${small()} + 9; i > ${below(4) + 2}; i -= ${step})`,
      `for (${type} i = ${small()}; i-- > 0;)`,
      `for (${type} i = 0; i < ${small()} + 2 ${pick(["&&", "||"])} i < ${small()}; i++)`,
      `for (${type} i = 0; i < ${20 + below(3)}; i++) if (i + 1 > ${19 + below(5)}) break; else`,
    ]);
  }

  function polynomial(depth) {
    if (depth === 0) {
      return `(u64)${pick(["i", "i", "i", "(i + 1)", "n", "seed", "3", "t"])}`;
    }
    return `(${polynomial(depth - 1)} ${pick(["*", "*", "+", "-"])} ${polynomial(below(depth))})`;
  }

  const box = () => pick(["a", "a", "b", "b", "c", "*x", "*y", `boxes[${below(3)}]`]);
  const cell = () => pick([`(${box()}).part[${below(7)}]`, `p[${below(3)}]`, `q[${below(3)}]`, "p[n & 1]", "g"]);
  const value = () => pick(["0", "0", "seed", cell(), `${cell()} + m`, "seed / (m + 1)"]);

  function simple() {
    return pick([
      () => `${cell()} = ${value()};`,
      () => `${cell()} = ${value()};`,
      () => `seed += ${cell()};`,
      () => `seed ^= ((u8*)&${cell()})[${below(4)}];`,
      () => `${box()} = ${box()};`,
      () => `${box()} = turn(${box()});`,
      () => `{ Box t; fill(&t, seed); ${chance(40) ? simple() : ""} ${box()} = t; }`,
      () => `{ Box t = ${box()}; ${chance(40) ? simple() : ""} ${box()} = t; }`,
      () => `__builtin_memset(&${box()}, ${pick([0, 0, 255, 1])}, ${pick([28, 28, 8, 13])});`,
      () => `__builtin_memmove(p + ${below(3)}, q, ${pick(["12", "4 * n", "20"])});`,
      () => `seed += total(&${box()});`,
      () => `shift(p + 4 + (n & 1), p + 6); shift(p + 6, p + 4 + (n & 1));`,
      () => `see(${value()});`,
    ])();
  }

  function statement() {
    const [to, from] = pick([
      [pick(["p", "words + 100"]), pick(["p", "q", "words + 100"])],
      [pick(["s", "bytes + 100"]), pick(["s", "bytes + 100"])],
    ]);
    const index = () => pick(["i", "i", "(long)i + 1", "(long)i - 1", "-(long)i", "2 * (long)i"]);
    const shared = simple();
    return pick([
      () =>
        `{ ${unsigned()} u = seed, t = m; ${countedLoop()} { u += ${polynomial(below(3))}; t += ${pick(["1", "n", "i"])}; } see(u); see(t); }`,
      () =>
        `${countedLoop()} (${to})[${index()}] = ${pick(["0", "-1", "seed", `(${from})[${index()}]`, `(${from})[i]`])};`,
      () => `${countedLoop()} { (${to})[i] = ${pick(["0", `(${from})[i]`, "q[1]"])}; ${simple()} }`,
      () => `{ u32 *w = p, *end = p + n; while (w != end) *w++ = ${pick(["0", "q[0]"])}; see(w - q); }`,
      () => {
        const step = `{ v ${pick(["&= v - 1", ">>= 1"])}; k += ${pick([1, 1, 3])}; }`;
        const loop = chance(50) ? `while (v) ${step}` : `do ${step} while (v);`;
        return `{ ${unsigned()} v = (u64)seed * n * 0x100000001ull; ${unsigned()} k = 0; ${loop} see(k); }`;
      },
      () =>
        `{ bytes[250] = 0; ${pick(["u8* e = s; while (*e) e++; see(e - s);", "int k = 0; while (s[k]) k++; see(k);"])} }`,
      () =>
        `{ u32 t[3][3]; for (int i = 0; i < 3; i++) for (int j = 0; j <= i; j++) t[i][j] = t[j][i] = ${value()} + j; see(t[2][1] + t[0][${below(3)}]); }`,
      () => `if (${cell()} & 1) { ${simple()} ${shared} } else { ${simple()} ${shared} }`,
      () => `if (n > m) { ${shared} ${simple()} } else if (seed & 2) { ${shared} }`,
      () => `${countedLoop()} { if (${cell()} & 2) { ${simple()} } ${simple()} }`,
      simple,
      simple,
      simple,
    ])();
  }

  return statement;
}

export function generateIdioms(seed, count = 20) {
  const statement = writer(randomSource(seed));
  const functions = Array.from(
    { length: count },
    (
      _,
      index,
    ) => `__attribute__((noinline)) void f${index}(int n, int m, u32 seed, u32* p, u32* q, u8* s, Box* x, Box* y) {
  Box a = *x, b = {0}, c = boxes[2];
  u32 g = 5;
  ${Array.from({ length: 2 + (index % 6) }, statement).join("\n  ")}
  see(seed + g + ${["a.part[3]", "total(&b)", "total(&c)"][index % 3]});
}`,
  );
  return `${prelude}${functions.join("\n")}
int main(void) {
  void (*const all[])(int, int, u32, u32*, u32*, u8*, Box*, Box*) = {${functions.map((_, index) => `f${index}`).join(", ")}};
  for (int index = 0; index < ${count}; index++) {
    for (int round = 0; round < 24; round++) {
      for (int at = 0; at < 256; at++) bytes[at] = words[at] = (at + round) % 11 * 2654435761u;
      for (int at = 0; at < 3; at++) fill(&boxes[at], round + at);
      all[index](round % 13, round * 5 % 7, round * 40503u, words + 100, words + 98 + round % 5, bytes + 99 + round % 3,
                 &boxes[round % 3], &boxes[round / 3 % 2]);
      for (int at = 0; at < 256; at++) see(words[at] + 7 * bytes[at] + boxes[at % 3].part[at % 7]);
    }
    printf("f%d %llx\\n", index, hash);
    hash = 0;
  }
}
`;
}
