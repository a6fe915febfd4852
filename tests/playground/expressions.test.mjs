// What lights up with an expression of C, on the traced target and on another.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { CompilerClient } from "passlens/worker-client";
import { textOf } from "../hosts/c-programs.mjs";
import { importFromWeb } from "./modules.mjs";

const { traceFunction } = await importFromWeb("controller/trace-function.ts");
const { defaultState } = await importFromWeb("state/state.ts");
const { CompilerSource, loadCatalog } = await importFromWeb("steps/compiler-source.ts");

const client = new CompilerClient();
after(() => client.close());
const stepSource = new CompilerSource(client, await loadCatalog(client));
const { signal } = new AbortController();

const source = `#include "turn.h"
static int mask(int v) { return v & 255; }
int f(int a, int b, int c) {
  int product = a * b;
  int moved = product << c;
  return (mask(moved) | turn(b)) + a * b / c;
}`;
const files = { "turn.h": "static int turn(int v) { return v ^ 4080; }" };
const wish = { ...defaultState(), source, files, language: "c", fileName: "f.c", function: "f", target: "aarch64" };
const traced = await traceFunction(stepSource, wish, undefined, signal);
const other = await traced.compileWith({ target: "ptx" }, signal);

/** Each target's instructions, with the serials that the page gives them. */
const listings = [traced.trace, other].map((result) => {
  const offset = traced.adopt(result);
  return result.output.split("\n").map((text, index) => ({
    opcode: /^\t(\w+)/.exec(text)?.[1],
    serial: result.lineage.outputSerials[index] + offset,
  }));
});

function opcodesAt(line, part) {
  const column = source.split("\n")[line - 1].indexOf(part) + 1;
  const { serials } = traced.kinOf({ serial: 0, line: 0, at: { line, column } });
  const isWork = ({ opcode, serial }) => serials.has(serial) && !["ld", "st", "mov"].includes(opcode);
  return listings.map((listing) =>
    listing
      .filter(isWork)
      .map(({ opcode }) => opcode)
      .join(),
  );
}

test("an expression lights its own code, and not that which made the variables that it reads", () => {
  assert.deepEqual(opcodesAt(4, "*"), ["mul", "mul"]);
  assert.deepEqual(opcodesAt(5, "<<"), ["lsl", "shl"]);
  assert.deepEqual(opcodesAt(6, "/"), ["sdiv", "div"]);
});

test("a variable, and an expression that is computed already, light what has the value", () => {
  assert.deepEqual(opcodesAt(5, "product"), ["mul", "mul"]);
  assert.deepEqual(opcodesAt(6, "*"), ["mul", "mul"]);
});

test("a call lights what was inlined for it, from a header too", () => {
  assert.deepEqual(opcodesAt(6, "mask"), ["and", "and"]);
  assert.deepEqual(opcodesAt(6, "turn("), ["eor", "xor"]);
  assert.deepEqual(opcodesAt(6, "|"), ["and,eor,orr", "and,xor,or"]);
  assert.deepEqual(opcodesAt(2, "&"), ["and", "and"]);
});

test("an instruction lights its expression, and one from a header its call", () => {
  const spansOf = (listing, wanted) => {
    const { serial } = listing.find(({ opcode }) => wanted.includes(opcode));
    return [...new Set(traced.kinOf({ serial, line: 0 }).spans.map((span) => textOf(source, span)))];
  };
  for (const listing of listings) {
    assert.deepEqual(spansOf(listing, ["lsl", "shl"]), ["product << c"]);
    assert.deepEqual(spansOf(listing, ["and"]), ["v & 255"]);
    assert.deepEqual(spansOf(listing, ["eor", "xor"]), ["turn(b)"]);
  }
});
