// A host's work that takes time. Each job has an abort signal, and the host is busy until all have ended.
import { effect } from "@preact/signals-core";

/** It draws nothing once its signal is aborted. What it then throws is nobody's concern. */
export type Job = (signal: AbortSignal) => Promise<unknown>;

export interface WorkEvents {
  onBusy(isBusy: boolean): void;
  onFailure(error: Error): void;
}

/** Rejects if the signal is aborted meanwhile. With no time, it lets the browser handle input and paint. */
export async function pause(signal: AbortSignal, milliseconds = 0): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

export class Work {
  readonly #events: WorkEvents;
  #jobCount = 0;

  constructor(events: WorkEvents) {
    this.#events = events;
  }

  get isBusy(): boolean {
    return this.#jobCount > 0;
  }

  /** Gives the function that aborts the job. */
  start(job: Job): () => void {
    const aborter = new AbortController();
    this.#run(job, aborter.signal);
    return () => aborter.abort();
  }

  /** Starts a job, and aborts it and starts it again when any state changes that it read before its first `await`. */
  follow(job: Job): void {
    effect(() => this.start(job));
  }

  async #run(job: Job, signal: AbortSignal): Promise<void> {
    if (this.#jobCount++ === 0) {
      this.#events.onBusy(true);
    }
    const aborted = new Promise((resolve) => signal.addEventListener("abort", resolve));
    try {
      await Promise.race([job(signal), aborted]);
    } catch (error) {
      if (!signal.aborted) {
        this.#events.onFailure(error instanceof Error ? error : new Error(String(error)));
      }
    }
    if (--this.#jobCount === 0) {
      this.#events.onBusy(false);
    }
  }
}
