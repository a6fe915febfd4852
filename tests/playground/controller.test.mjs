// The controller with no page: on a source of steps that compiles nothing, and on the compiler.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { CompilerClient } from "passlens/worker-client";
import { scale } from "../markdown/samples.mjs";
import { importFromWeb } from "./modules.mjs";

const { Controller } = await importFromWeb("controller/controller.ts");
const { Work } = await importFromWeb("controller/work.ts");
const { defaultState } = await importFromWeb("state/state.ts");
const { CompilerSource, loadCatalog } = await importFromWeb("steps/compiler-source.ts");
const { cutShort } = await importFromWeb("steps/step-source.ts");

const client = new CompilerClient();
after(() => client.close());
const catalog = await loadCatalog(client);

/** Gives a controller that has answered, and `change`, which waits until it has answered again. */
async function start(stepSource, state) {
  let idle;
  const work = new Work({ onBusy: (isBusy) => isBusy || idle.resolve(), onFailure: (error) => idle.reject(error) });
  const settled = () => work.isBusy && new Promise((resolve, reject) => Object.assign(idle, { resolve, reject }));
  idle = {};
  const controller = new Controller(stepSource, work, { ...defaultState(), ...state });
  await settled();
  const change = (...patches) => {
    for (const patch of patches) {
      controller.change(patch);
    }
    return settled();
  };
  return { controller, change };
}

/** Reads lines such as `GVNPass: ret i32 1`, each the whole of one function after a pass that the compiler lacks. */
function logSource() {
  const calls = [];
  const entriesOf = ({ source }) => source.split("\n").map((line) => line.split(": "));
  const ok = { status: "ok", diagnostics: [] };
  return {
    calls,
    catalog: { passes: [], targets: [], presets: [] },
    outline: async () => ({ ...ok, target: "riscv64", functions: [{ name: "f", line: 1, lastLine: 3 }] }),
    async trace(request) {
      calls.push("trace");
      const steps = entriesOf(request).map(([name], index) => {
        const derivations = index > 0 ? [{ kind: "rewritten", from: index, to: index + 1 }] : [];
        return { index, name, changed: true, instructions: 1, blocks: 1, remarks: [], derivations };
      });
      return cutShort(ok, request.function, steps);
    },
    rows: (_, steps) => steps.map((step) => ({ key: step.name, name: step.name, kind: "optimizer", step })),
    async snapshot(request, step) {
      calls.push(`snapshot ${step}`);
      const instructions = [{ serial: step + 1, line: 1, text: entriesOf(request)[step][1] }];
      return { function: "f", kind: "ir", arguments: [], blocks: [{ serial: 9, name: "entry", instructions }] };
    },
  };
}

test("a source that compiles nothing gives the views their rows, snapshots and lighting", async () => {
  const source = logSource();
  const log = "input: ret i32 %x\nSROAPass: ret i32 %y\nGVNPass: ret i32 1";
  const { controller, change } = await start(source, { source: log });
  const traced = controller.shown.value;
  assert.deepEqual([traced.request.target, traced.trace.function], ["riscv64", "f"]);
  await change({ step: "GVNPass" });
  const { before, after } = await traced.contentAt(controller.row.value.step, true, new AbortController().signal);
  assert.deepEqual(
    [before, after].map(({ blocks }) => blocks[0].instructions[0].text),
    ["ret i32 %y", "ret i32 1"],
  );
  assert.deepEqual(traced.kinOf({ serial: 0, line: 1 }).serials, new Set([1, 2, 3]));
  assert.deepEqual(source.calls, ["trace", "snapshot 0", "snapshot 1", "snapshot 2"]);
});

test("only what a trace depends on brings another, and an overtaken one is never shown", async () => {
  const source = logSource();
  const { controller, change } = await start(source, { source: "input: first" });
  const shown = [];
  controller.shown.subscribe((traced) => shown.push(traced.input.blocks[0].instructions[0].text));
  await change({ view: "changes" }, { isTidy: false }, { step: "input" }, { source: "input: first" });
  assert.deepEqual(source.calls, ["trace", "snapshot 0"]);
  await change({ source: "input: second" }, { source: "input: third" });
  assert.deepEqual(shown, ["first", "third"]);
});

const named = (...names) => names.map((name) => scale(3).replace("@scale", `@${name}`)).join("");

test("the function on show outlasts new neighbours, an empty text and a new name, but not a new document", async () => {
  const { controller, change } = await start(new CompilerSource(client, catalog), { source: named("main") });
  for (const [source, expected] of [
    [named("first", "main"), "main"],
    ["", ""],
    [named("first", "main"), "main"],
    [named("first", "mai"), "mai"],
  ]) {
    await change({ source });
    assert.equal(controller.shown.value.trace.function, expected);
  }
  controller.open({ ...defaultState(), source: named("first", "mai") });
  await change();
  assert.equal(controller.shown.value.trace.function, "first");
});

test("the target is the one asked for, or else the module's own, and broken text keeps it", async () => {
  const source = `target triple="aarch64"\n${scale(3)}`;
  const { controller, change } = await start(new CompilerSource(client, catalog), { source });
  for (const [patch, expected] of [
    [{}, "aarch64"],
    [{ target: "armv7" }, "armv7"],
    [{ target: "mips" }, "aarch64"],
    [{ target: "", source: `${source}?` }, "aarch64"],
  ]) {
    await change(patch);
    const { request, trace } = controller.shown.value;
    assert.deepEqual([request.target, trace.target], [expected, expected]);
  }
  assert.ok(controller.isStale.value);
  assert.equal(controller.latest.value.trace.diagnostics[0].line, 6);
});

test("a long text, which is traced before it is outlined, follows a new name, a new target and an error", async () => {
  const padding = "; a line that only makes the text long\n".repeat(2000);
  const { controller, change } = await start(new CompilerSource(client, catalog), { source: scale(3) + padding });
  for (const [text, name, target] of [
    [scale(5), "scale", "x86-64"],
    [scale(5).replace("@scale", "@other"), "other", "x86-64"],
    [`target triple="aarch64"\n${scale(7).replace("@scale", "@other")}`, "other", "aarch64"],
  ]) {
    await change({ source: text + padding });
    const { request, trace } = controller.shown.value;
    assert.deepEqual(
      [trace.status, trace.function, trace.target, request.source],
      ["ok", name, target, text + padding],
    );
  }
  await change({ source: `?${padding}` });
  assert.ok(controller.isStale.value);
});
