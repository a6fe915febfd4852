// The race check against its definition: every pair of accesses, and a clock for each pair of threads.
import assert from "node:assert/strict";
import { test } from "node:test";
import { randomSource } from "../generate/tangled.mjs";
import { launch } from "../support/index.mjs";

const [threadCount, blockCount] = [64, 2];
const threads = Array.from({ length: threadCount }, (_, thread) => thread);

/** Straight-line code, in which a few threads at a time touch a few places. `groups` are the widths of warps' meetings. */
function generate({ below }, groups) {
  return Array.from({ length: 3 + below(9) }, () => {
    const choice = below(10);
    if (choice < 4) {
      return choice < 2 ? { kind: "barrier" } : { kind: "meeting", width: groups[below(groups.length)] };
    }
    const kind = ["ld", "ld", "ld", "st", "st", "atom"][choice - 4];
    const [bytes, first] = [kind === "atom" ? 4 : [1, 4, 8][below(3)], [0, 3, 15, 16, 31, 40][below(6)]];
    const count = kind === "st" ? 1 : [1, 2, 20][below(3)];
    const space = below(3) === 0 ? "global" : "shared";
    const block = space === "global" && below(4) > 0 ? below(blockCount) : undefined;
    return { kind, space, block, bytes, first, count, offset: below(16 / bytes) * bytes };
  });
}

/** No two stores write one value into any byte. */
function asPtx(program) {
  const body = program.map(({ kind, width, space, block, bytes, first, count, offset }, index) => {
    if (!space) {
      const mask = `and.b32 %r2, %r0, ${32 - width}; shl.b32 %r2, ${2 ** width - 1}, %r2; bar.warp.sync %r2;`;
      return kind === "barrier" ? "bar.sync 0;" : mask;
    }
    const inBlock = block === undefined ? "" : `setp.eq.and.u32 %p, %r1, ${block}, %p;`;
    const guard = `sub.u32 %r2, %r0, ${first}; setp.lt.u32 %p, %r2, ${count}; ${inBlock}`;
    const value = `cvt.u64.u32 %rd1, %r1; add.u64 %rd1, %rd1, ${2 * index + 1}; mul.lo.u64 %rd1, %rd1, 0x0101010101010101;`;
    const [type, address] = [`${space}.u${8 * bytes}`, `[${space === "shared" ? "tile" : "%rd0"}+${offset}]`];
    const access = {
      ld: `ld.${type} %rd1, ${address}`,
      st: `st.${type} ${address}, %rd1`,
      atom: `red.add.${type} ${address}, 0`,
    };
    return `${guard} ${value} @%p ${access[kind]};`;
  });
  return `.version 7.8\n.target sm_80\n.address_size 64\n.shared .align 8 .b8 tile[16];
.visible .entry probe(.param .u64 data) {
.reg .b32 %r<3>; .reg .b64 %rd<2>; .reg .pred %p;
mov.u32 %r0, %tid.x; mov.u32 %r1, %ctaid.x; ld.param.u64 %rd0, [data];
${body.join("\n")}
ret;\n}`;
}

function hasRace(program) {
  const accesses = [];
  for (let block = 0; block < blockCount; block++) {
    // For each thread, the step up to which it knows what each other has done.
    let known = threads.map(() => threads.map(() => 0));
    for (const [time, step] of program.entries()) {
      if (!step.space) {
        const width = step.width ?? threadCount;
        const groupOf = (thread) => threads.filter((other) => Math.floor(other / width) === Math.floor(thread / width));
        const learnt = (group) =>
          threads.map((of) => (group.includes(of) ? time : Math.max(...group.map((member) => known[member][of]))));
        const byGroup = threads.filter((thread) => thread % width === 0).map((thread) => learnt(groupOf(thread)));
        known = threads.map((thread) => byGroup[Math.floor(thread / width)]);
      } else if ((step.block ?? block) === block) {
        const own = threads.slice(step.first, step.first + step.count);
        accesses.push(...own.map((thread) => ({ ...step, block, thread, time, knows: known[thread] })));
      }
    }
  }
  const race = (early, late) =>
    early.space === late.space &&
    early.offset < late.offset + late.bytes &&
    late.offset < early.offset + early.bytes &&
    (early.kind !== late.kind || early.kind === "st") &&
    (early.block === late.block
      ? early.thread !== late.thread && early.time >= late.knows[early.thread]
      : early.space === "global");
  return accesses.some((late, index) => accesses.slice(0, index).some((early) => race(early, late)));
}

for (const [name, groups, mostMissed] of [
  ["finds every race under whole barriers and meetings", [32], 0],
  ["invents none where parts of a warp meet", [32, 16, 4], 2],
]) {
  test(`the check ${name}`, () => {
    const random = randomSource(groups.length);
    const tally = { racing: 0, free: 0, missed: 0 };
    for (let count = 0; count < Number(process.env.PASSLENS_SEEDS ?? 300); count++) {
      const program = generate(random, groups);
      const { error } = launch(asPtx(program), { grid: blockCount, block: threadCount, arguments: ["u8[16]"] });
      const isRacing = hasRace(program);
      assert.ok(!error || (isRacing && error.kind === "race"), `${error?.message}\n${asPtx(program)}`);
      tally[error ? "racing" : isRacing ? "missed" : "free"]++;
    }
    assert.ok(tally.racing > 50 && tally.free > 50 && tally.missed <= mostMissed, JSON.stringify(tally));
  });
}
