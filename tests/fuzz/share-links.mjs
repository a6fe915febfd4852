// Damages good links, as text, as compressed bytes, as JSON and field by field. Each must open as a state that survives
// another trip through a link, or be refused with one of the decoder's own messages.
import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { randomSource } from "../generate/tangled.mjs";
import { importFromWeb } from "../playground/modules.mjs";

const { decodeState } = await importFromWeb("state/share-link.ts");
const { encodeState } = await importFromWeb("state/link-writer.ts");
const { defaultState } = await importFromWeb("state/state.ts");

const settings = {
  level: 1,
  passes: [{ name: "loop-unroll", parameters: { count: 2 }, isOn: true }],
  machinePasses: { peephole: false },
};
const model = JSON.stringify({
  ...defaultState(),
  source: "define void @f() { ret void }",
  settings,
  pinned: settings,
});
const oddValues = [
  "null",
  "true",
  "-1",
  "1e400",
  "0.5",
  "2147483648",
  '""',
  '"<b>"',
  '"\\ud800"',
  "[]",
  "{}",
  "[[]]",
  '{"__proto__":{"level":9}}',
  '{"constructor":1}',
  `"${"x".repeat(70_000)}"`,
  `${"[".repeat(20_000)}${"]".repeat(20_000)}`,
];

function damagedLink({ below, pick }) {
  const link = (bytes) => `#v1=${bytes.toString("base64url")}`;
  const damage = (bytes) => {
    const place = below(bytes.length);
    const inserted = Buffer.from(Array.from({ length: below(3) }, () => below(256)));
    return Buffer.concat([bytes.subarray(0, place), inserted, bytes.subarray(place + pick([0, 1, 1, 5, 9999]))]);
  };
  const withOddValue = (json) => {
    const { index, 0: old } = pick([...json.matchAll(/(?<=[:[])("[^"]*"|\w+|\[[^[\]{}]*\]|\{[^[\]{}]*\})/g)]);
    return json.slice(0, index) + pick(oddValues) + json.slice(index + old.length);
  };
  return pick([
    () => damage(Buffer.from(link(deflateSync(model)))).toString("latin1"),
    () => link(damage(deflateSync(model))),
    () => link(deflateSync(damage(Buffer.from(model)))),
    () => link(deflateSync(withOddValue(model))),
    () => link(deflateSync(pick(oddValues))),
  ])();
}

/** Tries the link of one seed, and says whether it opened. */
export async function tryShareLink(seed) {
  const link = damagedLink(randomSource(seed));
  const state = await decodeState(link).catch((error) => {
    assert.match(`${error.name}: ${error.message}`, /^Error: (it|its) /, `seed ${seed}: ${error.stack}`);
  });
  assert.equal({}.level, undefined, `seed ${seed} changed Object's prototype`);
  if (state) {
    assert.deepEqual(await decodeState(await encodeState(state)), state, `seed ${seed}`);
  }
  return state !== undefined;
}
