// A launch's options as the engine takes them, and its result as the caller gets it.
import type { KernelArgument, KernelBuffer, LaunchOptions, LaunchResult } from "./launch-types.js";
import type { CompileOptions, Report } from "./types.js";

const arrayTypes = {
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
  f32: Float32Array,
  f64: Float64Array,
};

type ElementType = keyof typeof arrayTypes;
/** A number is its text. */
type Argument = string | KernelBuffer | { bytes: Uint8Array };

export interface LaunchRequest {
  compileOptions: CompileOptions;
  launch: { grid: number[]; block: number[]; sharedBytes: number; stepLimit: number; memoryLimit: number };
  args: Argument[];
  /** As core/pipeline/launch.h describes. */
  packed: Uint8Array;
}

class BadOption extends Error {}

/** Such as `"f32"`; nothing for a value that is no buffer. */
export function elementTypeOf(value: unknown): ElementType | undefined {
  return (Object.keys(arrayTypes) as ElementType[]).find((name) => value instanceof arrayTypes[name]);
}

function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

function readElement(type: ElementType, text: string): number | bigint {
  const word = text.trim();
  const bits = BigInt(type.slice(1));
  if (type[0] === "f" && word !== "" && (word === "NaN" || !Number.isNaN(Number(word)))) {
    return Number(word);
  }
  const value = /^(-?\d+|0x[\da-f]+)$/i.test(word) ? BigInt(word) : undefined;
  if (value === undefined || value < -(1n << (bits - 1n)) || value >= 1n << bits) {
    throw new BadOption(`'${word}' is no ${type}`);
  }
  return value;
}

function makeBuffer(type: ElementType, length: number, element: (index: number) => number | bigint): KernelBuffer {
  const buffer = new arrayTypes[type](length);
  const convert = /^[iu]64$/.test(type) ? BigInt : Number;
  for (let index = 0; index < length; index++) {
    buffer[index] = convert(element(index));
  }
  return buffer;
}

/** From 0 up to 1 for a float, and else from 0 to 99, so that sums of them stay small. */
function pseudoRandom(type: ElementType, seed: number): (index: number) => number {
  return (index) => {
    let state = Math.imul(index + 1, 0x9e3779b1) + Math.imul(seed, 0x7f4a7c15);
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d);
    const fraction = ((state ^ (state >>> 12)) >>> 8) / 2 ** 24;
    return type[0] === "f" ? fraction : Math.floor(fraction * 100);
  };
}

function readType(name: string): ElementType {
  if (!Object.hasOwn(arrayTypes, name)) {
    throw new BadOption(`unknown type '${name}'; the types are ${Object.keys(arrayTypes).join(", ")}`);
  }
  return name as ElementType;
}

/** Each field has its own alignment, and the whole is padded to the largest. */
function readStruct(fields: string): { bytes: Uint8Array } {
  const bytes: number[] = [];
  let widest = 1;
  const padTo = (size: number) => bytes.push(...Array(-bytes.length & (size - 1)).fill(0));
  for (const field of fields.split(",")) {
    const [name, value = ""] = field.split("=");
    const type = readType(name.trim());
    const part = bytesOf(makeBuffer(type, 1, () => readElement(type, value)));
    widest = Math.max(widest, part.length);
    padTo(part.length);
    bytes.push(...part);
  }
  padTo(widest);
  return { bytes: Uint8Array.from(bytes) };
}

function readText(text: string, position: number, room: number): Argument {
  const [, name, count, contents] = /^(\w+)\[(\d*)\](?:\s*=\s*(.*))?$/s.exec(text) ?? [];
  if (name === undefined) {
    const words: Record<string, string> = { true: "1", false: "0", null: "0" };
    const number = Object.hasOwn(words, text) ? words[text] : /^0x[\da-f]+$/i.test(text) ? `${BigInt(text)}` : text;
    return /^\{.*\}$/s.test(text) ? readStruct(text.slice(1, -1)) : number;
  }
  const type = readType(name);
  const pattern = contents === "iota" ? Number : contents === "random" ? pseudoRandom(type, position) : undefined;
  const list = pattern || contents === undefined ? [] : contents.split(",").map((word) => readElement(type, word));
  const length = count === "" ? list.length : Number(count);
  if (length * arrayTypes[type].BYTES_PER_ELEMENT > room) {
    throw new BadOption("the buffers are larger than the memory limit");
  }
  if (list.length > length || (count === "" && length === 0)) {
    throw new BadOption(`'${name}[${count}]' ${count === "" ? "needs a length" : "has too many values"}`);
  }
  return makeBuffer(type, length, pattern ?? ((index) => list[index % list.length] ?? 0));
}

function readArgument(given: KernelArgument, position: number, room: number): Argument {
  if (/^(string|number|bigint|boolean)$/.test(typeof given)) {
    return readText(Object.is(given, -0) ? "-0" : `${given}`.trim(), position, room);
  }
  if (elementTypeOf(given) || (given as { bytes?: unknown })?.bytes instanceof Uint8Array) {
    return given as Argument;
  }
  throw new BadOption(`argument ${position + 1} must be a number, a typed array, a string or { bytes }`);
}

function pack(args: readonly Argument[]): Uint8Array {
  const parts = args.map((value): [string, Uint8Array] => {
    if (typeof value === "string") {
      return ["n", new TextEncoder().encode(value)];
    }
    return ArrayBuffer.isView(value) ? ["b", bytesOf(value)] : ["s", value.bytes];
  });
  const packed = new Uint8Array(parts.reduce((size, [, bytes]) => size + 5 + bytes.length, 0));
  let offset = 0;
  for (const [kind, bytes] of parts) {
    packed[offset] = kind.charCodeAt(0);
    new DataView(packed.buffer).setUint32(offset + 1, bytes.length, true);
    packed.set(bytes, offset + 5);
    offset += 5 + bytes.length;
  }
  return packed;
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
  const { arguments: given = [], ...compileOptions } = rest;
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
    };
    let room = memoryLimit;
    const args = Array.from(given, (value, position) => {
      const argument = readArgument(value, position, room);
      room -= ArrayBuffer.isView(argument) ? argument.byteLength : 0;
      return argument;
    });
    return { compileOptions, launch, args, packed: pack(args) };
  } catch (error) {
    if (error instanceof BadOption || error instanceof RangeError) {
      return error.message;
    }
    throw error;
  }
}

/** `output` is the buffers, one after another, and then what was printed. */
export function finishLaunch(
  report: Report,
  details: Partial<LaunchResult> = {},
  args: readonly Argument[] = [],
  output: Uint8Array = new Uint8Array(),
): LaunchResult {
  let offset = 0;
  const buffers = (details.function ? args : []).map((given) => {
    const type = elementTypeOf(given);
    if (type === undefined) {
      return undefined;
    }
    const buffer = new arrayTypes[type]((given as KernelBuffer).length);
    bytesOf(buffer).set(output.subarray(offset, offset + buffer.byteLength));
    offset += buffer.byteLength;
    return buffer;
  });
  const accesses = { globalAccesses: 0, sharedAccesses: 0, localAccesses: 0, genericAccesses: 0 };
  const counts = { warpInstructions: 0, threadInstructions: 0, ...accesses, barriers: 0 };
  const nothing = { ptx: "", kernels: [], function: "", divergentBranches: [], counts };
  return { ...nothing, ...report, ...details, buffers, output: new TextDecoder().decode(output.subarray(offset)) };
}
