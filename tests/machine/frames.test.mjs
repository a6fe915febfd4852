// What the option `frames` says, against the running code's own stack and the directives for its unwinder.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, cpuTargets, link, objectFromC, runExecutable } from "../support/index.mjs";

const source = `void inspect(char *anchor, void *returnAddress);
void touch(void *);
long probe(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j) {
  char anchor[3];
  long pair[2] = {1001, 1002};
  _Alignas(16) long single = 1003;
  touch(pair);
  touch(&single);
  long product = a * b, sum = c + d;
  inspect(anchor, __builtin_return_address(0));
  return product * sum + e * f + g * h + i * j + pair[1] + single;
}`;

for (const target of cpuTargets()) {
  for (const optLevel of [0, 2]) {
    test(`the frame's slots hold what they are said to on ${target} at -O${optLevel}`, () => {
      const { output, frames } = compile(source, { language: "c", target, optLevel, frames: true });
      const [{ slots, places, size }] = frames;
      const offsetOf = (wanted) => slots.find(({ kind, names }) => names === wanted || kind === wanted).offset;
      const onStack = slots.filter(({ kind }) => kind === "argument");
      assert.equal(onStack.length, { "x86-64": 4, aarch64: 2 }[target] ?? 6);
      assert.equal(onStack.at(-1).offset, size);
      const read = ["%pair", "%single", "%j", "%i"].map((name) => `at(${offsetOf(name)})`);
      const driver = `#include <stdio.h>
        long probe(long, long, long, long, long, long, long, long, long, long);
        void touch(void *p) {}
        #define at(offset) *(long *)(anchor - ${offsetOf("%anchor")} + offset)
        void inspect(char *anchor, void *back) {
          printf("%ld %ld %ld %ld %d", ${read}, at(${offsetOf("return address")}) == (long)back);
        }
        int main(void) { probe(1, 2, 3, 4, 5, 6, 7, 8, 9, 10); }`;
      assert.equal(runExecutable(link(output, target, [objectFromC(driver, target)]), target), "1001 1003 10 9 1");
      const registers = { "x86-64": ["rdi", "rax"], aarch64: ["x0", "x0"] }[target] ?? ["r0", "r0"];
      assert.deepEqual([places[0].location, places.at(-1).location], registers);
      for (const [index, slot] of slots.slice(1).entries()) {
        assert.ok(slot.offset + slot.size <= slots[index].offset, `${slot.names} overlaps`);
      }
      const saved = slots.filter(({ kind, names }) => kind === "saved" || (kind === "return address" && names));
      if (target.startsWith("armv7")) {
        assert.equal(
          saved
            .map(({ names }) => names)
            .toReversed()
            .join(", "),
          /push\s+\{(.*)\}/.exec(output)[1],
        );
      } else {
        const told = [...output.matchAll(/\.cfi_offset \d+, (-\d+)/g)].map(([, offset]) => size + Number(offset));
        assert.deepEqual(saved.map(({ offset }) => offset).sort(), told.sort());
      }
    });
  }
}

test("a slot has the names of all that share it", () => {
  const text = `void use(int *); int next(void);
    int both(int n) {
      if (n) { int left[4]; use(left); } else { int right[4]; use(right); }
      int a = next(), b = next(), c = next(), d = next(), e = next(), f = next(), g = next(), h = next();
      return next() ^ a * b ^ c * d ^ e * f ^ g * h;
    }`;
  const [{ slots }] = compile(text, { language: "c", frames: true }).frames;
  assert.deepEqual(
    slots
      .find(({ kind }) => kind === "local")
      .names.split(", ")
      .sort(),
    ["%left", "%right"],
  );
  assert.match(slots.find(({ kind }) => kind === "spill").names, /%call/);
});

test("a register's role is its ABI's", () => {
  const text = "long f(void); long g(long a, long b) { return f() + a * b; }";
  const kept = { "x86-64": /^(rbx|rbp|r1[2-5])$/, aarch64: /^x(19|2\d)$/, armv7: /^r([4-9]|1[01])$/ };
  for (const [target, pattern] of Object.entries(kept)) {
    const pieces = piecesOf(text, target).filter(({ role }) => role);
    assert.ok(pieces.some(({ role }) => role === "preserved"));
    for (const { location, role } of pieces) {
      assert.equal(role === "preserved", pattern.test(location), location);
    }
  }
});

const compiler = await (await import("passlens")).load();

function piecesOf(text, target) {
  const options = { language: "c", target };
  const { index } = compiler.trace(text, options).steps.find(({ name }) => name === "allocate");
  return compiler.snapshot(text, options, index).intervals.flatMap(({ pieces }) => pieces);
}
