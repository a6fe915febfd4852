// Graphviz reads our DOT without a complaint, and draws every block, edge and instruction.
import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "passlens";
import { markChanges, renderDot, renderSvg } from "passlens/render";
import { example, hostile } from "../markdown/samples.mjs";
import { tryTool } from "../support/tools.mjs";

const compiler = await load();

function drawn(dot) {
  const { status, stdout, stderr } = tryTool("dot", ["-Tjson"], { input: dot });
  assert.deepEqual([status, stderr], [0, ""]);
  const { objects, edges = [] } = JSON.parse(stdout);
  const nodes = objects.filter(({ nodes }) => !nodes);
  const lines = nodes.flatMap(({ _ldraw_ }) => _ldraw_.flatMap(({ text }) => text?.trim() ?? []));
  return { nodeCount: nodes.length, edgeCount: edges.length, lines };
}

function check(dot, blocks) {
  const { nodeCount, edgeCount, lines } = drawn(dot);
  const successors = blocks.flatMap(({ edges }) => [...new Set(edges.map(({ to }) => to))]);
  assert.deepEqual([nodeCount, edgeCount], [blocks.length, successors.length]);
  const texts = blocks.flatMap(({ instructions }) => instructions.flatMap(({ text }) => text.split(/\n\s*/)));
  assert.deepEqual(
    texts.filter((text) => !lines.includes(text)),
    [],
  );
}

for (const [name, source] of Object.entries({ unswitch: example("unswitch"), "odd names": hostile })) {
  test(`Graphviz draws each step of ${name}, and the command's graph`, () => {
    const { steps } = compiler.trace(source, {});
    for (const { index, derivations } of steps.filter(({ changed, index }) => changed && index > 0)) {
      const [before, after] = [index - 1, index].map((step) => compiler.snapshot(source, {}, step));
      const blocks = markChanges(before, after, derivations);
      check(renderDot({ ...after, blocks }), blocks);
    }
    check(
      compiler.compile(source, { emit: "dot", optLevel: 0 }).output,
      compiler.snapshot(source, { optLevel: 0 }, 0).blocks,
    );
  });
}

test("a file of SVG cuts no instruction", () => {
  const name = "long".repeat(40);
  const source = `define void @f() {\n  call void @${name}(i32 12345)\n  ret void\n}\ndeclare void @${name}(i32)\n`;
  const svg = renderSvg([compiler.snapshot(source, {}, 0)]);
  assert.ok(svg.replace(/<title>.*?<\/title>|<[^>]*>/g, "").includes(`@${name}(i32 12345)`));
  assert.ok(Number(/width="(\d+)"/.exec(svg)[1]) > 7 * name.length);
});
