// What the page needs of the worker's client: calls under abort signals, and long texts sent as edits.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "../../dist/api/client.js";
import { answerCalls } from "../../dist/api/protocol.js";
import { randomSource } from "../generate/tangled.mjs";

/** A client whose workers give back the text that they were asked to compile. */
function echoingClient() {
  const sent = [];
  const client = new Client(() => {
    const [outside, inside] = [new EventTarget(), new EventTarget()];
    const deliver = (to, data) => queueMicrotask(() => to.dispatchEvent(new MessageEvent("message", { data })));
    inside.postMessage = (reply) => deliver(outside, reply);
    answerCalls(Promise.resolve({ compile: (text) => text }), inside);
    return Object.assign(outside, {
      postMessage(call) {
        sent.push(call);
        deliver(inside, structuredClone(call));
      },
      terminate() {},
    });
  });
  return { client, sent };
}

test("calls under one signal all run, until it is aborted", async () => {
  const { client, sent } = echoingClient();
  const [kept, dropped] = [new AbortController(), new AbortController()];
  const calls = [kept, dropped, kept, dropped].map(({ signal }, index) => client.call(signal, "compile", `${index}`));
  dropped.abort();
  calls.push(client.call(dropped.signal, "compile", "late"));
  assert.deepEqual(await Promise.all(calls), ["0", undefined, "2", undefined, undefined]);
  assert.equal(sent.length, 2);
});

test("a long text arrives whole though only its edits are sent, and again at a new worker", async () => {
  const { client, sent } = echoingClient();
  const { below, pick } = randomSource(1);
  let text = "aaaa\u{1f600}\n".repeat(40_000);
  await client.call("editor", "compile", text);
  for (let edit = 0; edit < 200; edit++) {
    const place = pick([0, text.length, below(text.length)]);
    text = text.slice(0, place) + pick(["", "a", "aaaa", "\u{1f601}", "é\n"]) + text.slice(place + below(8));
    assert.ok((await client.call("editor", "compile", text)) === text, `edit ${edit}`);
    assert.ok(JSON.stringify(sent.at(-1)).length < 200);
    assert.equal(await client.call("other", "compile", "short"), "short");
  }
  client.close();
  assert.ok((await client.call("editor", "compile", text)) === text);
});
