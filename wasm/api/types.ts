// The API's vocabulary. All of it is plain data, so it crosses to and from a worker unchanged. The options and the
// results that the compiler itself knows are made from core/schema.
import type {
  CompileResult,
  Outline,
  PassInfo,
  Report,
  RuleInfo,
  RuleList,
  RunReport,
  RunSettings,
  CompileOptions as SchemaOptions,
  Snapshot,
  Step,
  TargetInfo,
  Trace,
} from "../schema/results.js";
import type { KernelArgument, KernelBuffer, LaunchOptions, LaunchResult } from "./launch-types.js";

export type * from "../schema/results.js";

export interface CompileOptions extends SchemaOptions {
  /** Files that C may include, by their paths. They come before those on the disk. For a log, optimization records. */
  files?: Readonly<Record<string, Source>>;
}

export type Emit = NonNullable<CompileOptions["emit"]>;
export type Language = NonNullable<CompileOptions["language"]>;

/** Each is the place of a wasm file, or its bytes. By default they lie beside the package's script. */
export interface LoadOptions {
  wasm?: URL | string | Uint8Array;
  /** The C front end, which is not read until it is needed. */
  frontEndWasm?: URL | string | Uint8Array;
}

/** A text, or the bytes of a file of it: UTF-8, or UTF-16 with a byte-order mark. */
export type Source = string | Uint8Array;

export interface RunOptions extends CompileOptions, RunSettings {
  /**
   * A number or its text, or a vector's or an aggregate's numbers with commas between. A pointer takes `"null"`, a
   * string, or a buffer as a kernel does: a typed array, which is copied, or a text such as `"i32[]=1,2,3"`. A string
   * that looks like a buffer needs `"string:"` before it.
   */
  arguments?: readonly KernelArgument[];
  /** Standard input. It is empty by default. */
  input?: string | Uint8Array;
  /** Whether more may follow `input`. A program that reads past it then stops, with the ending `"waiting"`. */
  hasMoreInput?: boolean;
  /**
   * Gets all that is printed, undecoded, while the program runs; with `checkEach`, at the end. It must not call the
   * compiler, and a worker does not take it.
   */
  onPrint?: (bytes: Uint8Array, stream: PrintedText["stream"]) => void;
}

export interface PrintedText {
  stream: "output" | "error";
  text: string;
}

export interface RunResult extends Report, RunReport {
  /** For each argument: a buffer as the run left it, even after a fault, or `undefined`. Empty if none is a buffer. */
  buffers: (KernelBuffer | undefined)[];
  /** What the program printed on standard output. */
  output: string;
  /** And on standard error. */
  errorOutput: string;
  /** Both, in the order in which they were printed. */
  printed: PrintedText[];
}

/** No method throws on bad input, and nothing that one returns needs freeing. */
export interface Compiler {
  /**
   * Fetches the C front end, once. In a browser, a call for C needs that done; in Node, and through a `CompilerClient`,
   * it happens by itself. It rejects if the file cannot be had, and may then be called again.
   */
  loadFrontEnd(): Promise<void>;
  /** Reads and verifies the module, and says what it defines. The options for passes and output have no bearing. */
  outline(source: Source, options?: CompileOptions): Outline;
  /** Interprets `options.function`, or else `main`, or else the first. `optLevel` is 0 by default, or 2 with `checkEach` or `optimizeSize`. */
  run(source: Source, options?: RunOptions): RunResult;
  /** Runs a kernel, given as CUDA C, IR or PTX, on a simulated GPU. */
  launch(source: Source, options?: LaunchOptions): LaunchResult;
  compile(source: Source, options?: CompileOptions): CompileResult;
  /** Like `compile`, with the output undecoded. That is faster, and keeps symbol names that are not UTF-8. */
  compileToBytes(source: Source, options?: CompileOptions): CompileResult<Uint8Array>;
  /** Follows `options.function`, or else the first function, through every step. `onStep` hears of each as it ends. */
  trace(source: Source, options?: CompileOptions, onStep?: (step: Step) => void): Trace;
  /** The traced function after a step. It comes from the last trace's memory if it is there, and else by replay. */
  snapshot(source: Source, options: CompileOptions, step: number): Snapshot | undefined;
  /** The built-in rules and rewrites. The option `disable` takes their names. */
  rules(): RuleInfo[];
  /** Reads rules of your own, for the option `rules`, and looks for a counterexample to each. */
  checkRules(text: Source): RuleList;
  passes(): PassInfo[];
  targets(): TargetInfo[];
  /** The optimizer's pass list at each level from -O0 to -O3, and then at -Os. */
  presets(): string[];
}
