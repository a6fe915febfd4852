import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, compileOrThrow, describeDiagnostics, ruleList } from "../support/index.mjs";
import { wrongRules } from "./wrong-rules.mjs";

const functionOf = (body, type = "i32") => `define ${type} @f(${type} %x, ${type} %y) {\n${body}\n ret ${type} %r\n}`;
const combined = (body, options, type) =>
  compileOrThrow(functionOf(body, type), { passes: "instcombine", emit: "ir", ...options });
const remarksOf = (body, options) =>
  compile(functionOf(body), { passes: "instcombine", emit: "ir", remarks: true, ...options }).remarks.map(
    ({ message }) => message,
  );
const orMinusAnd = "%a = or i32 %x, %y\n %b = and i32 %y, %x\n %r = sub i32 %a, %b";

test("a firing is a remark with the rule's name, and the code before and after", () => {
  assert.deepEqual(remarksOf(orMinusAnd), ["`(%x | %y) - (%y & %x)` became `%x ^ %y` (or-minus-and)"]);
});

test("a single rule, or a rewrite in C++, can be turned off", () => {
  assert.match(combined(orMinusAnd, { disable: ["or-minus-and"] }), /sub i32/);
  assert.match(combined("%r = add i32 2, 3", { disable: ["fold-constants", "known-value"] }), /add i32 2, 3/);
  assert.match(describeDiagnostics(compile(functionOf(orMinusAnd), { disable: ["or-minus-end"] })), /'or-minus-and'/);
});

test("rules hold at any width, and for splats", () => {
  assert.match(combined("%r = mul i200 %x, 1267650600228229401496703205376", {}, "i200"), /shl i200 %x, 100/);
  assert.match(combined("%r = urem <4 x i16> %x, splat (i16 8)", {}, "<4 x i16>"), /and <4 x i16> %x, splat \(i16 7\)/);
  assert.match(combined("%r = urem <2 x i16> %x, <i16 8, i16 3>", {}, "<2 x i16>"), /urem/);
});

test("a user's rule fires, and no built-in one undoes it", () => {
  const rules = "times-three: mul %x, 3\n  => add (shl %x, 1), %x";
  assert.match(combined("%r = mul i32 %x, 3", { rules }), /shl i32 %x, 1\n.* = add i32/);
  assert.deepEqual(remarksOf("%r = mul i32 %x, 3", { rules }), ["`%x * 3` became `(%x << 1) + %x` (times-three)"]);
  assert.match(combined("%r = mul i32 %x, 3", { rules, disable: ["times-three"] }), /mul/);
});

test("rules that undo each other end, with a warning", () => {
  const result = compile(functionOf("%r = add i32 %x, %y"), {
    rules: "turn: add %a, %b => add %b, %a",
    passes: "instcombine",
  });
  assert.equal(result.status, "ok");
  assert.match(describeDiagnostics(result), /warning: the rules undo each other.*'turn'/);
});

test("each wrong rule gets a counterexample, and is not applied", () => {
  const { status, rules } = ruleList(wrongRules);
  assert.equal(status, "invalid");
  assert.deepEqual(
    rules.filter(({ counterexample }) => !counterexample),
    [],
  );
  assert.equal(rules[1].counterexample, "with %x = i4 7, the pattern gives false, but the result gives true");
  const result = compile(functionOf(orMinusAnd), { rules: wrongRules });
  assert.ok(result.badOptions);
  assert.match(describeDiagnostics(result), /line 2 of the rules, the rule 'wrong-value' is wrong: with %a = /);
});

test("right rules pass, as people write them", () => {
  const text = `# Mine\r\ndouble: add %x, %x => shl %x, 1\r\ntyped : mul i32 %x, 256 => shl i32 %x, 8 ; a note
halve-product:    sdiv (mul nsw %x, C1), C2  if C2 > 0 && C1 % C2 == 0  =>  mul nsw %x, C1 / C2
byte:\u00a0and (zext %x), 0xff if width(%x) <= 8 => zext %x`;
  const { diagnostics, rules } = ruleList(text);
  assert.deepEqual([diagnostics, rules.map(({ line }) => line), rules[0].reason], [[], [2, 3, 4, 5], "Mine"]);
});

for (const [text, place, message] of [
  ["add %x, 0 => %x", "1:1", /starts with its name/],
  ["a: add %x, 0\nb: add %x, 0 => %x", "1:0", /expected '=>', but the rule ends/],
  ["a: add %x, 0 => %y", "1:17", /nothing in the pattern|has no %y/],
  ["a: add %x, add %y, 1 => %x", "1:12", /needs parentheses/],
  ["a: load %x => %x", "1:4", /found 'load'/],
  ["a: and nsw %x, %x => %x", "1:8", /'and' does not take 'nsw'/],
  ["a: add i8 %x, i16 %y => %x", "1:19", /two different types/],
  ["a: add %x, C => %x + C", "1:17", /use an instruction/],
  ["a: add %x, C if !(%x < 0) => %x", "1:17", /opposite test/],
  ["a: add %x, C if C != C => %x", "1:1", /cannot be checked/],
  ["a: add %x, 0 => %x\na: or %x, 0 => %x", "2:1", /line 1 has this name too/],
  [`a: ${"(".repeat(100_000)}`, "1:132", /too large/],
]) {
  test(`a mistake is named with its place: ${message}`, () => {
    const description = describeDiagnostics(ruleList(text));
    assert.match(description, message);
    assert.equal(description.split(": ")[0], place);
  });
}
