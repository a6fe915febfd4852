import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "passlens";
import { refused, triple, undefinedValue } from "../hosts/programs.mjs";
import { watchMemories } from "../support/wasm-memory.mjs";

test("10,000 compiles of good and bad input leave one instance's memory flat", async () => {
  const memories = watchMemories();
  const compiler = await load();
  const targets = compiler.targets().map(({ name }) => name);
  // A leak of this long name at each call would outgrow any slack.
  const named = (source, turn) => source.replace(/@(\w+)/, `@$1${"x".repeat(2000)}${turn}`);
  const calls = [
    ["ok", (turn, options) => compiler.compile(named(triple, turn), options)],
    ["invalid", (turn, options) => compiler.compile(named(undefinedValue, turn), options)],
    ["invalid", (turn, options) => compiler.compile(named(triple, turn).slice(0, -5), options)],
    ["invalid", (turn) => compiler.compile(named(triple, turn), { passes: "no-such-pass" })],
    ["unsupported", (turn) => compiler.compile(named(refused, turn))],
    ["ok", (turn, options) => compiler.trace(named(triple, turn), options)],
    ["ok", (turn) => compiler.run(named(triple, turn), { arguments: [turn] })],
  ];
  const sizes = [];
  for (let turn = 0; turn < 10_000; turn++) {
    const [status, call] = calls[turn % calls.length];
    assert.equal(call(turn, { target: targets[turn % targets.length], remarks: true }).status, status);
    sizes.push(memories[0].buffer.byteLength);
  }
  assert.equal(memories.length, 1);
  assert.equal(sizes.at(-1), sizes[500]);
});
