// What the front end gets from Node.
import { readFileSync, type Stats, statSync } from "node:fs";
import type { FrontEndHost } from "./compiler.js";
import { largestInput } from "./source.js";

/** The system's headers are read at every compile, and asking whether one has changed takes a fifth of the calls. */
const settled = new Map<string, { stamp: string; bytes: Uint8Array }>();
const mostSettled = { files: 1000, bytes: 1 << 20 };
/** A file that changed this lately could change again without its times moving. */
const settlingMilliseconds = 5000;

function readRegularFile(path: string, { ino, size, ctimeMs, mtimeMs }: Stats): Uint8Array {
  const stamp = `${ino} ${size} ${ctimeMs} ${mtimeMs}`;
  const known = settled.get(path);
  if (known?.stamp === stamp) {
    return known.bytes;
  }
  const bytes = readFileSync(path);
  const isSettled = Date.now() - Math.max(ctimeMs, mtimeMs) > settlingMilliseconds;
  if (isSettled && size <= mostSettled.bytes && settled.size < mostSettled.files) {
    settled.set(path, { stamp, bytes });
  }
  return bytes;
}

/** A pipe or a device could keep the compiler waiting for ever, so only a regular file counts. */
export function readHeader(path: string): Uint8Array | undefined {
  try {
    const status = statSync(path, { throwIfNoEntry: false });
    if (!status?.isFile()) {
      return undefined;
    }
    return status.size > largestInput ? new Uint8Array(largestInput + 1) : readRegularFile(path, status);
  } catch {
    return undefined;
  }
}

export function frontEndOnDisk(wasm: URL | string | Uint8Array, readDisk = readHeader): FrontEndHost {
  return { read: () => (wasm instanceof Uint8Array ? wasm : readFileSync(wasm)), readDisk };
}
