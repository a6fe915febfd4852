// The module that Emscripten builds from wasm/bindings. Only compiler.ts calls it.
import type { NameLookup } from "../demangle/lookup.js";
import type { LaunchRequest } from "./launch.js";

/** Options are as `encodeOptions` gives them. */
export interface Engine {
  /** Gives an `Outline` as JSON. */
  outline(source: Uint8Array, options: string): string;
  /** Gives the report as JSON. The output is a view of wasm memory, good only during the call to `onOutput`. */
  compile(source: Uint8Array, options: string, onOutput: (output: Uint8Array) => void): string;
  /**
   * Gives the report as JSON, and each step on the way. Steps from `firstRendered` on that changed the function come
   * with a snapshot until `byteBudget` is spent. A replay stops there.
   */
  trace(
    source: Uint8Array,
    options: string,
    request: { firstRendered: number; byteBudget: number; isReplay: boolean },
    onStep: (step: string, snapshot: Uint8Array) => void,
    onOutput: (output: Uint8Array) => void,
  ): string;
  /** As `compile`, with packed arguments. The output is the buffers and then what was printed. */
  run(
    source: Uint8Array,
    options: string,
    args: Uint8Array,

    onOutput: (output: Uint8Array) => void,
  ): string;
  /** Gives the report and the launch's details, as a JSON array. The output is the buffers and then what was printed. */
  launch(
    source: Uint8Array,
    options: string,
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
