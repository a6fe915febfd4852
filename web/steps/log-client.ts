// Asks a worker about a log. The worker keeps the log's index, so it is sent the log only once.
import { contentOf } from "./held-files.js";
import type { Content, LogCall, LogReply } from "./log-worker.js";
import type { Request } from "./step-source.js";

export class LogClient {
  #worker?: Worker;
  #sent?: Pick<Request, "source" | "files">;
  /** The worker answers in order. */
  #waiting: ((reply: LogReply) => void)[] = [];

  /** Rejects with the reason if there is no answer. */
  async call<Value>(method: LogCall["method"], request: Request, step = 0): Promise<Value> {
    const { source, files = {} } = request;
    const [log, isNew] = [contentOf(source), source !== this.#sent?.source];
    if (log === undefined) {
      throw new Error("this tab no longer holds the log, which was too large to keep; open it again");
    }
    if (isNew && this.#waiting.length > 0) {
      this.close("another log was opened");
    }
    const records = Object.entries(files).map(([path, text]): [string, Content] => [path, contentOf(text) ?? ""]);
    const call: LogCall = {
      method,
      function: request.function,
      step,
      log: isNew ? log : undefined,
      records: request.files === this.#sent?.files && !isNew ? undefined : Object.fromEntries(records),
    };
    this.#sent = request;
    this.#worker ??= this.#start();
    this.#worker.postMessage(call);
    const reply = await new Promise<LogReply>((resolve) => this.#waiting.push(resolve));
    if ("failure" in reply) {
      this.#sent = undefined;
      throw new Error(reply.failure);
    }
    return reply.value as Value;
  }

  /** Lets go of the log. A later call starts afresh. */
  close(reason: string): void {
    this.#worker?.terminate();
    this.#worker = this.#sent = undefined;
    for (const resolve of this.#waiting.splice(0)) {
      resolve({ failure: reason });
    }
  }

  #start(): Worker {
    const worker = new Worker(new URL("./log-worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => worker === this.#worker && this.#waiting.shift()?.(data);
    worker.onerror = ({ message }) => this.close(message || "the reader of logs did not load");
    return worker;
  }
}
