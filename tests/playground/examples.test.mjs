// Each example shows what its note claims, under the settings with which the page opens it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "passlens";
import { findLiveRanges, immediateDominators, Legalization, layOutGraph, Provenance } from "passlens/render";
import { chooseFunction } from "../../dist/api/function-choice.js";
import { importFromWeb } from "./modules.mjs";

const compiler = await load();
const catalog = {
  passes: compiler.passes(),
  targets: compiler.targets(),
  presets: compiler.presets(),
  rules: compiler.rules(),
};
const { examples, stateOfExample } = await importFromWeb("examples/index.ts");
const { optionsFor } = await importFromWeb("state/settings.ts");
const { chooseRow, pipelineRows } = await importFromWeb("state/pipeline-rows.ts");
const { originsIn } = await importFromWeb("steps/origins.ts");
const { foldingRanges } = await importFromWeb("views/editor/folding.ts");

const instructionsOf = ({ blocks }) => blocks.flatMap(({ instructions }) => instructions);
const textOf = (snapshot) =>
  instructionsOf(snapshot)
    .map(({ text }) => text)
    .join("\n");
const count = (snapshot, pattern) => instructionsOf(snapshot).filter(({ text }) => pattern.test(text)).length;

/** The text of each loop. */
function loopsOf({ blocks }) {
  const edges = blocks.flatMap(({ edges }, from) => edges.map(({ to }) => ({ from, to })));
  const { nodes, loops } = layOutGraph(
    blocks.map(() => ({ width: 10, height: 10 })),
    edges,
  );
  const holds = (loop, { x, y }) => x > loop.x && x < loop.x + loop.width && y > loop.y && y < loop.y + loop.height;
  return loops.map((loop) => ({ blocks: blocks.filter((_, index) => holds(loop, nodes[index])) }));
}

function open(example, changes = {}) {
  const { source, language, settings, target, step } = stateOfExample(example);
  const outline = compiler.outline(source, { language });
  const name = example.function ?? chooseFunction(outline.functions);
  const own = optionsFor(settings, catalog, target || (language === "ir" ? "" : outline.target));
  const options = { ...own, language, function: name, ...changes };
  const trace = compiler.trace(source, options);
  const rows = pipelineRows(settings, catalog, options.target, trace.steps);
  const stepOf = (key) => rows.find((row) => row.key === key).step;
  const after = (key) => compiler.snapshot(source, options, stepOf(key).index);
  const shown = chooseRow(rows, step);
  return {
    example,
    trace,
    options,
    stepOf,
    after,
    shown,
    last: after(rows.findLast(({ kind, step }) => kind !== "back end" && step).key),
    remarks: (key = shown.key) =>
      stepOf(key)
        .remarks.map(({ message }) => message)
        .join("\n"),
    assembly: (target) =>
      compiler.compile(source, { ...optionsFor(settings, catalog, target), language, function: name }).output,
    launch: () =>
      compiler.launch(source, {
        ...options,
        block: (example.block ?? "32").split(",").map(Number),
        arguments: example.arguments,
      }),
    run: () => compiler.run(source, { ...options, arguments: example.arguments, checkEach: true }),
  };
}

/** The legalizer takes this action, and its value graph ends as the block does. */
function legalizes(action, claim) {
  return (opened) => {
    const [step, legal] = [opened.stepOf("legalize"), opened.after("legalize")];
    assert.match(opened.remarks(), RegExp(`^${action}:`, "m"));
    const legalization = new Legalization(opened.after("lower"), legal, step);
    const [block] = legalization.blocks;
    const nodesAt = (done) =>
      legalization
        .graph(block, done)
        .filter(({ mark }) => mark !== "outside")
        .map(({ serial }) => serial);
    assert.deepEqual(
      nodesAt(0),
      instructionsOf(opened.after("lower")).map(({ serial }) => serial),
    );
    assert.deepEqual(
      nodesAt(block.actions.length),
      instructionsOf(legal).map(({ serial }) => serial),
    );
    claim(legal, opened);
  };
}

const claims = {
  collatz({ after, last, run }) {
    assert.deepEqual(
      [after("input"), last].map((snapshot) => loopsOf(snapshot)[0].blocks.length),
      [5, 1],
    );
    assert.equal(run().value, "111");
  },
  sum({ after, assembly }) {
    assert.deepEqual(
      [/phi/, /load/, /store/].map((pattern) => count(after("sroa"), pattern)),
      [2, 1, 0],
    );
    assert.match(assembly("x86-64"), /\[\w+ \+ 4\*\w+\]/);
    assert.match(assembly("aarch64"), /\[\w+, \w+, lsl #2\]/);
  },
  folding({ after }) {
    assert.match(textOf(after("instcombine")), /br i1 false.*sdiv/s);
    assert.doesNotMatch(textOf(after("simplifycfg")), /sdiv|br /);
  },
  fibonacci({ run, trace }) {
    const { value, checks } = run();
    assert.equal(value, "6765");
    const changed = trace.steps.filter(
      ({ changed, name }) => changed && catalog.passes.some((pass) => pass.name === name && pass.kind !== "machine"),
    );
    assert.ok(changed.length > 0);
    assert.deepEqual(
      checks.map(({ step }) => step),
      [0, ...changed.map(({ index }) => index)],
    );
  },
  interpreter({ after, assembly }) {
    assert.match(assembly("x86-64"), /jmp\tr\w+/);
    assert.deepEqual([...immediateDominators(after("input").blocks)], [-1, 0, 1, 1, 1, 1, 1, 1]);
  },
  reg2mem({ after }) {
    assert.deepEqual(
      ["input", "reg2mem", "mem2reg"].map((key) => count(after(key), /phi/)),
      [2, 0, 2],
    );
    assert.ok(count(after("reg2mem"), /store/) >= 4);
  },
  rotate({ after, last }) {
    assert.deepEqual(
      [after("input"), last].map((snapshot) => count(loopsOf(snapshot)[0], /^br /)),
      [2, 1],
    );
    assert.match(last.blocks[0].instructions.at(-1).text, /br i1/);
  },
  peel({ after, last }) {
    assert.equal(count(after("loop-peel"), /i32 42/), 2);
    assert.doesNotMatch(textOf(after("loop-peel")), /%first/);
    assert.equal(count(last, /i32 44/), 1);
  },
  unroll({ after, trace }) {
    assert.equal(loopsOf(after("loop-unroll")).length, 0);
    const kin = new Provenance(trace.steps).kinOf([
      instructionsOf(after("input")).find(({ text }) => /mul/.test(text)).serial,
    ]);
    assert.equal(
      instructionsOf(after("loop-unroll")).filter(({ serial, text }) => /mul/.test(text) && kin.has(serial)).length,
      4,
    );
  },
  unswitch({ last }) {
    const kinds = loopsOf(last).map((loop) =>
      [/%sum.* = add/, /mul/, /%adds/].map((pattern) => count(loop, pattern)).join(),
    );
    assert.deepEqual(kinds.sort(), ["0,1,0", "1,0,0"]);
  },
  versioning({ last }) {
    assert.deepEqual(
      loopsOf(last)
        .map((loop) => count(loop, /load/))
        .sort(),
      [0, 1],
    );
    assert.match(textOf(last), /ptrtoint ptr %scale.*icmp/s);
  },
  threading({ last, remarks }) {
    assert.match(remarks(), /%good.*%bad/s);
    assert.doesNotMatch(textOf(last), /%ok/);
  },
  "tail-duplicate"({ after }) {
    assert.deepEqual(
      [/^ret/, /mul/].map((pattern) => count(after("tail-duplicate"), pattern)),
      [2, 1],
    );
    assert.deepEqual(
      [/mul/, /shl/].map((pattern) => count(after("instcombine"), pattern)),
      [0, 1],
    );
  },
  vectorize({ remarks, example, options }) {
    assert.match(remarks(), /16 trips at once.*after 2 checks/);
    assert.match(compiler.compile(example.source, { ...options, cpu: "x86-64-v3" }).output, /vpavgb\tymm/);
  },
  declined({ example, remarks, shown }) {
    assert.match(remarks(), /convergent/);
    assert.ok(!shown.step.changed);
    assert.equal(
      count(open({ ...example, source: example.source.replace("convergent", "") }).last, /@barrier/) > 1,
      true,
    );
  },
  "promote-integer": legalizes("promote integer", (legal) =>
    assert.match(textOf(legal), /add i32.*and i32 \S+ 127.*lshr i32/s),
  ),
  "expand-integer": legalizes("expand integer", (legal) => {
    assert.equal(count(legal, /xor i64/), 2);
    assert.match(textOf(legal), /add_pairs\.i64/);
  }),
  "soften-float": legalizes("soften float", (legal) =>
    assert.match(textOf(legal), /__aeabi_fmul.*__aeabi_fadd.*xor i32 \S+ -2147483648/s),
  ),
  "expand-float": legalizes("expand float", (legal) => assert.equal(count(legal, /fneg double/), 2)),
  "promote-float": legalizes("promote float", (legal) => {
    assert.match(textOf(legal), /fmul float/);
    assert.ok(instructionsOf(legal).length > 20);
  }),
  "scalarize-vector": legalizes("scalarize vector", (legal) => assert.equal(count(legal, /add i64/), 2)),
  "split-vector": legalizes("split vector", (legal) =>
    assert.deepEqual(
      [/load </, /fmul </, /store </].map((pattern) => count(legal, pattern)),
      [2, 2, 2],
    ),
  ),
  "widen-vector": legalizes("widen vector", (legal) => {
    assert.deepEqual(
      [/add <4 x i32>/, /load /, /store /].map((pattern) => count(legal, pattern)),
      [1, 2, 2],
    );
    assert.doesNotMatch(textOf(legal), /(?:load|store) <4 x/);
  }),
  "split-loops"(opened) {
    const rangesOf = ({ after, stepOf }) =>
      findLiveRanges({
        legal: after("legalize"),
        selected: after("select"),
        allocated: after("allocate"),
        step: stepOf("allocate"),
      });
    assert.match(opened.remarks("split-loops"), /around loop: 0 uses inside/);
    const { rows, bars } = rangesOf(opened);
    const traffic = rows.filter(({ tag }) => tag === "spill" || tag === "reload");
    assert.ok(traffic.length > 0 && traffic.every(({ loopDepth }) => loopDepth === 0));
    const row = rows.findIndex(({ loopDepth }) => loopDepth > 0) + 1;
    assert.ok(bars.some(({ location, firstRow, lastRow }) => location === "stack" && firstRow <= row && row < lastRow));
    assert.ok(!rangesOf(open(opened.example, { registers: undefined })).lanes.includes("stack"));
  },
  "unique-def"({ example, trace, shown }) {
    assert.ok(shown.step.changed);
    const loads = ({ output }) => output.match(/\bld\.(?!param)\w+/g).sort();
    assert.deepEqual(loads(trace), ["ld.global", "ld.shared"]);
    assert.match(loads(open(example, { disable: ["unique-def"] }).trace).join(), /^ld\.[bu]32,ld\.[bu]32$/);
  },
  clang({ example, after, run }) {
    const originOf = originsIn(open(example, { mapLines: true }).trace.lineage);
    assert.equal(originOf(instructionsOf(after("input")).find(({ text }) => /srem/.test(text)).line), "prime.c:3");
    assert.ok(foldingRanges(example.source.split("\n")).some(({ isNoise, start, end }) => isNoise && end - start > 20));
    assert.equal(run().value, "1");
  },
  "clang-cpp"({ trace, remarks }) {
    assert.deepEqual(
      trace.functions.map(({ name }) => /longest|larger/.exec(name)[0]),
      ["longest", "larger"],
    );
    assert.equal(remarks().match(/inlined @\w+larger/g).length, 2);
  },
  rustc({ last, remarks }) {
    assert.ok(last.blocks.some((block) => /div_by_zero.*unreachable/s.test(textOf({ blocks: [block] }))));
    assert.match(remarks("legalize"), /expand operation: uadd\.sat/);
  },
  cuda({ example, options }) {
    const { buffers, divergentBranches } = compiler.launch(example.source, {
      ...options,
      block: 32,
      arguments: example.arguments,
    });
    assert.deepEqual(
      [...buffers[3]],
      Array.from({ length: 32 }, (_, index) => (index < 20 ? 2 * index + 100 : 100)),
    );
    assert.equal(divergentBranches.length, 1);
  },
  expression({ assembly, run }) {
    assert.equal(run().value, "20");
    for (const target of ["x86-64", "aarch64", "armv7"]) {
      assert.doesNotMatch(assembly(target), /div/);
    }
  },
  "by-value"({ example, after }) {
    const parameters = (snapshot) => snapshot.arguments.map(({ text }) => text).join();
    assert.match(parameters(after("input")), /^<2 x float> \S+,float /);
    assert.match(parameters(open(example, { target: "aarch64" }).after("input")), /^\[3 x float\] /);
  },
  triangle({ last, run }) {
    assert.deepEqual([loopsOf(last).length, run().value], [0, "4950"]);
  },
  overflow({ example, last }) {
    assert.equal(textOf(last), "ret i32 1");
    assert.match(textOf(open(example, { function: "is_larger_unsigned" }).last), /icmp/);
  },
  aliasing({ example, last, remarks }) {
    assert.equal(count(loopsOf(last)[0], /= load (?:ptr|i32)/), 2 * count(loopsOf(last)[0], /store/));
    assert.notEqual(remarks(), "");
    assert.doesNotMatch(textOf(last), /x i8>/);
    assert.match(textOf(open(example, { function: "invert_mended" }).last), /store <16 x i8>/);
  },
  gcd({ shown, assembly, run }) {
    assert.deepEqual([shown.step.changed, run().value], [true, "12"]);
    assert.doesNotMatch(assembly("x86-64") + assembly("aarch64"), /\t(?:call|bl)\t/);
  },
  days({ last, run }) {
    assert.deepEqual([count(last, /load/), count(last, /icmp/), count(last, /^switch/), run().value], [1, 1, 0, "28"]);
  },
  "count-bits"({ last, trace, run }) {
    assert.deepEqual([loopsOf(last).length, run().value], [0, "8"]);
    assert.match(trace.output, /\tcnt\t/);
  },
  library({ last }) {
    assert.match(textOf(last), /^[^\n]*call i32 @puts\([^\n]*\nret i32 8$/);
  },
  "off-by-one"({ example, run }) {
    const { ending, diagnostics } = run();
    assert.deepEqual([ending, diagnostics[0].line], ["undefined", 4]);
    assert.equal(open({ ...example, arguments: ["7"] }).run().value, "140");
  },
  saxpy({ launch }) {
    const { buffers, divergentBranches } = launch();
    assert.deepEqual([buffers[3][19], buffers[3][20], divergentBranches.length], [138, 100, 1]);
  },
  transpose({ example }) {
    for (const [name, costs] of Object.entries({ naive: [4, 32], tiled: [4, 1, 32, 4], padded: [4, 1, 1, 4] })) {
      const { accesses, buffers } = open(example, { function: name }).launch();
      assert.deepEqual(
        accesses.map(({ transactions, requests }) => transactions / requests),
        costs,
      );
      assert.equal(buffers[1][1], 32);
    }
  },
  reduce({ launch }) {
    const { diagnostics, buffers, divergentBranches } = launch();
    assert.deepEqual([diagnostics, buffers[1][0], divergentBranches.length > 0], [[], 128, true]);
  },
  race({ example, launch }) {
    const { error, buffers } = launch();
    assert.equal(error.kind, "race");
    assert.notEqual(buffers[1][0], 128);
    assert.equal(open({ ...example, source: example.source.replace("// ", "") }).launch().status, "ok");
  },
  "warp-sum"({ trace, launch }) {
    assert.deepEqual([...launch().buffers[0]], Array(32).fill(496));
    assert.doesNotMatch(trace.output, /\bbar\b|\.shared/);
  },
};

test("every example has a claim, and says what to watch in two sentences", () => {
  assert.deepEqual(examples.map(({ id }) => id).sort(), Object.keys(claims).sort());
  for (const { note } of examples) {
    assert.equal(note.match(/\.(?: |$)/g).length, 2, note);
  }
});

for (const example of examples) {
  test(`the example ${example.id} shows what it claims`, () => {
    const opened = open(example);
    assert.deepEqual(opened.trace.diagnostics, []);
    assert.equal(opened.shown.key, example.step ?? opened.shown.key);
    claims[example.id](opened);
  });
}
