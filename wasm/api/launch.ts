// A launch's options as the engine takes them, and its result as the caller gets it.
import {
  BadOption,
  type Bytes,
  bytesOf,
  failKind,
  type Piece,
  pack,
  Room,
  readBytes,
  splitOutput,
  takeBytes,
  textOf,
} from "./buffers.js";
import type { KernelArgument, LaunchOptions, LaunchResult } from "./launch-types.js";
import type { CompileOptions, Report } from "./types.js";

/** A number is its text. */
type Argument = string | Bytes;

export interface LaunchRequest {
  compileOptions: CompileOptions;
  /** In the order of the simulator's `Launch`. */
  launch: Record<"grid" | "block", number[]> &
    Record<"sharedBytes" | "stepLimit" | "memoryLimit" | "sampledWarp" | "allowsRaces" | "blockLimit", number>;
  args: Argument[];
  /** As targets/ptx/launch/kernel_launch.h describes. */
  packed: Uint8Array;
}

function readArgument(given: KernelArgument, position: number, room: Room): Argument {
  const text = textOf(given)?.trim();
  if (text === undefined) {
    return takeBytes(given, room) ?? failKind(position);
  }
  const words: Record<string, string> = { true: "1", false: "0", null: "0" };
  const number = Object.hasOwn(words, text) ? words[text] : /^0x[\da-f]+$/i.test(text) ? `${BigInt(text)}` : text;
  return readBytes(text, position, room) ?? number;
}

function pieceOf(argument: Argument): Piece {
  if (typeof argument === "string") {
    return ["n", argument];
  }
  return ArrayBuffer.isView(argument) ? ["b", bytesOf(argument)] : ["s", argument.bytes];
}

function readCount(name: string, value: unknown): number {
  if (typeof value !== "number" || !Number.isInteger(value) || value < 0 || value >= 2 ** 31) {
    throw new BadOption(`the option '${name}' takes whole numbers below 2^31`);
  }
  return value;
}

function readDimensions(name: string, given: unknown): number[] {
  const sizes: unknown[] = Array.isArray(given) ? given : [given];
  if (sizes.length < 1 || sizes.length > 3) {
    throw new BadOption(`the option '${name}' takes one, two or three sizes`);
  }
  return [...sizes, 1, 1].slice(0, 3).map((size) => readCount(name, size));
}

/** Parts a launch's own options from the compiler's, or says what is wrong with them. */
export function prepareLaunch(options: LaunchOptions): LaunchRequest | string {
  if (typeof options !== "object" || options === null) {
    return "the options must be an object";
  }
  const { grid = 1, block = 1, sharedBytes = 0, stepLimit = 2e7, memoryLimit = 2 ** 28, ...rest } = options;
  const { arguments: given = [], warp, allowRaces = false, ...compileOptions } = rest;
  if (typeof allowRaces !== "boolean") {
    return "the option 'allowRaces' must be a boolean";
  }
  if (!Array.isArray(given)) {
    return "the option 'arguments' must be an array";
  }
  try {
    const launch = {
      grid: readDimensions("grid", grid),
      block: readDimensions("block", block),
      sharedBytes: readCount("sharedBytes", sharedBytes),
      stepLimit: readCount("stepLimit", stepLimit),
      memoryLimit: readCount("memoryLimit", memoryLimit),
      sampledWarp: warp === undefined ? 0 : readCount("warp", warp) + 1,
      allowsRaces: Number(allowRaces),
      blockLimit: options.stepLimit === undefined ? 2e7 : 0,
    };
    const room = new Room(memoryLimit);
    const args = Array.from(given, (value, position) => readArgument(value, position, room));
    return { compileOptions, launch, args, packed: pack(args.map(pieceOf)) };
  } catch (error) {
    if (error instanceof BadOption || error instanceof RangeError) {
      return error.message;
    }
    throw error;
  }
}

export function finishLaunch(
  report: Report,
  details: Partial<LaunchResult> = {},
  args: readonly Argument[] = [],
  output: Uint8Array = new Uint8Array(),
): LaunchResult {
  const accesses = { globalAccesses: 0, sharedAccesses: 0, localAccesses: 0, genericAccesses: 0 };
  const counts = { warpInstructions: 0, threadInstructions: 0, ...accesses, barriers: 0 };
  const nothing = { ptx: "", kernels: [], function: "", divergentBranches: [], accesses: [], counts };
  return { ...nothing, ...report, ...details, ...splitOutput(details.function ? args : [], output) };
}
