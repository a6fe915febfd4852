// Serves the API from a worker.
import { load } from "./index.js";
import type { Call, Reply } from "./protocol.js";
import type { Step } from "./types.js";

function reply(message: Reply): void {
  postMessage(message);
}

const loading = load().then((compiler) => {
  reply({ kind: "ready" });
  return compiler;
});

addEventListener("message", async ({ data: { method, args } }: MessageEvent<Call>) => {
  try {
    const onStep = (step: Step) => reply({ kind: "step", step });
    const all = method === "trace" ? [args[0], args[1], onStep] : args;
    const value = Reflect.apply((await loading)[method], undefined, all);
    // The client has the steps already, and receiving them all at once would stall its thread.
    reply({ kind: "result", value: method === "trace" ? { ...value, steps: [] } : value });
  } catch (error) {
    reply({ kind: "failure", message: error instanceof Error ? error.message : String(error) });
  }
});
