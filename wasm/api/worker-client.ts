// The client with the package's own worker. Bundlers take in any worker that a module names, so a host that brings its
// own imports the plain client.
import { Client, type WorkerLike } from "./client.js";

export type { WorkerLike };

function startBundledWorker(): WorkerLike {
  return new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
}

export class CompilerClient extends Client {
  constructor(startWorker = startBundledWorker) {
    super(startWorker);
  }
}
