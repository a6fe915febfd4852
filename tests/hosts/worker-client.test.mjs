import assert from "node:assert/strict";
import { test } from "node:test";
import { CompilerClient } from "passlens/worker-client";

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
