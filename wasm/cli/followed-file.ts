// The file that `passlens serve` follows, as server-sent events: its text at once, and again whenever it changes.
import { statSync, watchFile } from "node:fs";
import type { ServerResponse } from "node:http";
import { basename } from "node:path";
import { largestInput, sourceText } from "../api/source.js";
import { UsageError } from "./flags.js";
import { readInput } from "./streams.js";

const pollMilliseconds = 100;

function readText(path: string): string {
  // A pipe or a device could keep the server waiting for ever.
  if (path === "-" || statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
    throw new UsageError(`cannot follow '${path}': it is not a regular file`);
  }
  const bytes = readInput(path);
  if (bytes.length > largestInput) {
    throw new UsageError(`cannot follow '${path}': it is larger than ${largestInput >> 20} MB`);
  }
  const text = sourceText(bytes);
  if (text.slice(0, 4096).includes("\0")) {
    throw new UsageError(`cannot follow '${path}': it is not text; llvm-dis turns bitcode into text`);
  }
  return text;
}

function describe(path: string): string {
  let news: { source: string } | { problem: string };
  try {
    news = { source: readText(path) };
  } catch (error) {
    news = { problem: (error as Error).message };
  }
  return `data: ${JSON.stringify({ name: basename(path), ...news })}\n\n`;
}

/** Gives the function that adds a listener. Throws if the file cannot be read now. */
export function followFile(path: string): (response: ServerResponse) => void {
  readText(path);
  const listeners = new Set<ServerResponse>();
  /** Those that have not been sent the latest text. One that is still reading an older text waits for it here. */
  const behind = new Set<ServerResponse>();
  const catchUp = () => {
    let event: Buffer | undefined;
    for (const listener of behind) {
      if (!listener.writableNeedDrain) {
        event ??= Buffer.from(describe(path));
        behind.delete(listener);
        listener.write(event);
      }
    }
  };
  const update = (stale: Iterable<ServerResponse>) => {
    for (const listener of stale) {
      behind.add(listener);
    }
    catchUp();
  };
  // Polling the path also sees an editor that saves by renaming, and a build that deletes the file first.
  watchFile(path, { interval: pollMilliseconds, persistent: false }, () => update(listeners));
  return (response) => {
    response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-store" });
    listeners.add(response);
    response.on("drain", catchUp).on("close", () => {
      listeners.delete(response);
      behind.delete(response);
    });
    update([response]);
  };
}
