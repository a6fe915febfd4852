import assert from "node:assert/strict";
import { test } from "node:test";
import { layOutGraph } from "passlens/render";
import { randomGraph } from "./random-graph.mjs";

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const contains = (a, b) =>
  a.x <= b.x && b.x + b.width <= a.x + a.width && a.y <= b.y && b.y + b.height <= a.y + a.height;
const between = (a, b) => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x),
  height: Math.abs(a.y - b.y),
});

function checkLayout(sizes, edges, layout) {
  const { nodes, loops } = layout;
  const canvas = { x: 0, y: 0, width: layout.width, height: layout.height };
  for (const [index, node] of nodes.entries()) {
    assert.deepEqual({ width: node.width, height: node.height }, sizes[index]);
    assert.ok(contains(canvas, node), "a block is off the canvas");
    assert.ok(!nodes.slice(0, index).some((other) => overlap(node, other)), "two blocks overlap");
  }
  for (const [index, loop] of loops.entries()) {
    for (const other of [...nodes, ...loops.slice(index + 1)]) {
      assert.ok(contains(loop, other) || !overlap(loop, other), "a loop's border cuts through something");
    }
  }
  assert.equal(layout.edges.length, edges.length);
  for (const [index, { points, isBack }] of layout.edges.entries()) {
    const [from, to] = [nodes[edges[index].from], nodes[edges[index].to]];
    assert.ok(contains({ ...from, y: from.y + from.height, height: 0 }, between(points[0], points[0])));
    assert.ok(contains({ ...to, height: 0 }, between(points.at(-1), points.at(-1))));
    assert.equal(isBack, to.y <= from.y, "exactly the back edges go up");
    for (const segment of points.slice(1).map((point, before) => between(points[before], point))) {
      assert.ok((segment.width === 0) !== (segment.height === 0), "a segment is slanted or empty");
      assert.ok(contains(canvas, segment), "an edge is off the canvas");
      assert.ok(!nodes.some((node) => overlap(node, segment)), "an edge runs through a block");
    }
  }
}

test("on generated graphs no blocks overlap, loops nest, and edges join their blocks and cross no other", () => {
  let nestedLoops = 0;
  for (let seed = 1; seed <= 1500; seed++) {
    const { sizes, edges } = randomGraph(seed);
    const layout = layOutGraph(sizes, edges);
    assert.doesNotThrow(() => checkLayout(sizes, edges, layout), `seed ${seed}`);
    nestedLoops += layout.loops.filter(({ depth }) => depth > 1).length;
  }
  assert.ok(nestedLoops > 1000);
});

function layOut(count, pairs) {
  const sizes = Array.from({ length: count }, () => ({ width: 80, height: 30 }));
  return layOutGraph(
    sizes,
    pairs.map(([from, to]) => ({ from, to })),
  );
}

test("a loop's box holds its blocks, and its exit stands below it", () => {
  const { nodes, loops } = layOut(5, [
    [0, 1],
    [1, 2],
    [1, 4],
    [2, 3],
    [3, 1],
  ]);
  assert.deepEqual(
    nodes.map((node) => contains(loops[0], node)),
    [false, true, true, true, false],
  );
  assert.ok(nodes[4].y > loops[0].y + loops[0].height);
});

test("a block's successors stand in the order of its edges", () => {
  const { nodes } = layOut(4, [
    [0, 3],
    [0, 1],
    [0, 2],
  ]);
  assert.ok(nodes[3].x < nodes[1].x && nodes[1].x < nodes[2].x);
});

test("long chains and deep nests need no deep stack", () => {
  const count = 20000;
  const chain = Array.from({ length: count - 1 }, (_, node) => [node, node + 1]);
  const latches = Array.from({ length: count / 2 }, (_, node) => [count - 1 - node, node]);
  assert.equal(layOut(count, [...chain, ...latches]).loops.at(-1).depth, count / 2);
});

function stateMachine(count) {
  const successors = (from) => [(from + 1) % count, (from * 11 + 3) % count, from >> 1];
  const sizes = Array.from({ length: count }, (_, node) => ({ width: 60 + (node % 5) * 20, height: 30 }));
  return { sizes, edges: sizes.flatMap((_, from) => [...new Set(successors(from))].map((to) => ({ from, to }))) };
}

test("a state machine has boxes for its outer loops alone, and a sound layout", () => {
  const { sizes, edges } = stateMachine(600);
  const layout = layOutGraph(sizes, edges);
  checkLayout(sizes, edges, layout);
  assert.equal(Math.max(...layout.loops.map(({ depth }) => depth)), 4);
});

test("the edges of a huge state machine have few corners each", () => {
  const { sizes, edges } = stateMachine(10_000);
  assert.ok(layOutGraph(sizes, edges).edges.every(({ points }) => points.length <= 24));
});

test("edges that find no room among the blocks run beside them", () => {
  const count = 400;
  const sizes = Array.from({ length: count }, () => ({ width: 80, height: 30 }));
  const steps = Array.from({ length: count - 1 }, (_, from) => ({ from, to: from + 1 }));
  const edges = steps.concat(Array.from({ length: count / 2 - 1 }, (_, from) => ({ from, to: count - 1 - from })));
  checkLayout(sizes, edges, layOutGraph(sizes, edges));
});
