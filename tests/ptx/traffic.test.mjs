// Sectors and bank conflicts, against counts that are worked out from the rules of CUDA's programming guide.
import assert from "node:assert/strict";
import { test } from "node:test";
import { describeDiagnostics, launch } from "../support/index.mjs";

const forms = { 1: "u8 %h0", 2: "u16 %h0", 4: "u32 %r3", 8: "u64 %rd4", 16: "v4.u32 {%r3, %r4, %r5, %r6}" };

/** Each lane with an offset loads there. The offsets come through a buffer, whose own load is the first access. */
function load(space, bytes, offsets, options = {}) {
  const [type, ...registers] = forms[bytes].split(" ");
  const ptx = `.version 7.8
.target sm_80
.address_size 64
.shared .align 128 .b8 tile[16384];
.visible .entry probe(.param .u64 offsets, .param .u64 data) {
  .reg .b32 %r<9>; .reg .b64 %rd<9>; .reg .pred %p; .reg .b16 %h<2>;
  mov.u32 %r0, %tid.x; ld.param.u64 %rd0, [offsets]; mad.wide.u32 %rd1, %r0, 4, %rd0; ld.global.s32 %rd2, [%rd1];
  ${space === "shared" ? "mov.u64 %rd3, tile" : "ld.param.u64 %rd3, [data]"}; add.s64 %rd3, %rd3, %rd2; setp.ge.s64 %p, %rd2, 0;
  @%p ${options.opcode ?? `ld.${space}.${type}`} ${registers.join(" ")}, [%rd3]${options.opcode ? ", 1" : ""};
  ret;
}`;
  const given = [Int32Array.from(offsets, (offset) => offset ?? -1), "u8[16384]"];
  const result = launch(ptx, { block: offsets.length, arguments: given, warp: options.warp, allowRaces: true });
  assert.equal(result.status, "ok", describeDiagnostics(result));
  return result.accesses[1];
}

const lanes = (offsetOf, count = 32) => Array.from({ length: count }, (_, lane) => offsetOf(lane));
const costOf = ({ transactions, leastTransactions }) => [transactions, leastTransactions];
const gcd = (left, right) => (right === 0 ? left : gcd(right, left % right));

test("a request takes a sector for each 32 bytes that it touches", () => {
  for (const [bytes, stride, start, sectors, least] of [
    [4, 1, 0, 4, 4],
    [4, 1, 1, 5, 4],
    [4, 1, 8, 4, 4],
    [4, -1, 31, 4, 4],
    [4, 2, 0, 8, 4],
    [4, 3, 0, 12, 4],
    [4, 8, 0, 32, 4],
    [4, 100, 0, 32, 4],
    [4, 0, 5, 1, 1],
    [1, 1, 0, 1, 1],
    [1, 1, 1, 2, 1],
    [2, 1, 0, 2, 2],
    [8, 1, 0, 8, 8],
    [8, 2, 0, 16, 8],
    [16, 1, 0, 16, 16],
    [16, 1, 1, 17, 16],
    [16, 2, 0, 32, 16],
  ]) {
    const access = load(
      "global",
      bytes,
      lanes((lane) => (start + lane * stride) * bytes),
    );
    assert.deepEqual(costOf(access), [sectors, least], `${bytes} bytes, stride ${stride}, from ${start}`);
  }
  assert.deepEqual(
    costOf(
      load(
        "global",
        4,
        lanes((lane) => (lane < 3 ? lane * 64 : undefined)),
      ),
    ),
    [3, 1],
  );
});

test("words with a stride conflict as many ways as it has in common with 32", () => {
  for (let stride = 1; stride <= 66; stride++) {
    assert.deepEqual(
      costOf(
        load(
          "shared",
          4,
          lanes((lane) => lane * stride * 4),
        ),
      ),
      [gcd(stride, 32), 1],
      `${stride}`,
    );
  }
});

test("lanes share a word, and wide accesses go by halves and quarters of a warp", () => {
  for (const [name, bytes, offsetOf, rounds, least] of [
    ["one word", 4, () => 40, 1, 1],
    ["two words of two banks", 4, (lane) => (lane % 2) * 4, 1, 1],
    ["two words of one bank", 4, (lane) => (lane % 2) * 128, 2, 1],
    ["bytes in a row", 1, (lane) => lane, 1, 1],
    ["halves a row apart", 2, (lane) => lane * 128, 32, 1],
    ["doubles in a row", 8, (lane) => lane * 8, 2, 2],
    ["every second double", 8, (lane) => lane * 16, 4, 2],
    ["doubles with an odd stride", 8, (lane) => lane * 24, 2, 2],
    ["one double", 8, () => 8, 1, 1],
    ["half a warp of doubles", 8, (lane) => (lane < 16 ? lane * 8 : undefined), 1, 1],
    ["vectors in a row", 16, (lane) => lane * 16, 4, 4],
    ["a column of vectors", 16, (lane) => lane * 128, 32, 4],
  ]) {
    assert.deepEqual(costOf(load("shared", bytes, lanes(offsetOf))), [rounds, least], name);
  }
  assert.deepEqual(
    costOf(
      load(
        "shared",
        4,
        lanes((lane) => (lane % 8) * 4),
        { opcode: "atom.shared.add.u32" },
      ),
    ),
    [4, 1],
  );
});

test("each warp makes a request, and the sample is the worst or the chosen one", () => {
  const offsets = lanes((thread) => (thread >> 5 === 1 ? thread * 128 : thread * 4), 72);
  const access = load("global", 4, offsets);
  const { space, kind, bytes, requests, transactions, ptxLine, sample } = access;
  assert.deepEqual([space, kind, bytes, requests, transactions, ptxLine], ["global", "load", 4, 3, 4 + 32 + 1, 9]);
  assert.deepEqual([sample.warp, sample.addresses[1] - sample.addresses[0]], [1, 128]);
  const last = load("global", 4, offsets, { warp: 2 }).sample;
  assert.deepEqual([last.warp, last.lanes, last.addresses.length], [2, 0xff, 8]);
  assert.equal(load("global", 4, offsets, { warp: 3 }).sample, undefined);
});
