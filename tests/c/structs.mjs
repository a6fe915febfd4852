// Random structs and unions, with bit-fields, packing, alignment and nesting. Our front end and gcc must agree on
// where each member lies, on what initializers put there, and on how the whole crosses a call, in both directions.
import assert from "node:assert/strict";
import { randomSource } from "../generate/tangled.mjs";
import { compileAndRun, linkFiles, objectFromC, runExecutable } from "../support/index.mjs";

const integers = [
  ["signed char", 8],
  ["unsigned char", 8],
  ["short", 16],
  ["unsigned short", 16],
  ["int", 32],
  ["unsigned", 32],
  ["long long", 64],
  ["unsigned long long", 64],
  ["_Bool", 1],
];
const others = ["float", "double", "float", "double", "long", "long double", "_Complex float", "_Complex double"];

/** A member has its declaration, and the paths to its numbers. */
function randomMember(random, name, earlier, favourite) {
  const kind = favourite ? 5 : random.below(10);
  const [integer, bits] = random.pick(integers);
  if (kind < 3) {
    const isPadding = random.chance(20);
    const width = isPadding ? random.below(bits + 1) : 1 + random.below(bits);
    return { declaration: `${integer} ${isPadding ? "" : name} : ${width};`, paths: isPadding ? [] : [`.${name}`] };
  }
  const inner = kind === 3 && earlier.length > 0 ? random.pick(earlier) : undefined;
  const { type, paths } = inner ?? { type: favourite || (kind < 7 ? random.pick(others) : integer), paths: [""] };
  const count = random.chance(20) && paths.length < 8 ? 1 + random.below(3) : 0;
  const elements = count === 0 ? [""] : Array.from({ length: count }, (_, index) => `[${index}]`);
  const attribute = random.chance(8) ? random.pick(["packed", "aligned(2)", "aligned(8)", "aligned(16)"]) : "";
  return {
    declaration: `${type} ${name}${count === 0 ? "" : `[${count}]`} __attribute__((${attribute}));`,
    paths: elements.flatMap((element) => paths.map((path) => `.${name}${element}${path}`)),
  };
}

function randomRecord(random, number, earlier) {
  const favourite = random.chance(20) && random.pick(others);
  const members = Array.from({ length: 1 + random.below(random.chance(70) ? 3 : 7) }, (_, index) =>
    randomMember(random, `m${index}`, earlier, favourite),
  );
  if (members.every(({ paths }) => paths.length === 0)) {
    members.push({ declaration: "char last;", paths: [".last"] });
  }
  const isUnion = random.chance(15);
  const type = `${isUnion ? "union" : "struct"} R${number}`;
  const attribute = random.chance(20) ? random.pick(["packed", "packed", "aligned(8)", "aligned(16)"]) : "";
  const body = `${type} { ${members.map(({ declaration }) => declaration).join(" ")} } __attribute__((${attribute}));`;
  const packing = random.chance(10) && random.pick([1, 2, 4]);
  const named = members.filter(({ paths }) => paths.length > 0);
  return {
    type,
    definition: packing ? `#pragma pack(push, ${packing})\n${body}\n#pragma pack(pop)` : body,
    paths: (isUnion ? [random.pick(named)] : named).flatMap(({ paths }) => paths),
  };
}

export function generateStructs(seed, count) {
  const random = randomSource(seed);
  const records = [];
  for (let number = 0; number < count; number += 1) {
    const small = records.filter(({ paths }) => paths.length < 12);
    records.push(randomRecord(random, number, small));
  }
  const parts = records.map(({ type, definition, paths }, number) => {
    const values = () => `{ ${paths.map((path) => `${path} = ${random.below(200) - 50}`).join(", ")} }`;
    const show = (variable) => paths.map((path) => `printf("%lld ", (long long)${variable}${path});`).join(" ");
    const before = Array.from({ length: random.below(9) }, () => random.pick(["int", "double", "long long"]));
    const prototype = `${type} pass${number}(${before.map((one, index) => `${one} b${index}, `).join("")}${type} a, int n, ...)`;
    const changed = random.pick(paths);
    return {
      header: `${definition}\nextern ${type} data${number};\n${prototype};`,
      callee: `${type} data${number} = ${values()};
        ${prototype} { va_list list; va_start(list, n); ${type} v = va_arg(list, ${type}); n += va_arg(list, int);
          va_end(list); ${show("a")} ${show("v")} a${changed} = n;
          printf("%d %d ", (int)sizeof a, (int)_Alignof(${type})); return a; }`,
      caller: `{ ${type} a = ${values()}, r = pass${number}(${before.map(() => "1, ").join("")}a, 3, data${number}, 4);
        ${show("r")} ${show("a")} printf("R${number} %d\\n", (int)sizeof r); }`,
    };
  });
  const join = (part) => parts.map((one) => one[part]).join("\n");
  const header = `#include <stdarg.h>\n#include <stdio.h>\n${join("header")}\n`;
  return { callees: header + join("callee"), callers: `${header}int main(void) {\n${join("caller")}\n}\n` };
}

/** Our front end's callers with gcc's callees, and the other way round. */
export function checkAgainstPeer({ callees, callers }, target, peer = "gcc") {
  const [theirCallees, theirCallers] = [callees, callers].map((source) => objectFromC(source, target, { peer }));
  const expected = runExecutable(linkFiles([theirCallees, theirCallers], target), target);
  for (const [ours, theirs] of [
    [callers, theirCallees],
    [callees, theirCallers],
  ]) {
    const lines = compileAndRun(ours, { language: "c", target, inputs: [theirs] }).split("\n");
    for (const [index, line] of expected.split("\n").entries()) {
      assert.equal(lines[index], line, `case ${index}, with our ${ours === callers ? "callers" : "callees"}`);
    }
  }
}
