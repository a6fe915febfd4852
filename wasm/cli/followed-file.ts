// The file that `passlens serve` follows, as server-sent events: at once, and again whenever it or a header changes.
import { unwatchFile, watchFile } from "node:fs";
import type { ServerResponse } from "node:http";
import { resolve } from "node:path";
import type { CompileOptions, Source } from "../api/types.js";
import { OutsideFailure } from "./flags.js";
import type { LogSettings } from "./log-flags.js";
import { DocumentReader } from "./served-document.js";

const pollMilliseconds = 100;
/** A system's headers are many. */
const headerPollMilliseconds = 500;

export interface FollowedFile {
  addListener(response: ServerResponse): void;
  /** A log or its records, which are too large for an event. */
  attachmentAt(url: string): Source | undefined;
}

/** Throws if the file cannot be read now. */
export async function followFile(path: string, options: CompileOptions, logs: LogSettings): Promise<FollowedFile> {
  const reader = new DocumentReader(path, options, logs);
  const listeners = new Set<ServerResponse>();
  /** Those that have not been sent the latest text. One that is still reading an older text waits for it here. */
  const behind = new Set<ServerResponse>();
  let latest: Buffer;
  let headers: string[] = [];

  function catchUp(): void {
    for (const listener of [...behind].filter(({ writableNeedDrain }) => !writableNeedDrain)) {
      behind.delete(listener);
      listener.write(latest);
    }
  }

  function announce(news: object): void {
    latest = Buffer.from(`data: ${JSON.stringify(news)}\n\n`);
    for (const listener of listeners) {
      behind.add(listener);
    }
    catchUp();
    for (const gone of headers.filter((header) => !reader.included.has(header))) {
      unwatchFile(gone, update);
    }
    const included = [...reader.included].filter((header) => header !== resolve(path));
    for (const header of included.filter((header) => !headers.includes(header))) {
      watchFile(header, { interval: headerPollMilliseconds, persistent: false }, update);
    }
    headers = included;
  }

  async function update(): Promise<void> {
    announce(await reader.read().catch(({ message }) => ({ problem: message })));
  }

  // Polling the path also sees an editor that saves by renaming, and a build that deletes the file first.
  watchFile(path, { interval: pollMilliseconds, persistent: false }, update);
  // A mistake in C++ is one that the next save may mend.
  const excuse = (error: Error) =>
    error instanceof OutsideFailure ? { problem: error.message } : Promise.reject(error);
  announce(await reader.read().catch(excuse));
  const addListener = (response: ServerResponse) => {
    response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-store" });
    listeners.add(response);
    behind.add(response);
    response.on("drain", catchUp).on("close", () => {
      listeners.delete(response);
      behind.delete(response);
    });
    catchUp();
  };
  return { addListener, attachmentAt: (url) => reader.attachments.get(url.slice(1)) };
}
