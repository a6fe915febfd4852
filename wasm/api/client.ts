// Runs the compiler in a worker, so that it never blocks a page. Each call names a channel, such as one view, and
// makes the channel's earlier call stale. A stale call that is waiting never runs; one that is running is given a
// moment to end, and then its worker is replaced.
import type { Call, Method, Reply } from "./protocol.js";
import type { Compiler, Step } from "./types.js";

/** What the client needs of a `Worker`. */
export interface WorkerLike {
  postMessage(call: Call): void;
  terminate(): void;
  addEventListener(type: "message", listener: (event: MessageEvent) => void): void;
  addEventListener(type: "error", listener: (event: ErrorEvent) => void): void;
}

interface Job {
  channel: string;
  method: Method;
  args: unknown[];
  onStep?: (step: Step) => void;
  steps: Step[];
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** A new worker starts with cold code, so a call that is nearly done is worth waiting for. */
const staleGraceMilliseconds = 400;

export class Client {
  readonly #startWorker: () => WorkerLike;
  readonly #waiting = new Map<string, Job>();
  #worker?: WorkerLike;
  #isReady = false;
  #running?: Job;
  #staleTimer?: ReturnType<typeof setTimeout>;

  constructor(startWorker: () => WorkerLike) {
    this.#startWorker = startWorker;
  }

  /**
   * Calls a method of `Compiler`. Gives `undefined` if the call goes stale. Rejects if the worker fails, or with the
   * exception of a trace's listener.
   */
  call<Name extends Method>(
    channel: string,
    method: Name,
    ...args: Parameters<Compiler[Name]>
  ): Promise<ReturnType<Compiler[Name]> | undefined> {
    this.cancel(channel);
    const onStep = method === "trace" ? (args.splice(2)[0] as Job["onStep"]) : undefined;
    return new Promise((resolve, reject) => {
      this.#waiting.set(channel, { channel, method, args, onStep, steps: [], resolve, reject });
      this.#advance();
    });
  }

  /** Makes the channel's call stale. */
  cancel(channel: string): void {
    this.#waiting.get(channel)?.resolve(undefined);
    this.#waiting.delete(channel);
    if (this.#running?.channel === channel) {
      this.#abandonRunningCall();
    }
  }

  /** Makes every call stale and ends the worker. A later call starts another. */
  close(): void {
    for (const job of [...this.#waiting.values(), this.#running]) {
      job?.resolve(undefined);
    }
    this.#waiting.clear();
    this.#dropWorker();
  }

  #abandonRunningCall(): void {
    if (this.#running) {
      this.#running.resolve(undefined);
      this.#running.onStep = undefined;
      this.#limitStaleCall();
    }
  }

  #limitStaleCall(): void {
    this.#staleTimer ??= setTimeout(() => {
      this.#staleTimer = undefined;
      // Replacing a worker that is still downloading would only start the download again.
      if (!this.#isReady) {
        this.#limitStaleCall();
        return;
      }
      this.#dropWorker();
      this.#advance();
    }, staleGraceMilliseconds);
  }

  #endCall(): void {
    clearTimeout(this.#staleTimer);
    this.#staleTimer = undefined;
    this.#running = undefined;
  }

  #dropWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#isReady = false;
    this.#endCall();
  }

  #advance(): void {
    const [job] = this.#waiting.values();
    if (this.#running || !job) {
      return;
    }
    this.#waiting.delete(job.channel);
    this.#running = job;
    try {
      this.#worker ??= this.#connect();
      this.#worker.postMessage({ method: job.method, args: job.args });
    } catch (error) {
      this.#receive({ kind: "failure", message: String(error) });
    }
  }

  #connect(): WorkerLike {
    const worker = this.#startWorker();
    const receive = (reply: Reply) => worker === this.#worker && this.#receive(reply);
    worker.addEventListener("message", (event) => receive(event.data));
    worker.addEventListener("error", (event) =>
      receive({ kind: "failure", message: event.message || "the compiler's worker did not start" }),
    );
    return worker;
  }

  #tellStep(step: Step): void {
    const job = this.#running;
    try {
      job?.steps.push(step);
      job?.onStep?.(step);
    } catch (error) {
      job?.reject(error);
      this.#abandonRunningCall();
    }
  }

  #receive(reply: Reply): void {
    if (reply.kind === "ready") {
      this.#isReady = true;
    } else if (reply.kind === "step") {
      this.#tellStep(reply.step);
    } else if (reply.kind === "result") {
      const job = this.#running;
      job?.resolve(job.method === "trace" ? { ...(reply.value as object), steps: job.steps } : reply.value);
      this.#endCall();
    } else {
      this.#running?.reject(new Error(reply.message));
      this.#dropWorker();
    }
    this.#advance();
  }
}
