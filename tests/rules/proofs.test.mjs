import assert from "node:assert/strict";
import { test } from "node:test";
import { ruleList } from "../support/index.mjs";
import { prove, readRules } from "./prover.mjs";
import { wrongRules } from "./wrong-rules.mjs";

test("z3 proves every built-in rule", async () => {
  const rules = readRules();
  assert.ok(rules.length > 500);
  assert.deepEqual(
    (await prove(rules)).filter(({ answer }) => answer !== "unsat"),
    [],
  );
});

test("and refutes each that is planted", async () => {
  const rules = readRules(wrongRules);
  const refuted = (await prove(rules)).filter(({ answer }) => answer === "sat").map(({ name }) => name);
  assert.deepEqual(new Set(refuted), new Set(rules.map(({ name }) => name)));
});

test("every built-in rule also passes the check at narrow widths, and has a reason and a name of its own", () => {
  const { rules } = ruleList();
  const written = rules.filter(({ text }) => text !== "");
  const checked = ruleList(written.map(({ text }) => text).join("\n"));
  assert.deepEqual(checked.diagnostics, []);
  assert.equal(checked.rules.length, written.length);
  assert.equal(new Set(rules.map(({ name }) => name)).size, rules.length);
  assert.deepEqual(
    rules.filter(({ reason }) => !reason.endsWith(".")),
    [],
  );
});

// Each use of `undef` may be another number, which the proofs leave out.
test("no built-in rule uses a value more often than its pattern does", () => {
  for (const { name, nodes } of readRules()) {
    const usesFrom = (place) => {
      const { kind, operands } = nodes[place];
      return kind === "value"
        ? [place]
        : kind === "matched" || kind === "instruction"
          ? operands.flatMap(usesFrom)
          : [];
    };
    const [before, after] = [usesFrom(0), usesFrom(nodes.length - 1)];
    const count = (uses, value) => uses.filter((use) => use === value).length;
    assert.ok(
      after.every((value) => count(after, value) <= count(before, value)),
      name,
    );
  }
});
