// Where `-o` writes. A file is replaced in one step, so that no reader sees half of it; all else is written in place.
import {
  accessSync,
  type BigIntStats,
  chmodSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { UsageError } from "./flags.js";
import { explain, writeTo } from "./streams.js";

/** Nothing for a path that leads nowhere; writing to it then says why. */
function identify(file: string | number): BigIntStats | undefined {
  try {
    return typeof file === "number" ? fstatSync(file, { bigint: true }) : statSync(file, { bigint: true });
  } catch {
    return undefined;
  }
}

function isSameFile(one: string | number, other: string | number): boolean {
  const [first, second] = [identify(one), identify(other)];
  return Boolean(first?.isFile() && first.dev === second?.dev && first.ino === second.ino);
}

export function refuseOwnInput(input: string, output: string): void {
  if (isSameFile(input === "-" ? 0 : input, output)) {
    throw new UsageError(`the output '${output}' is the input file, which would be lost; give -o another path`);
  }
}

/** The entries of these folders look like links, but stand for files that a process has open. */
const descriptorFolder = /^\/(?:dev|proc\/(\d+)(?:\/task\/\d+)?)\/fd$/;

/** The end of a chain of links, which need not exist. The chain must have an end. */
function followLinks(start: string): string {
  for (let path = start; ; ) {
    const folder = realpathSync.native(dirname(path));
    const entry = join(folder, basename(path));
    if (descriptorFolder.test(folder) || !lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink()) {
      return path.endsWith(sep) ? entry + sep : entry;
    }
    const target = readlinkSync(entry);
    // `join` would cancel a `..` against a link before it.
    path = isAbsolute(target) ? target : folder + sep + target;
  }
}

function append(path: string, bytes: Uint8Array): void {
  const descriptor = openSync(path, "a");
  try {
    writeTo(descriptor, bytes);
  } finally {
    closeSync(descriptor);
  }
}

function replace(path: string, bytes: Uint8Array, mode?: number): void {
  const temporary = join(dirname(path), `.passlens-${process.pid}-${process.hrtime.bigint()}`);
  try {
    writeFileSync(temporary, bytes, { flag: "wx" });
    if (mode !== undefined) {
      accessSync(path, constants.W_OK);
      chmodSync(temporary, mode);
    }
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

export function writeOutput(path: string, bytes: Uint8Array): void {
  try {
    // This fails on a circle of links.
    const existing = statSync(path, { throwIfNoEntry: false });
    const destination = followLinks(path);
    const [isOpenFile, owner = process.pid] = descriptorFolder.exec(dirname(destination)) ?? [];
    // Others write to a descriptor that we inherit, before us and after, and share our place in it.
    const inherited =
      existing && isOpenFile && Number(owner) === process.pid
        ? Number(basename(destination))
        : [1, 2].find((descriptor) => isSameFile(descriptor, path));
    if (inherited !== undefined) {
      writeTo(inherited, bytes);
    } else if (isOpenFile || (existing && !existing.isFile())) {
      append(destination, bytes);
    } else {
      replace(destination, bytes, existing?.mode);
    }
  } catch (error) {
    throw error instanceof UsageError ? error : explain(`write '${path}'`, error);
  }
}
