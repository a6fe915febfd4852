// Input, and the standard streams. All of it is synchronous, which starts faster than Node's stream objects.
import { closeSync, openSync, readSync, writeSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { largestInput } from "../api/source.js";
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

/** Stops once past the compiler's limit, since a pipe or a device may never end. */
function readAll(descriptor: number): Uint8Array {
  const chunks: Buffer[] = [];
  for (let total = 0; total <= largestInput; total += chunks[chunks.length - 1].length) {
    const buffer = Buffer.allocUnsafe(1 << 16);
    const count = patiently(() => readSync(descriptor, buffer));
    if (count === 0) {
      break;
    }
    chunks.push(count === buffer.length ? buffer : Buffer.from(buffer.subarray(0, count)));
  }
  return Buffer.concat(chunks);
}

export function nameOfInput(path: string): string {
  return path === "-" ? "<stdin>" : path;
}

export function readInput(path: string): Uint8Array {
  try {
    if (path === "-") {
      return readAll(0);
    }
    const descriptor = openSync(path, "r");
    try {
      return readAll(descriptor);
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
