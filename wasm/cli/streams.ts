// Input, and the standard streams. All of it is synchronous, which starts faster than Node's stream objects.
import { closeSync, openSync, readSync, writeSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { largestInput, sourceText } from "../api/source.js";
import { isLog, largestLog } from "../log/recognize.js";
import { UsageError } from "./flags.js";

function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

export function explain(action: string, error: unknown): UsageError {
  const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return new UsageError(`cannot ${action}: ${reason ?? String(error)}`);
}

/** Another process may have left a shared pipe non-blocking, and then it has to be asked again. */
function patiently(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") {
        throw error;
      }
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Stops once past the limit, since a pipe or a device may never end. It goes on from `start`, which was read before. */
function readAll(descriptor: number, limit = largestInput, start: Uint8Array = new Uint8Array()): Uint8Array {
  const chunks = [start];
  for (let total = start.length; total <= limit; total += chunks[chunks.length - 1].length) {
    const buffer = Buffer.allocUnsafe(1 << 16);
    const count = patiently(() => readSync(descriptor, buffer));
    if (count === 0) {
      break;
    }
    chunks.push(count === buffer.length ? buffer : Buffer.from(buffer.subarray(0, count)));
  }
  return Buffer.concat(chunks);
}

/** What a program may read next: a line from a terminal, and else all there is. It is empty at the end. */
export async function readProgramInput(): Promise<{ bytes: Uint8Array; isAll: boolean }> {
  const { isatty } = await import("node:tty");
  try {
    if (!isatty(0)) {
      const bytes = readAll(0);
      if (bytes.length > largestInput) {
        throw new UsageError(`the program's input is over the limit of ${largestInput >> 20} MiB`);
      }
      return { bytes, isAll: true };
    }
    const buffer = Buffer.allocUnsafe(1 << 16);
    const count = patiently(() => readSync(0, buffer));
    return { bytes: buffer.subarray(0, count), isAll: count === 0 };
  } catch (error) {
    throw error instanceof UsageError ? error : explain("read the program's input", error);
  }
}

export function nameOfInput(path: string): string {
  return path === "-" ? "<stdin>" : path;
}

/** A log may be larger than anything else. */
function readUpTo(descriptor: number, limit: number): Uint8Array {
  const start = readAll(descriptor, limit);
  const isLongLog = start.length > limit && limit < largestLog && isLog(sourceText(start));
  return isLongLog ? readAll(descriptor, largestLog, start) : start;
}

export function readInput(path: string, limit = largestInput): Uint8Array {
  const bytes = readFile(path, limit);
  if (bytes.length > largestLog) {
    throw new UsageError(
      `'${nameOfInput(path)}' is over the limit of ${largestLog >> 20} MB; -print-changed and -filter-print-funcs make a shorter log`,
    );
  }
  return bytes;
}

function readFile(path: string, limit: number): Uint8Array {
  try {
    if (path === "-") {
      return readUpTo(0, limit);
    }
    const descriptor = openSync(path, "r");
    try {
      return readUpTo(descriptor, limit);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw explain(`read '${path}'`, error);
  }
}

export function writeTo(descriptor: number, data: string | Uint8Array): void {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  try {
    for (let done = 0; done < bytes.length; ) {
      done += patiently(() => writeSync(descriptor, bytes, done));
    }
  } catch (error) {
    // A reader such as `head` may stop early, and a failure of stderr has nowhere to be told.
    if (codeOf(error) !== "EPIPE" && descriptor !== 2) {
      throw explain("write the output", error);
    }
  }
}

export function print(data: string | Uint8Array): void {
  writeTo(1, data);
}

export function printError(text: string): void {
  writeTo(2, text);
}
