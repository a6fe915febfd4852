import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "passlens";
import { compareSnapshots, foldLoops, immediateDominators, Provenance, renderGraph } from "passlens/render";
import { randomGraph } from "./random-graph.mjs";

const compiler = await load();

function randomBlocks(seed) {
  const { sizes, edges } = randomGraph(seed);
  return sizes.map((_, serial) => ({
    serial,
    name: `b${serial}`,
    instructions: [],
    edges: edges.filter(({ from }) => from === serial).map(({ to }) => ({ to, label: "" })),
  }));
}

function reachable(blocks, without) {
  const reached = new Set(without === 0 ? [] : [0]);
  for (const node of reached) {
    for (const { to } of blocks[node].edges.filter(({ to }) => to !== without)) {
      reached.add(to);
    }
  }
  return reached;
}

test("a block's dominators are those without which it cannot be reached", () => {
  for (let seed = 1; seed <= 300; seed++) {
    const blocks = randomBlocks(seed);
    const [parents, live] = [immediateDominators(blocks), reachable(blocks)];
    const cuts = blocks.map((_, without) => reachable(blocks, without));
    for (const node of blocks.keys()) {
      const found = [];
      for (let above = parents[node]; above >= 0; above = parents[above]) {
        found.push(above);
      }
      const expected = [...blocks.keys()].filter((other) => other !== node && live.has(node) && !cuts[other].has(node));
      assert.deepEqual(new Set(found), new Set(expected), `seed ${seed}`);
    }
  }
});

test("folding every loop keeps the entry and each block, and leaves no cycle", () => {
  for (let seed = 1; seed <= 300; seed++) {
    const blocks = randomBlocks(seed);
    const folded = foldLoops(blocks, () => true);
    assert.equal(folded[0].serial, 0);
    assert.equal(
      folded.reduce((sum, { badge }) => sum + Number(/\d+/.exec(badge)?.[0] ?? 1), 0),
      blocks.length,
    );
    assert.doesNotMatch(renderGraph({ kind: "ir", blocks: folded }).markup, /class="loop"/, `seed ${seed}`);
  }
});

const shapes = `define i32 @f(i32 %n) {
entry:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %early, label %spin
early:
  %a = call i32 @g(i32 1)
  %b = add i32 %a, 1
  ret i32 %b
spin:
  %x = call i32 @g(i32 %n)
  %again = icmp sgt i32 %x, %n
  br i1 %again, label %spin, label %late
late:
  ret i32 %x
}
declare i32 @g(i32)`;

for (const { name: target } of compiler.targets()) {
  test(`on ${target}, branches, returns and a self loop give every edge and no other`, () => {
    const options = { target, passes: "" };
    const { steps, output } = compiler.trace(shapes, options);
    assert.match(output, target.startsWith("armv7") ? /pop\t\{.*pc\}/ : target === "ptx" ? /@!?%\w+\s+bra/ : /ret/);
    for (const { index } of steps.filter(({ changed }) => changed)) {
      const snapshot = compiler.snapshot(shapes, options, index);
      const { blocks } = snapshot;
      // The back end may put a block of its own on an edge.
      const isOwn = ({ name }) => /^(?:entry|early|spin|late)$/.test(name);
      const through = (block) => (isOwn(block) ? block.name : through(blocks[block.edges[0].to]));
      const edges = blocks
        .filter(isOwn)
        .flatMap(({ name, edges }) => edges.map(({ to }) => `${name} ${through(blocks[to])}`));
      assert.deepEqual(edges.sort(), ["entry early", "entry spin", "spin late", "spin spin"]);
      const { markup } = renderGraph(snapshot);
      assert.equal(markup.match(/class="wire"/g).length, blocks.flatMap(({ edges }) => edges).length);
      assert.equal(markup.match(/class="edge back"/g).length, 1);
      assert.equal(markup.match(/<\/path>|d="[^"]*"\/><text x/g).length, 4, "each way out of a branch has a label");
    }
  });
}

test("kinship follows time", () => {
  const step = (index, from, to) => ({ index, derivations: [{ from, to }] });
  const provenance = new Provenance([step(1, 2, 3), step(2, 1, 2), step(3, 2, 4)]);
  const kin = (serial) => [...provenance.kinOf([serial])].sort();
  assert.deepEqual([1, 2, 3, 4].map(kin), [
    [1, 2, 4],
    [1, 2, 3, 4],
    [2, 3],
    [1, 2, 4],
  ]);
});

test("a difference ignores the renumbering of unnamed values, but not a change of operand", () => {
  const source =
    "define i32 @f(i32 %0) {\n  %2 = add i32 %0, 0\n  %3 = mul i32 %2, %2\n  %4 = udiv i32 %3, %0\n  ret i32 %4\n}";
  const [before, after] = [0, 1].map((step) => compiler.snapshot(source, { passes: "instcombine" }, step));
  const changes = compareSnapshots(before, after).map(
    ({ change, text }) => `${change} ${/add|mul|udiv|ret|:/.exec(text)}`,
  );
  assert.deepEqual(changes, ["kept :", "removed add", "removed mul", "added mul", "kept udiv", "kept ret"]);
});
