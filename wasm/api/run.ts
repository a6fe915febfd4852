// A run's options as the engine takes them, and its result as the caller gets it.
import {
  BadOption,
  type Bytes,
  bytesOf,
  elementTypeOf,
  failKind,
  isMalformed,
  type Piece,
  pack,
  Room,
  readBytes,
  splitBuffers,
  takeBytes,
  textOf,
} from "./buffers.js";
import type { KernelBuffer } from "./launch-types.js";
import { findProblem, runRules } from "./options.js";
import type { CompileOptions, PrintedText, Report, RunOptions, RunResult, RunSettings } from "./types.js";

/** Only the engine knows whether the text is a word of a command line, so a problem with it is the engine's to raise. */
interface Argument {
  text: string;
  buffer?: KernelBuffer;
  problem?: string;
}

export interface RunRequest {
  options: CompileOptions & RunSettings;
  args: Argument[];
  packed: Uint8Array;
}

/** A name with a length in brackets; or, also among other values, an element type and the start of what follows one. */
const bufferLookalike = /^\w+\s*\[\s*\d*\s*\]\s*(=|$)|(^|,)[\s'"]*[iuf]\d+\s*\[|^\{?\s*[iuf]\d+\s*=/i;

/** A struct is passed by its address. */
function asBuffer(bytes: Bytes): KernelBuffer {
  return ArrayBuffer.isView(bytes) ? bytes : bytes.bytes;
}

function readArgument(given: unknown, position: number, room: Room): Argument {
  const text = textOf(given);
  if (text === undefined) {
    return { text: "", buffer: asBuffer(takeBytes(given, room) ?? failKind(position)) };
  }
  if (text.includes("\0")) {
    throw new BadOption(`argument ${position + 1} has a zero byte, which only a buffer can hold`);
  }
  if (text.startsWith("string:") || !bufferLookalike.test(text.trim())) {
    return { text };
  }
  try {
    const bytes = readBytes(text.trim(), position, room);
    return bytes ? { text, buffer: asBuffer(bytes) } : { text, problem: "one is written as 'i32[]=1,2,3' or 'f32[4]'" };
  } catch (error) {
    if (isMalformed(error)) {
      return { text, problem: error.message };
    }
    throw error;
  }
}

function piecesOf({ text, buffer, problem }: Argument): Piece[] {
  if (buffer) {
    return [
      ["t", text],
      ["e", `${elementTypeOf(buffer)}`],
      ["b", bytesOf(buffer)],
    ];
  }
  return problem
    ? [
        ["t", text],
        ["!", problem],
      ]
    : [["t", text]];
}

/** Parts a run's arguments from its other options, or says what is wrong with them. */
export function prepareRun(options: RunOptions): RunRequest | string {
  if (typeof options !== "object" || options === null) {
    return "the options must be an object";
  }
  const { arguments: given = [], input = "", hasMoreInput = false, onPrint, ...rest } = options;
  if (onPrint !== undefined && typeof onPrint !== "function") {
    return "the option 'onPrint' must be a function";
  }
  if (typeof input !== "string" && !(input instanceof Uint8Array)) {
    return "the option 'input' must be a string or a Uint8Array";
  }
  if (typeof hasMoreInput !== "boolean") {
    return "the option 'hasMoreInput' must be true or false";
  }
  if (!Array.isArray(given)) {
    return "the option 'arguments' must be an array";
  }
  const problem = findProblem(rest, runRules);
  if (problem) {
    return problem;
  }
  try {
    const room = new Room(rest.memoryLimit ?? Number(runRules.memoryLimit.default));
    const args = Array.from(given, (value, position) => readArgument(value, position, room));
    return {
      options: { ...rest, optLevel: rest.optLevel ?? (rest.checkEach || rest.optimizeSize ? 2 : 0) },
      args,
      packed: pack([...args.flatMap(piecesOf), ["i", input], ...(hasMoreInput ? [["m", ""] as Piece] : [])]),
    };
  } catch (error) {
    if (error instanceof BadOption || error instanceof RangeError) {
      return error.message;
    }
    throw error;
  }
}

/** Tells the caller's `onPrint` of each byte once: of what the engine hands over as it runs, and at the end of the rest. */
export class PrintRelay {
  readonly #onPrint: NonNullable<RunOptions["onPrint"]>;
  #toldCount = 0;
  #failure?: { error: unknown };

  constructor(onPrint: NonNullable<RunOptions["onPrint"]>) {
    this.#onPrint = onPrint;
  }

  /** What the caller throws must not pass through the engine, so it waits for the end. */
  readonly tell = (bytes: Uint8Array, isError: boolean): void => {
    this.#toldCount += bytes.length;
    try {
      if (!this.#failure) {
        this.#onPrint(bytes.slice(), isError ? "error" : "output");
      }
    } catch (error) {
      this.#failure = { error };
    }
  };

  finish(stretches: readonly Uint8Array[]): void {
    let end = 0;
    for (const [index, bytes] of stretches.entries()) {
      end += bytes.length;
      if (end > this.#toldCount) {
        this.tell(bytes.subarray(this.#toldCount - end), index % 2 === 1);
      }
    }
    if (this.#failure) {
      throw this.#failure.error;
    }
  }
}

/** The stretches are standard output's and standard error's in turn. */
function decodeStreams(stretches: readonly Uint8Array[]): Pick<RunResult, "output" | "errorOutput" | "printed"> {
  const decoder = new TextDecoder();
  const printed = stretches
    .map((bytes, index): PrintedText => ({ stream: index % 2 === 0 ? "output" : "error", text: decoder.decode(bytes) }))
    .filter(({ text }) => text !== "");
  const textOn = (wanted: PrintedText["stream"]) =>
    printed.map(({ stream, text }) => (stream === wanted ? text : "")).join("");
  return { output: textOn("output"), errorOutput: textOn("error"), printed };
}

export function finishRun(
  { bufferCount = 0, streamChanges = [], ...report }: Report & { bufferCount?: number; streamChanges?: number[] },
  args: readonly Argument[] = [],
  output: Uint8Array = new Uint8Array(),
  relay?: PrintRelay,
): RunResult {
  const { buffers, printed } = splitBuffers(bufferCount > 0 ? args.map(({ buffer }) => buffer) : [], output);
  const stretches = [0, ...streamChanges].map((start, index) => printed.subarray(start, streamChanges[index]));
  relay?.finish(stretches);
  return {
    function: "",
    value: "",
    steps: 0,
    blocks: [],
    hasOpenOutcome: false,
    readsInput: false,
    ...report,
    buffers,
    ...decodeStreams(stretches),
  };
}
