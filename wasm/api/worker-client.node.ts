// The client for Node, whose worker is a thread. It stands apart so that bundlers for the web never meet a Node built-in.
import { Worker } from "node:worker_threads";
import { Client, type WorkerLike } from "./client.js";
import type { Reply } from "./protocol.js";

/** The thread keeps the process alive only while it has a call to answer. */
function startThread(): WorkerLike {
  // The process's own flags, such as `--input-type` or `--test`, are not for this script.
  const thread = new Worker(new URL("./worker.node.js", import.meta.url), { execArgv: [] });
  const events = new EventTarget();
  thread.on("message", (data: Reply) => {
    if (data.kind === "result") {
      thread.unref();
    }
    events.dispatchEvent(new MessageEvent("message", { data }));
  });
  thread.on("error", ({ message }) => events.dispatchEvent(Object.assign(new Event("error"), { message })));
  return {
    postMessage(call) {
      thread.ref();
      thread.postMessage(call);
    },
    terminate: () => thread.terminate(),
    addEventListener: (type: string, listener: unknown) => events.addEventListener(type, listener as EventListener),
  };
}

export class CompilerClient extends Client {
  constructor(startWorker = startThread) {
    super(startWorker);
  }
}
