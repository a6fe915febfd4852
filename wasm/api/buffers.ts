// Buffers and structs among the arguments of a run or a launch: from text or typed arrays, to the engine and back.
import type { KernelBuffer } from "./launch-types.js";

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
export type Bytes = KernelBuffer | { bytes: Uint8Array };

/** The engine's memory holds two copies of the arguments before it can refuse anything. */
const largestArguments = 256 << 20;

export class BadOption extends Error {}
class OverLimit extends BadOption {}

/** What a call's arguments have left of its memory. */
export class Room {
  readonly #limit: number;
  #used = 0;

  constructor(memoryLimit: number) {
    this.#limit = Math.min(memoryLimit, largestArguments);
  }

  take(bytes: number): void {
    this.#used += bytes;
    if (this.#used > this.#limit) {
      const limit = this.#limit < largestArguments ? "the memory limit" : "the memory limit for arguments";
      throw new OverLimit(`the arguments are larger than ${limit}, ${this.#limit} bytes`);
    }
  }
}

/** Whether the error is in how an argument is written, and not in its size. */
export function isMalformed(error: unknown): error is BadOption {
  return error instanceof BadOption && !(error instanceof OverLimit);
}

/** Such as `"f32"`; nothing for a value that is no buffer. */
export function elementTypeOf(value: unknown): ElementType | undefined {
  return (Object.keys(arrayTypes) as ElementType[]).find((name) => value instanceof arrayTypes[name]);
}

export function bytesOf(view: ArrayBufferView): Uint8Array {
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

/** Nothing, for a text that has the form of neither. The position seeds `random`. */
export function readBytes(text: string, position: number, room: Room): Bytes | undefined {
  const [, name, count, contents] = /^(\w+)\[(\d*)\](?:\s*=\s*(.*))?$/s.exec(text) ?? [];
  if (name === undefined) {
    return /^\{\s*\w+\s*=.*\}$/s.test(text) ? takeBytes(readStruct(text.slice(1, -1)), room) : undefined;
  }
  const type = readType(name);
  const pattern = contents === "iota" ? Number : contents === "random" ? pseudoRandom(type, position) : undefined;
  const list = pattern || contents === undefined ? [] : contents.split(",").map((word) => readElement(type, word));
  const length = count === "" ? list.length : Number(count);
  room.take(length * arrayTypes[type].BYTES_PER_ELEMENT);
  if (list.length > length || (count === "" && length === 0)) {
    throw new BadOption(`'${name}[${count}]' ${count === "" ? "needs a length" : "has too many values"}`);
  }
  return makeBuffer(type, length, pattern ?? ((index) => list[index % list.length] ?? 0));
}

/** A typed array or `{ bytes }`; nothing for any other value. */
export function takeBytes(given: unknown, room: Room): Bytes | undefined {
  const view = elementTypeOf(given) ? given : (given as { bytes?: unknown })?.bytes;
  if (!elementTypeOf(given) && !(view instanceof Uint8Array)) {
    return undefined;
  }
  room.take((view as KernelBuffer).byteLength);
  return given as Bytes;
}

/** The text of a string, a number or a boolean; nothing for any other value. */
export function textOf(given: unknown): string | undefined {
  if (!/^(string|number|bigint|boolean)$/.test(typeof given)) {
    return undefined;
  }
  return Object.is(given, -0) ? "-0" : `${given}`;
}

export function failKind(position: number): never {
  throw new BadOption(`argument ${position + 1} must be a number, a typed array, a string or { bytes }`);
}

/** A letter for its kind, and its contents. */
export type Piece = [string, string | Uint8Array];

/** As core/pipeline/run/packed_arguments.h describes. */
export function pack(pieces: readonly Piece[]): Uint8Array {
  const encoder = new TextEncoder();
  const parts = pieces.map(([kind, part]) => [kind, typeof part === "string" ? encoder.encode(part) : part] as const);
  const size = parts.reduce((sum, [, bytes]) => sum + 5 + bytes.length, 0);
  // Texts have not been counted so far.
  new Room(largestArguments).take(size - 5 * parts.length);
  const packed = new Uint8Array(size);
  let offset = 0;
  for (const [kind, bytes] of parts) {
    packed[offset] = kind.charCodeAt(0);
    new DataView(packed.buffer).setUint32(offset + 1, bytes.length, true);
    packed.set(bytes, offset + 5);
    offset += 5 + bytes.length;
  }
  return packed;
}

/** The engine's output is the buffers, one after another, and then what was printed. */
export function splitBuffers(args: readonly unknown[], output: Uint8Array) {
  let offset = 0;
  const buffers = args.map((given) => {
    const type = elementTypeOf(given);
    if (type === undefined) {
      return undefined;
    }
    const buffer = new arrayTypes[type]((given as KernelBuffer).length);
    bytesOf(buffer).set(output.subarray(offset, offset + buffer.byteLength));
    offset += buffer.byteLength;
    return buffer;
  });
  return { buffers, printed: output.subarray(offset) };
}

export function splitOutput(args: readonly unknown[], output: Uint8Array) {
  const { buffers, printed } = splitBuffers(args, output);
  return { buffers, output: new TextDecoder().decode(printed) };
}

/** With the fewest digits that give the same single back. */
function formatSingle(value: number): string {
  for (let digits = 1; digits < 9 && value !== 0; digits++) {
    if (Math.fround(Number(value.toPrecision(digits))) === value) {
      return String(Number(value.toPrecision(digits)));
    }
  }
  return Object.is(value, -0) ? "-0" : String(Number(value.toPrecision(9)));
}

/** As an argument is written. Past `most` elements, it ends in an ellipsis. */
export function formatBuffer(buffer: KernelBuffer, most = buffer.length): string {
  const shown = buffer.subarray(0, most);
  const elements =
    shown instanceof Float32Array
      ? Array.from(shown, formatSingle)
      : shown instanceof Float64Array
        ? Array.from(shown, textOf)
        : shown;
  return `${elementTypeOf(buffer)}[${buffer.length}]=${elements.join(",")}${most < buffer.length ? ",…" : ""}`;
}
