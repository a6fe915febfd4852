// Damages real logs at random. Whatever is left must open, and every step of it must be something that views can draw.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { load } from "passlens";
import { compareSnapshots, inSurroundings, markChanges, renderSvg } from "passlens/render";
import { clangLog, irOf, llcLog, olderLlvm, optLog, smallC } from "../logs/logs.mjs";
import { scratchPath } from "../support/tools.mjs";

const compiler = await load();
const [ir, olderIr] = [22, olderLlvm].map((version) => irOf(version, smallC));
const passes = "-passes=function(sroa),cgscc(inline),function(loop-mssa(licm,loop-rotate),loop(loop-unroll-full),gvn)";
const recordsPath = scratchPath("records.yaml");
const seeds = [
  optLog(22, ir, passes, "-print-after-all"),
  optLog(22, ir, passes, "-print-before-all"),
  optLog(22, ir, passes, "-print-changed=cdiff"),
  optLog(22, ir, passes, "-print-changed", "-print-module-scope", "-filter-print-funcs=twins"),
  optLog(olderLlvm, olderIr, passes, "-print-changed=quiet"),
  optLog(olderLlvm, olderIr, "-enable-new-pm=0", "-sroa", "-licm", "-inline", "-print-after-all"),
  llcLog(22, ir, "-print-after=codegenprepare,finalize-isel,greedy,block-placement"),
  clangLog(22, "-print-changed=quiet", "-filter-print-funcs=sum", `-foptimization-record-file=${recordsPath}`, smallC),
].map((log) => log.split("\n"));
const records = readFileSync(recordsPath, "utf8").split("\n");
const pieces = [
  ...'"%@!#:;{}[](),\\\r\t \0',
  "***",
  " on ",
  "label %",
  "bb.",
  "99999999999999999999",
  "__proto__",
  "\u2028",
];

function randomSource(seed) {
  let state = seed * 2654435761 + 1;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

function damage(original, random) {
  const lines = [...original];
  for (let count = 1 + random(30); count > 0; count--) {
    const [at, length] = [random(lines.length), 1 + random(1 + random(40))];
    const line = lines[at] ?? "";
    const column = random(line.length + 1);
    const other = seeds[random(seeds.length)];
    const from = random(other.length);
    const edits = [
      () => lines.splice(at, length),
      () => lines.splice(at, 0, ...lines.slice(at, at + length)),
      () => lines.splice(at, 0, ...other.slice(from, from + length)),
      () => lines.splice(at, 2, line.slice(0, column) + (lines[at + 1] ?? "")),
      () => lines.splice(at, 1, line.slice(0, column) + pieces[random(pieces.length)] + line.slice(column + random(3))),
      () => lines.splice(at, 1, line.replace(/\d+/, String(random(30)))),
      () => lines.splice(at, 1, line.replace(/%\d+(?=\D*$)/, `%${random(30)}`)),
    ];
    edits[random(edits.length)]();
  }
  const text = lines.join("\n");
  return random(4) === 0 ? text.slice(0, random(text.length)) : text;
}

function checkSnapshot({ blocks }, lineCount) {
  const rows = blocks.flatMap((block) => [block, ...block.instructions]);
  assert.equal(new Set(rows.map(({ serial }) => serial)).size, rows.length, "a serial is used twice");
  assert.ok(rows.every(({ serial, line }) => serial > 0 && line > 0 && line <= lineCount));
  assert.ok(blocks.every(({ edges }) => edges.every(({ to }) => blocks[to])));
}

/** Gives how many steps had code, and how many were only text. Throws if anything is amiss. */
export function tryLog(seed) {
  const random = randomSource(seed);
  const log = damage(seeds[seed % seeds.length], random);
  const [files, lineCount] = [{ records: damage(records, random) }, log.split("\n").length];
  const counts = { code: 0, text: 0 };
  const outline = compiler.outline(log);
  for (const { name } of outline.log ? outline.functions : []) {
    const options = { function: name, files, mapLines: true };
    const { status, steps, badOptions } = compiler.trace(log, options);
    assert.ok(status === "ok" || badOptions, `seed ${seed}`);
    let before;
    for (const { index, dump, derivations } of steps) {
      const snapshot = inSurroundings(compiler.snapshot(log, options, index));
      counts[dump.problem ? "text" : "code"]++;
      checkSnapshot(snapshot, lineCount);
      const blocks = markChanges(before ?? snapshot, snapshot, derivations);
      compareSnapshots(before ?? snapshot, snapshot);
      if (snapshot.blocks.length > 0 && random(20) === 0) {
        renderSvg([{ ...snapshot, blocks }]);
      }
      before = snapshot;
    }
  }
  return counts;
}
