// The module that Emscripten builds from wasm/bindings. Only compiler.ts calls it.
import type { NameLookup } from "../demangle/lookup.js";
import type { LaunchRequest } from "./launch.js";

/** What every call on a module starts with. */
export interface HostCall {
  ir: Uint8Array;
  /** As `encodeOptions` gives them. */
  options: string;
  /** For the front end's IR: writes a line's own line in the source and then its span, and gives any included file. */
  locate: ((irLine: number, place: Uint32Array) => string | undefined) | undefined;
}

export interface Engine {
  /** Gives as JSON the `target` that the front end must make its IR for, or the `problem` with the options. */
  targetForSource(options: string): string;
  /** Gives an `Outline` as JSON. */
  outline(call: HostCall): string;
  /** Gives the report as JSON. The output is a view of wasm memory, good only during the call to `onOutput`. */
  compile(call: HostCall, onOutput: (output: Uint8Array) => void): string;
  /**
   * Gives the report as JSON, and each step on the way. Steps from `firstRendered` on that changed the function come
   * with a snapshot until `byteBudget` is spent. A replay stops there.
   */
  trace(
    call: HostCall,
    request: { firstRendered: number; byteBudget: number; isReplay: boolean },
    onStep: (step: string, snapshot: Uint8Array) => void,
    onOutput: (output: Uint8Array) => void,
  ): string;
  /** As `compile`, with packed arguments. The output is the buffers and then what was printed. */
  run(
    call: HostCall,
    args: Uint8Array,
    onOutput: (output: Uint8Array) => void,
    onPrint: ((bytes: Uint8Array, isError: boolean) => void) | undefined,
  ): string;
  /** Gives the report and the launch's details, as a JSON array. The output is the buffers and then what was printed. */
  launch(
    call: HostCall,
    launch: LaunchRequest["launch"],
    args: Uint8Array,
    onOutput: (output: Uint8Array) => void,
  ): string;
  /** These two give a `RuleList` as JSON. */
  rules(): string;
  checkRules(text: Uint8Array): string;
  /** The passes and targets, as JSON. */
  catalog(): string;
}

/** Adds the engine's functions to `settings` before it returns. What it returns varies with Emscripten's version. */
export default function createEngine(settings: {
  wasmBinary: Uint8Array | ArrayBufferLike;
  printErr(message: string): void;
  /** The symbols come as JSON. */
  lookUpName(kind: string, word: string, symbols: string): ReturnType<NameLookup>;
}): unknown;
