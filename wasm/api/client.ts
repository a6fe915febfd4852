// Runs the compiler in a worker, so that it never blocks a page. Each call has a channel, which says when it goes stale.
// A stale call that is waiting never runs; one that is running is given a moment to end, and then its worker is replaced.
import { type Call, findEdit, longListOf, type Method, type Reply } from "./protocol.js";
import type { Compiler, RunOptions, Step } from "./types.js";

/** What the client needs of a `Worker`. */
export interface WorkerLike {
  postMessage(call: Call): void;
  terminate(): void;
  addEventListener(type: "message", listener: (event: MessageEvent) => void): void;
  addEventListener(type: "error", listener: (event: ErrorEvent) => void): void;
}

/** A call under a name makes the earlier one under that name stale. Those under a signal go stale when it is aborted. */
export type Channel = string | AbortSignal;

interface Job {
  channel: Channel;
  method: Method;
  args: unknown[];
  onStep?: (step: Step) => void;
  onPrint?: RunOptions["onPrint"];
  steps: Step[];
  /** What has been sent ahead of the result's long list. */
  parts: unknown[][];
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** A new worker starts with cold code, so a call that is nearly done is worth waiting for. */
const staleGraceMilliseconds = 400;
/** A page asks many things of nearly one text, and copying a longer one can cost more than the answer. */
const longestSentWhole = 2 ** 16;

export class Client {
  readonly #startWorker: () => WorkerLike;
  readonly #waiting = new Set<Job>();
  readonly #onAbort = ({ target }: Event) => this.cancel(target as AbortSignal);
  #worker?: WorkerLike;
  #isReady = false;
  /** The one that the worker has. */
  #longText = "";
  #running?: Job;
  #staleTimer?: ReturnType<typeof setTimeout>;

  constructor(startWorker: () => WorkerLike) {
    this.#startWorker = startWorker;
  }

  /**
   * Calls a method of `Compiler`. Gives `undefined` if the call goes stale. Rejects if the worker fails, or with the
   * exception of a trace's or a run's listener.
   */
  call<Name extends Method>(
    channel: Channel,
    method: Name,
    ...args: Parameters<Compiler[Name]>
  ): Promise<Awaited<ReturnType<Compiler[Name]>> | undefined> {
    if (typeof channel === "string") {
      this.cancel(channel);
    } else if (channel.aborted) {
      return Promise.resolve(undefined);
    } else {
      channel.addEventListener("abort", this.#onAbort, { once: true });
    }
    const onStep = method === "trace" ? (args.splice(2)[0] as Job["onStep"]) : undefined;
    const given = method === "run" ? (args[1] as RunOptions | undefined)?.onPrint : undefined;
    const onPrint = typeof given === "function" ? given : undefined;
    return new Promise((resolve, reject) => {
      const sent = onPrint ? [args[0], { ...(args[1] as RunOptions), onPrint: undefined }] : args;
      this.#waiting.add({ channel, method, args: sent, onStep, onPrint, steps: [], parts: [], resolve, reject });
      this.#advance();
    });
  }

  /** Makes the channel's calls stale. */
  cancel(channel: Channel): void {
    for (const job of [...this.#waiting].filter((job) => job.channel === channel)) {
      job.resolve(undefined);
      this.#waiting.delete(job);
    }
    if (this.#running?.channel === channel) {
      this.#abandonRunningCall();
    }
  }

  /** Makes every call stale and ends the worker. A later call starts another. */
  close(): void {
    for (const job of [...this.#waiting, this.#running]) {
      job?.resolve(undefined);
    }
    this.#waiting.clear();
    this.#dropWorker();
  }

  #abandonRunningCall(): void {
    if (this.#running) {
      this.#running.resolve(undefined);
      this.#running.onStep = undefined;
      this.#running.onPrint = undefined;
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
    this.#longText = "";
    this.#isReady = false;
    this.#endCall();
  }

  #advance(): void {
    const [job] = this.#waiting;
    if (this.#running || !job) {
      return;
    }
    this.#waiting.delete(job);
    this.#running = job;
    try {
      this.#worker ??= this.#connect();
      this.#worker.postMessage({ ...this.#messageFor(job), ...(job.onPrint && { hearsPrinting: true }) });
    } catch (error) {
      this.#receive({ kind: "failure", message: String(error) });
    }
  }

  #messageFor({ method, args }: Job): Call {
    const [text] = args;
    if (typeof text !== "string" || text.length <= longestSentWhole) {
      return { method, args };
    }
    const edit = findEdit(this.#longText, text);
    this.#longText = text;
    return { method, args: args.with(0, undefined), edit };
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

  #tellListener(tell: (job?: Job) => void): void {
    const job = this.#running;
    try {
      tell(job);
    } catch (error) {
      job?.reject(error);
      this.#abandonRunningCall();
    }
  }

  #receive(reply: Reply): void {
    if (reply.kind === "ready" || reply.kind === "downloading") {
      this.#isReady = reply.kind === "ready";
    } else if (reply.kind === "step") {
      this.#running?.steps.push(reply.step);
      this.#tellListener((job) => job?.onStep?.(reply.step));
    } else if (reply.kind === "print") {
      this.#tellListener((job) => job?.onPrint?.(reply.bytes, reply.stream));
    } else if (reply.kind === "part") {
      this.#running?.parts.push(reply.items);
    } else if (reply.kind === "result") {
      const job = this.#running;
      for (const items of job?.parts.toReversed() ?? []) {
        (job && (longListOf(job.method, reply.value) as unknown[]))?.unshift(...items);
      }
      job?.resolve(job.method === "trace" ? { ...(reply.value as object), steps: job.steps } : reply.value);
      this.#endCall();
    } else {
      this.#running?.reject(new Error(reply.message));
      this.#dropWorker();
    }
    this.#advance();
  }
}
