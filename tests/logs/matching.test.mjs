// What is inferred from step to step, and the remarks that are given to the steps.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { load } from "passlens";
import { compareSnapshots, inSurroundings } from "passlens/render";
import { root, scratchPath } from "../support/tools.mjs";
import { clangLog, irOf, optLog, scoreMatching, smallC } from "./logs.mjs";

const compiler = await load();
const log = clangLog(22, "-print-after-all", smallC);

function versionsOf(text, name) {
  const options = { function: name };
  const { steps } = compiler.trace(text, options);
  return steps.map((step) => ({ step, snapshot: inSurroundings(compiler.snapshot(text, options, step.index)) }));
}

function changesAt(versions, pass) {
  const index = versions.findIndex(({ step }) => step.name === pass && step.changed);
  const lines = compareSnapshots(versions[index - 1].snapshot, versions[index].snapshot);
  return lines.flatMap(({ change, text }) => (change === "kept" ? [] : `${change} ${text.trim()}`));
}

/** The passes that made, moved and removed each instruction that has these words at first. */
function livesOf(versions, words) {
  const homesIn = ({ blocks }) =>
    new Map(blocks.flatMap((block) => block.instructions.map(({ serial }) => [serial, block.serial])));
  const chosen = versions[0].snapshot.blocks.flatMap(({ instructions }) => instructions);
  const homes = versions.filter(({ step }) => step.kind === "ir").map(({ snapshot }) => homesIn(snapshot));
  return chosen
    .filter(({ text }) => text.includes(words))
    .map(({ serial }) =>
      homes.flatMap((now, index) => {
        const isOther = index > 0 && now.get(serial) !== homes[index - 1].get(serial);
        return isOther ? `${versions[index].step.name} ${now.has(serial) ? "moved" : "removed"}` : [];
      }),
    );
}

test("an instruction keeps its serial until the pass that removes it", () => {
  const versions = versionsOf(log, "sum");
  assert.deepEqual(livesOf(versions, "7777"), [["EarlyCSEPass removed"]]);
  assert.deepEqual(livesOf(versions, "3333"), [["LICMPass moved"]]);
});

test("a change shows only what changed, though every number after it has", () => {
  const ir = `define i32 @f(i32 %0, ptr %1) {
  %3 = load i32, ptr %1
  %4 = mul i32 %0, 5
  %5 = load i32, ptr %1
  %6 = sub i32 %3, %0
  %7 = xor i32 %6, %5
  br label %8
8:
  %9 = shl i32 %7, 2
  ret i32 %9
}`;
  const versions = versionsOf(optLog(22, ir, "-passes=dce,early-cse", "-print-changed"), "f");
  assert.deepEqual(changesAt(versions, "DCEPass"), ["removed %4 = mul i32 %0, 5"]);
  assert.deepEqual(changesAt(versions, "EarlyCSEPass"), [
    "removed %4 = load i32, ptr %1, align 4",
    "removed %6 = xor i32 %5, %4",
    "added %5 = xor i32 %4, %3",
  ]);
});

test("a step has changed the function just where LLVM says so", () => {
  // That includes the steps at which a module's dump follows a function's, with other numbers for its metadata.
  const ir = irOf(22, smallC);
  for (const name of ["sum", "twins"]) {
    const flags = ["-O2", `-filter-print-funcs=${name}`];
    const changesIn = (...own) =>
      compiler
        .trace(optLog(22, ir, ...flags, ...own), { function: name })
        .steps.filter(({ index, changed, dump }) => index > 0 && changed && dump.scope === "loop")
        .map((step) => step.name);
    assert.deepEqual(changesIn("-print-after-all"), changesIn("-print-changed"));
  }
  const idle = versionsOf(log, "sum").filter(({ step }) => /Analysis|Annotation|Verifier/.test(step.name));
  assert.ok(idle.length > 10);
  assert.deepEqual(
    idle.filter(({ step }) => step.changed && step.kind === "ir"),
    [],
  );
});

test("a loop's dump leaves the rest of the function alone, and a twin loop too", () => {
  const versions = versionsOf(log, "twins");
  const hoisted = livesOf(versions, ", 11");
  assert.deepEqual(
    hoisted.map(([first]) => first),
    ["LICMPass moved", "LICMPass moved"],
  );
  assert.deepEqual(
    livesOf(versions, "ret void")[0]
      .join()
      .match(/removed/),
    null,
  );
  const { step, snapshot } = versions.find(({ step }) => step.dump.scope === "loop" && step.changed);
  assert.equal(snapshot.blocks[0].serial, versions[0].snapshot.blocks[0].serial);
  assert.equal(snapshot.blocks.length, step.blocks);
  assert.ok(snapshot.blocks.some(({ isUnseen }) => isUnseen));
});

test("a load of a variable that stays in memory is not taken for a like one elsewhere", () => {
  const ir = irOf(22, join(root, "tests/bench/programs/stb_c_lexer.c"));
  const versions = versionsOf(optLog(22, ir, "-passes=simplifycfg,sroa", "-print-changed"), "stb_c_lexer_get_token");
  // The variable is the lexer's position, which nearly every block loads.
  assert.deepEqual(livesOf(versions.slice(1), "= load ptr, ptr %4,").slice(0, 8).flat(), []);
});

test("the graph's blocks outlive selection", () => {
  const versions = versionsOf(log, "sum");
  const first = versions.findIndex(({ step }) => step.kind === "machine");
  const [before, after] = [first - 1, first].map((index) => versions[index].snapshot.blocks);
  const names = before.map(
    ({ serial }) => after.find((block) => block.serial === serial)?.name.match(/block\.(\d+)/)[1],
  );
  assert.deepEqual(
    names,
    before.map(({ name }) => name),
  );
});

test("without names, the matches are nearly all those that names give", () => {
  const program = join(root, "tests/bench/programs/bytecode.c");
  const [named, numbered] = ["-fno-discard-value-names", "-fdiscard-value-names"].map((flag) =>
    clangLog(22, flag, "-print-changed=quiet", program),
  );
  const { survivors, kept, confused } = scoreMatching(compiler, named, numbered);
  assert.ok(
    survivors > 2000 && kept > 0.97 * survivors && confused < 0.005 * survivors,
    `${[survivors, kept, confused]}`,
  );
});

test("records become the remarks that clang itself prints, at their passes' steps", () => {
  const path = scratchPath("records.yaml");
  const said = ["-Rpass=.*", "-Rpass-missed=.*", "-Rpass-analysis=.*", "-fno-caret-diagnostics"];
  const text = clangLog(22, "-print-changed", `-foptimization-record-file=${path}`, ...said, smallC);
  const words = (message) => message.replace(/^\S*small\.c:\d+:\d+: |\s/g, "");
  const remarkLines = text.matchAll(/^\S*small\.c:\d+:\d+: remark: (.*(?:\n(?!\*\*\*|\S*small\.c).*)*?) \[-Rpass/gm);
  const printed = Array.from(remarkLines, ([, message]) => words(message));
  assert.ok(printed.length > 30);
  for (const records of [readFileSync(path), readFileSync(path, "utf8").replaceAll("\n", "\r\n")]) {
    const traces = ["sum", "twins", "square"].map((name) =>
      compiler.trace(text, { function: name, files: { records } }),
    );
    const messages = traces.flatMap(({ remarks }) => remarks.map(({ message }) => words(message)));
    assert.equal(messages.length, String(records).match(/^--- !/gm).length);
    // Some records say more than clang prints.
    const lost = printed.filter((start) => !messages.some((message) => message.startsWith(start)));
    assert.deepEqual(lost, []);
    const applied = traces[0].steps.flatMap(({ name, changed, remarks }) =>
      remarks
        .filter(({ kind }) => kind === "applied")
        .map(({ message }) => [name, changed, words(message).slice(0, 11)]),
    );
    assert.deepEqual(applied, [
      ["InlinerPass", true, "'square'inl"],
      ["LICMPass", true, "hoistingmul"],
    ]);
  }
  assert.match(compiler.trace(text, { files: { "a.opt.bitstream": "RMRK" } }).diagnostics[0].message, /not the YAML/);
});
