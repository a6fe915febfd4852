// An instruction that runs again takes a shortcut, and one on a vector never does. The two must agree, poison included.
import assert from "node:assert/strict";
import { test } from "node:test";
import { interpret } from "../support/index.mjs";

const wraps = ["", "nsw", "nuw"];
const each = (names, flags) => names.split(" ").flatMap((name) => flags.map((flag) => `${name} ${flag}`));
const integerOperations = [
  ...each("add sub mul shl", wraps),
  ...each("udiv sdiv lshr ashr", ["", "exact"]),
  ...["urem", "srem", "and", "or", "or disjoint", "xor"],
];
const integerTests = ["icmp", "icmp samesign"].flatMap((name) =>
  "eq ne ugt uge ult ule sgt sge slt sle".split(" ").map((predicate) => `${name} ${predicate}`),
);
const floatTests = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true".split(" ");

/** Gives the number of the first row that differs for some pair of the values, from 1. A row is [text, result type]. */
function firstDifference(type, values, rows) {
  const checks = rows.map(([text, result], index) => {
    const bits = { float: "i32", double: "i64" }[result] ?? result;
    const [scalar, vector] = [(name) => name, (name) => `<1 x ${name}>`].map((shape, isVector) =>
      text.replace(/\$(\w+)/g, (_, name) => shape(name)).replace(/%[abd]/g, isVector ? "$&s" : "$&"),
    );
    // Frozen poison is zero, so a second copy that is all ones tells it from a true zero.
    const seen = (name) => `
      ${name}.bits = bitcast ${name.startsWith("%v") ? `<1 x ${result}>` : result} ${name} to ${bits}
      ${name}.not = xor ${bits} ${name}.bits, -1
      ${name}.low = freeze ${bits} ${name}.bits
      ${name}.high = freeze ${bits} ${name}.not`;
    return `r${index}:
      %s${index} = ${scalar} ${seen(`%s${index}`)}
      %v${index} = ${vector} ${seen(`%v${index}`)}
      %low${index} = icmp eq ${bits} %s${index}.low, %v${index}.low
      %high${index} = icmp eq ${bits} %s${index}.high, %v${index}.high
      %same${index} = and i1 %low${index}, %high${index}
      br i1 %same${index}, label %r${index + 1}, label %f${index}
    f${index}:
      ret i32 ${index + 1}`;
  });
  const divisor = type.startsWith("i")
    ? `%zero = icmp eq ${type} %b, 0
      %minus = icmp eq ${type} %b, -1
      %bad = or i1 %zero, %minus
      %d = select i1 %bad, ${type} 3, ${type} %b
      %ds = bitcast ${type} %d to <1 x ${type}>`
    : "";
  const count = values.length;
  const { value, diagnostics } = interpret(`
    @values = constant [${count} x ${type}] [${values.map((number) => `${type} ${number}`)}]
    define i32 @f() {
    entry:
      br label %pair
    pair:
      %n = phi i32 [0, %entry], [%next, %r${rows.length}]
      %i = udiv i32 %n, ${count}
      %j = urem i32 %n, ${count}
      %p = getelementptr ${type}, ptr @values, i32 %i
      %q = getelementptr ${type}, ptr @values, i32 %j
      %a = load ${type}, ptr %p
      %b = load ${type}, ptr %q
      %as = bitcast ${type} %a to <1 x ${type}>
      %bs = bitcast ${type} %b to <1 x ${type}>
      ${divisor}
      br label %r0
    ${checks.join("\n")}
    r${rows.length}:
      %next = add i32 %n, 1
      %more = icmp ult i32 %next, ${count * count}
      br i1 %more, label %pair, label %done
    done:
      ret i32 0
    }`);
  assert.deepEqual(diagnostics, []);
  return rows[Number(value) - 1]?.[0];
}

for (const width of [5, 32, 33, 64]) {
  test(`operations on i${width}`, () => {
    const type = `i${width}`;
    const powers = [0, 1, 2, 3, width >> 1, width - 2, width - 1].map((power) => 1n << BigInt(power));
    const edges = [...powers, BigInt(width), 12n].flatMap((at) => [at - 1n, at, at + 1n, -at, -at - 1n]);
    const values = [...new Set(edges.map((value) => BigInt.asIntN(width, value)))];
    const widenings = width < 64 ? ["zext", "zext nneg", "sext"] : [];
    const rows = [
      ...integerOperations.map((name) => [`${name} $${type} %a, ${/div|rem/.test(name) ? "%d" : "%b"}`, type]),
      ...integerTests.map((name) => [`${name} $${type} %a, %b`, "i1"]),
      ...wraps.map((flag) => [`trunc ${flag} $${type} %a to $i4`, "i4"]),
      ...widenings.map((name) => [`${name} $${type} %a to $i64`, "i64"]),
    ];
    assert.equal(firstDifference(type, values, rows), undefined);
  });
}

for (const [type, round, least, most] of [
  ["float", Math.fround, 2 ** -149, 2 ** 127 * 1.5],
  ["double", Number, Number.MIN_VALUE, Number.MAX_VALUE],
]) {
  test(`operations on ${type}`, () => {
    const sizes = [
      0,
      least,
      least * 3,
      least * 2 ** 30 * 1.1,
      0.1,
      1,
      1 + 2 ** -23,
      1 / 3,
      2 ** 24,
      most,
      Infinity,
      NaN,
    ];
    const spell = (value) =>
      `0x${new BigUint64Array(Float64Array.of(round(value)).buffer)[0].toString(16).padStart(16, "0")}`;
    const rows = [
      ...each("fadd fsub fmul fdiv", ["", "fast"]).map((name) => [`${name} $${type} %a, %b`, type]),
      ...floatTests.map((predicate) => [`fcmp ${predicate} $${type} %a, %b`, "i1"]),
    ];
    assert.equal(firstDifference(type, sizes.flatMap((size) => [size, -size]).map(spell), rows), undefined);
  });
}

test("a loop's late fault is found at its step", () => {
  const faults = [
    ["load i16, ptr %p, align 1", /offset 39 is out of bounds/, 39],
    ["load i8, ptr %p", /offset 40 is out of bounds/, 40],
  ];
  for (const [access, message, trips] of faults) {
    const { diagnostics, blocks } = interpret(`@bytes = global [40 x i8] zeroinitializer
      define void @f() {
      entry:
        br label %loop
      loop:
        %i = phi i32 [0, %entry], [%next, %loop]
        %p = getelementptr i8, ptr @bytes, i32 %i
        %v = ${access}
        %next = add i32 %i, 1
        br label %loop
      }`);
    assert.match(diagnostics[0].message, message);
    assert.deepEqual([diagnostics[0].line, blocks[1].count], [8, trips + 1]);
  }
});
