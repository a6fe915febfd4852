// What the views say of the code is what the compiler did, over every example and some harder functions.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { load } from "passlens";
import { compareSnapshots, findLiveRanges, Legalization } from "passlens/render";
import { findFiles, irFromC } from "../support/index.mjs";
import { importFromWeb } from "./modules.mjs";

const compiler = await load();
const catalog = {
  passes: compiler.passes(),
  targets: compiler.targets(),
  presets: compiler.presets(),
  rules: compiler.rules(),
};
const { examples } = await importFromWeb("examples/index.ts");
const { assemblyLines } = await importFromWeb("views/assembly/assembly-view.ts");
const { configurationOf, describeDifference } = await importFromWeb("views/compare/configuration.ts");
const { defaultSettings, optionsFor, parsePasses } = await importFromWeb("state/settings.ts");
const { pipelineRows } = await importFromWeb("state/pipeline-rows.ts");
const { planFor, readOptions } = await importFromWeb("embed/options.ts");
const { readState } = await importFromWeb("state/state.ts");

const crowded = irFromC(
  `
  long g(long);
  long compared(long a, long b, long c, long d, long e, long f, long n) {
    long s = 0;
    while (n--) { s += g(a) + (b == 42) + (c > 7 ? d : e) * f; if (d == 42) s = g(s); a++; }
    return s + a + b + c + d + e + f;
  }
  double mixed(double a, double b, float c, long n) { while (n--) a = a * b + c + g(n); return a; }
  long double extended(long double a, long double b) { return a * b + g(1) + a; }`,
  "x86-64",
  { flags: ["-fdiscard-value-names"] },
);

const illegal = `
define i128 @wide(i128 %a, i128 %b, ptr %p, i1 %c) {
entry:
  %sum = add i128 %a, %b
  %byte = load i8, ptr %p
  %old = atomicrmw nand ptr %p, i32 1 seq_cst
  br i1 %c, label %more, label %done
more:
  %quotient = sdiv i8 %byte, 7
  %widened = sext i8 %quotient to i128
  %product = mul i128 %sum, %widened
  %shifted = lshr i128 %product, %b
  br label %done
done:
  %result = phi i128 [ %sum, %entry ], [ %shifted, %more ]
  ret i128 %result
}
define i16 @lanes(<3 x i16> %v, i32 %i, half %h) {
  %twice = add <3 x i16> %v, %v
  %lane = extractelement <3 x i16> %twice, i32 %i
  %whole = fptosi half %h to i16
  %most = call i16 @llvm.smax.i16(i16 %lane, i16 %whole)
  ret i16 %most
}`;

const modules = [...examples.filter(({ language }) => language === "ir").map(({ source }) => source), crowded, illegal];

/** Each function of each module, with these options. */
function* compiles(options, sources = modules) {
  for (const source of sources) {
    for (const { name } of compiler.compile(source, { passes: "", emit: "ir" }).functions) {
      yield { source, options: { ...options, function: name, mapLines: true, stats: true } };
    }
  }
}

function* traces(given, sources) {
  for (const { source, options } of compiles(given, sources)) {
    const trace = compiler.trace(source, options);
    const step = (name) => trace.steps.find((other) => other.name === name);
    yield { source, options, trace, step, at: (index) => compiler.snapshot(source, options, index) };
  }
}

const instructionsOf = ({ blocks }) => blocks.flatMap(({ instructions }) => instructions);

test("the spills and reloads on show are those that --stats counts, in either syntax", () => {
  const seen = new Set();
  for (const [target, syntax] of [["x86-64"], ["x86-64", "att"], ["aarch64"], ["armv7"]]) {
    const registers = Math.max(6, catalog.targets.find(({ name }) => name === target).registers.least);
    for (const { trace, step, at } of traces({ target, syntax, registers })) {
      if (!step("allocate")) {
        continue;
      }
      const [selected, allocated] = [step("select").index, step("allocate").index];
      const allocation = { legal: at(selected - 1), selected: at(selected), allocated: at(allocated) };
      const { rows, spills, reloads } = findLiveRanges({ ...allocation, step: step("allocate") });
      const counted = (name) => trace.stats.find((statistic) => statistic.name === name).value;
      assert.deepEqual([spills, reloads], [counted("spills"), counted("reloads")]);
      for (const { text, tag } of rows) {
        assert.equal(tag === "spill" || tag === "reload", text.includes("slot."), text);
        const shapes = {
          reload: /^ {2}(?:cmp[lq]? .*slot|v?ldr .*slot|mov \w+, .*slot|mov[lq] \S*slot)/,
          spill: /^ {2}(?:v?str .*slot|mov [^,]*slot|mov[lq] \S+, \S*slot)/,
        };
        for (const [expected, shape] of Object.entries(shapes).filter(([, shape]) => shape.test(text))) {
          assert.equal(tag, expected, text);
          seen.add(`${shape.exec(text)[0].trim().split(" ")[0]} ${tag}`);
        }
      }
    }
  }
  for (const kind of ["cmp reload", "cmpq reload", "movq spill", "movq reload", "mov spill", "str spill"]) {
    assert.ok(seen.has(kind), kind);
  }
});

test("each of the legalizer's captions names the instructions that its graph marks as new", () => {
  let actionCount = 0;
  for (const { name: target } of catalog.targets) {
    for (const { step, at } of traces({ target, optLevel: 0 })) {
      const legalize = step("legalize");
      const legalization = legalize && new Legalization(at(legalize.index - 1), at(legalize.index), legalize);
      for (const block of legalization?.blocks ?? []) {
        for (const [index, { message }] of block.actions.entries()) {
          const drawn = legalization.graph(block, index + 1).filter(({ mark }) => mark === "new");
          const [, list = "", more = 0] = /(?:becomes|gains) (.*?)(?: and (\d+) more)?$/.exec(message) ?? [];
          const named = list
            .replace(/\{[^}]*\}/g, "")
            .split(", ")
            .filter(Boolean);
          assert.equal(drawn.length, message.startsWith("keep") ? 1 : named.length + Number(more), message);
          for (const [place, { instructions }] of drawn.sort((a, b) => a.serial - b.serial).entries()) {
            assert.ok(instructions[0].text.includes(named[place]?.split(" ")[0] ?? ""), message);
          }
          actionCount++;
        }
      }
    }
  }
  assert.ok(actionCount > 300);
});

test("each side of a difference reads as the function did then, numbers and all", () => {
  const listing = ({ blocks }) =>
    blocks.flatMap(({ name, instructions }) => [`${name}:`, ...instructions.map(({ text }) => `  ${text}`)]);
  let renumbered = 0;
  for (const { trace, at } of traces({}, [crowded])) {
    for (const { index } of trace.steps.slice(1).filter(({ changed }) => changed)) {
      const lines = compareSnapshots(at(index - 1), at(index));
      const without = (hidden) => lines.filter(({ change }) => change !== hidden);
      assert.deepEqual(
        without("added").map(({ text, oldText = text }) => oldText),
        listing(at(index - 1)),
      );
      assert.deepEqual(
        without("removed").map(({ text }) => text),
        listing(at(index)),
      );
      renumbered += lines.filter(({ text, oldText = text }) => oldText !== text).length;
    }
  }
  assert.ok(renumbered > 0);
});

const kernels = findFiles(["tests/ptx", "tests/files"], /ptx.*\.ll$/).map((path) => readFileSync(path, "utf8"));

/** For each mnemonic, all that is said of it. */
function helpOn(target, syntax) {
  const said = new Map();
  for (const { source, options } of compiles({ target, syntax }, [...modules, ...(target === "ptx" ? kernels : [])])) {
    for (const { text, help } of assemblyLines(compiler.compile(source, options), false)) {
      const [, mnemonic] = /^\t(?:@\S+\s+)?([a-z][\w.]*)/.exec(text) ?? [];
      said.set(mnemonic, (said.get(mnemonic) ?? new Set()).add(help));
    }
  }
  said.delete(undefined);
  return said;
}

const meanings = {
  "x86-64": { sub: /Subtracts|Lowers/, shrl: /right/, mulps: /Multiplies/, jne: /condition/ },
  aarch64: { "b.hi": /condition/, madd: /product/ },
  armv7: { bls: /condition/, bl: /^Calls/, rsb: /Subtracts|Negates/ },
  ptx: {
    "mad.lo.s32": /low half of the product/,
    "mul.wide.u32": /twice their width/,
    "setp.gt.u32": /predicate if the first value is greater/,
    "setp.lt.s32": /predicate if the first value is less/,
    ret: /ends the thread/,
  },
};

for (const { name: target, opcodes } of catalog.targets) {
  test(`on ${target}, each instruction has its own meaning, from that target's table`, () => {
    const said = new Map(["intel", "att"].flatMap((syntax) => [...helpOn(target, syntax)]));
    assert.ok(said.size > 20);
    for (const [mnemonic, texts] of said) {
      for (const text of texts) {
        const isOwn = opcodes.some(({ help }) => text?.endsWith(help));
        assert.ok(isOwn || (target !== "ptx" && /Copies a value|Goes to a block/.test(text)), `${mnemonic}: ${text}`);
      }
    }
    for (const [mnemonic, pattern] of Object.entries(meanings[target] ?? {})) {
      assert.ok(said.has(mnemonic) && [...said.get(mnemonic)].every((text) => pattern.test(text)), mnemonic);
    }
  });

  test(`on ${target}, a compile's lineage is its trace's, and each instruction's serial is its own`, () => {
    const pairs = (steps) =>
      steps.flatMap(({ index, derivations }) => derivations.map(({ from, to }) => [index, from, to]));
    for (const { source, options, trace, at } of traces({ target })) {
      const { lineage, output } = compiler.compile(source, options);
      assert.equal(output, compiler.compile(source, { ...options, mapLines: false }).output);
      assert.deepEqual({ ...lineage, steps: [] }, trace.lineage);
      assert.deepEqual(pairs(lineage.steps), pairs(trace.steps));
      const last = new Map(instructionsOf(at(trace.steps.length - 1)).map((item) => [item.serial, item]));
      for (const [index, text] of output.split("\n").entries()) {
        if (/^\t[a-z@]/.test(text) && !/^\t\w+:/.test(text)) {
          assert.ok(last.has(lineage.outputSerials[index]), text);
        }
      }
    }
  });
}

test("a comparison says what differs, and nothing else", () => {
  const differ = (pinned, now) =>
    describeDifference(
      ...[pinned, now].map((side) => {
        const given = typeof side === "string" ? { passes: parsePasses(side) } : side;
        return configurationOf({ ...defaultSettings(), ...given }, catalog, "x86-64");
      }),
    );
  assert.deepEqual(differ("sroa,gvn,dce", "sroa,gvn,dce"), []);
  assert.deepEqual(differ("sroa,loop-rotate,gvn,dce", "sroa,gvn,dce,loop-rotate"), ["loop-rotate moved"]);
  assert.deepEqual(differ("sroa,dce", "dce,gvn,dce"), ["with gvn", "without sroa", "dce twice, not once"]);
  assert.deepEqual(differ("loop-unroll", "loop-unroll<count=4>"), ["loop-unroll<count=4> for loop-unroll"]);
  assert.deepEqual(differ({}, { machinePasses: { coalesce: true, peephole: false } }), ["without peephole"]);
  assert.deepEqual(differ({ options: { gpu: "sm_90" } }, { options: { strict: true } }), [
    "with --strict",
    "without --gpu sm_90",
  ]);
  assert.deepEqual(differ({ disabledRules: ["or-zero"] }, { disabledRules: ["mul-power"] }), [
    "with the rule or-zero",
    "without the rule mul-power",
  ]);
  const ranAt = (optLevel) => compiler.trace(illegal, { optLevel }).steps.map(({ name }) => name);
  for (const [pinned, now] of [
    [1, 2],
    [2, 1],
    [0, 1],
  ]) {
    const phrases = differ({ level: pinned }, { level: now });
    const listed = (word) =>
      phrases
        .find((phrase) => phrase.startsWith(word))
        ?.slice(word.length)
        .split(", ") ?? [];
    const onlyAt = (one, other) => [...new Set(ranAt(one))].filter((name) => !ranAt(other).includes(name));
    assert.deepEqual([listed("with "), listed("without ")], [onlyAt(now, pinned), onlyAt(pinned, now)]);
  }
});

test("an embed's pass list has the steps that the compiler runs for it, and makes a link that opens", () => {
  const { source } = examples.find(({ id }) => id === "unswitch");
  for (const passes of [
    "default<O2>",
    "default<O0>",
    "default<O3>",
    "default<Os>",
    "dce,default<O1>,verify,licm",
    "sroa simple-loop-unswitch",
  ]) {
    const options = readOptions((name) => ({ passes })[name]);
    const plan = planFor(options, catalog);
    const { steps } = compiler.trace(source, optionsFor(plan.settings, catalog, "x86-64"));
    const rows = pipelineRows(plan.settings, catalog, "x86-64", steps);
    const expected = compiler.trace(source, { passes: passes.replace(" ", ",") }).steps;
    assert.deepEqual(
      rows.map(({ step }) => step?.name),
      expected.map(({ name }) => name),
    );
    assert.deepEqual(readState({ settings: plan.settings }).settings, plan.settings);
  }
  assert.throws(
    () =>
      planFor(
        readOptions((name) => ({ passes: "default<O7>" })[name]),
        catalog,
      ),
    /default<O2>/,
  );
});
