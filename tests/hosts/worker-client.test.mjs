import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "passlens";
import { CompilerClient } from "passlens/worker-client";
import { manyBlocks } from "../browser/large-inputs.mjs";
import { root, runTool } from "../support/tools.mjs";
import { triple } from "./programs.mjs";

/** A client whose workers answer only when the test tells them to. */
function clientWithScriptedWorkers() {
  const workers = [];
  const client = new CompilerClient(() => {
    const worker = Object.assign(new EventTarget(), {
      sources: [],
      isTerminated: false,
      postMessage: ({ args }) => worker.sources.push(args[0]),
      terminate: () => Object.assign(worker, { isTerminated: true }),
      reply: (data) => worker.dispatchEvent(new MessageEvent("message", { data })),
    });
    workers.push(worker);
    return worker;
  });
  return { client, workers };
}

test("a channel's stale calls are dropped, and other channels are not", async () => {
  const { client, workers } = clientWithScriptedWorkers();
  const calls = ["a", "ab", "abc"].map((source) => client.call("editor", "compile", source));
  calls.push(client.call("other", "compile", "z"));
  for (const value of [1, 2, 3]) {
    workers[0].reply({ kind: "result", value });
  }
  assert.deepEqual(await Promise.all(calls), [undefined, undefined, 2, 3]);
  assert.deepEqual(workers[0].sources, ["a", "abc", "z"]);
});

test("a long stale call costs its worker, but not before that has loaded", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const { client, workers } = clientWithScriptedWorkers();
  client.call("editor", "compile", "slow");
  const fresh = client.call("editor", "compile", "quick");
  context.mock.timers.tick(1000);
  assert.equal(workers.length, 1);
  workers[0].reply({ kind: "ready" });
  context.mock.timers.tick(1000);
  assert.ok(workers[0].isTerminated);
  workers[0].reply({ kind: "result", value: "late" });
  workers[1].reply({ kind: "result", value: "right" });
  assert.equal(await fresh, "right");
});

test("steps arrive as they end, and a worker that fails is replaced", async () => {
  const { client, workers } = clientWithScriptedWorkers();
  const steps = [];
  const tracing = client.call("trace", "trace", "source", {}, (step) => steps.push(step));
  const next = client.call("other", "compile", "next");
  workers[0].reply({ kind: "step", step: "input" });
  workers[0].reply({ kind: "failure", message: "out of memory" });
  await assert.rejects(tracing, /out of memory/);
  assert.deepEqual(steps, ["input"]);
  workers[1].reply({ kind: "result", value: "done" });
  assert.equal(await next, "done");
});

test("in Node the worker is a thread, which lets the process end once it is idle", () => {
  const script = `import { CompilerClient } from "passlens/worker-client";
    const client = new CompilerClient();
    for (const target of ["aarch64", "x86-64"]) {
      console.log((await client.call("editor", "compile", ${JSON.stringify(triple)}, { target })).target);
    }`;
  const options = { input: script, cwd: root, timeout: 60_000 };
  assert.equal(runTool(process.execPath, ["--input-type=module"], options), "aarch64\nx86-64\n");
});

test("a thread that is stuck is replaced, and a listener's exception rejects its call alone", async () => {
  const client = new CompilerClient();
  const endless = "define void @f() {\n  br label %again\nagain:\n  br label %again\n}";
  const stuck = client.call("editor", "run", endless, { stepLimit: 2 ** 31 - 1 });
  const exception = new RangeError("enough");
  let heard = 0;
  const tracing = client.call("editor", "trace", triple, {}, () => {
    heard++;
    throw exception;
  });
  await assert.rejects(tracing, (thrown) => thrown === exception);
  const { value } = await client.call("other", "run", triple, { arguments: [2] });
  assert.deepEqual([await stuck, heard, value], [undefined, 1, "24690"]);
  client.close();
});

test("a run's output comes as it is printed, and none after the run is cancelled", async (context) => {
  const client = new CompilerClient();
  context.after(() => client.close());
  const source = '#include <stdio.h>\nint main(void) { puts("early"); for (volatile int i = 0;; i = 1) {} }';
  const heard = [];
  const onPrint = (bytes, stream) => {
    heard.push([Buffer.from(bytes).toString(), stream]);
    client.cancel("run");
  };
  assert.equal(await client.call("run", "run", source, { language: "c", stepLimit: 2e9, onPrint }), undefined);
  assert.deepEqual(heard, [["early\n", "output"]]);
});

test("a result that is long enough to come in parts is the same as the compiler's own", async () => {
  const [compiler, client, source] = [await load(), new CompilerClient(), manyBlocks(2500)];
  const options = { passes: "", function: "chain", mapLines: true };
  const snapshot = await client.call("parts", "snapshot", source, options, 0);
  assert.equal(snapshot.blocks.length, 2502);
  assert.deepEqual(snapshot, compiler.snapshot(source, options, 0));
  const { lineage } = await client.call("parts", "compile", source, options);
  assert.ok(lineage.steps.flatMap(({ derivations }) => derivations).length > 8000);
  assert.deepEqual(lineage, compiler.compile(source, options).lineage);
});
