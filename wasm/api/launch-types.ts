// What `compiler.launch` takes and gives: a kernel, run on a simulated GPU. Like the rest, it is all plain data.
import type { CompileOptions, Report, Span } from "./types.js";

/** A buffer's elements have its array's type. Halves travel as their bits, in a `Uint16Array`. */
export type KernelBuffer =
  | Int8Array
  | Uint8Array
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

/**
 * What one parameter of a kernel gets.
 * - A number, a bigint or a boolean is converted to the parameter's type.
 * - A buffer is copied to global memory, and the parameter gets its address. The caller's array is not changed.
 * - `{ bytes }` is a struct that is passed by value.
 * - A string is written as on the command line. `"3"` and `"0.5"` are numbers. `"f32[256]"` is a buffer of zeros,
 *   `"i32[8]=1,2"` one that repeats those values, `"f32[64]=iota"` one that counts from 0, `"u8[64]=random"` one of
 *   fixed pseudo-random numbers, and `"i32[]=1,2,3"` one as long as its list. `"{i32=1,f32=0.5}"` is a struct. The
 *   types are `i8`, `u8`, `i16`, `u16`, `i32`, `u32`, `i64`, `u64`, `f32` and `f64`.
 */
export type KernelArgument = number | bigint | boolean | string | KernelBuffer | { bytes: Uint8Array };

/** X, or X and Y, or all three. What is left out is 1. */
export type Dimensions = number | readonly number[];

/** The source is CUDA C or IR, which is compiled for PTX with these options, or else PTX itself. */
export interface LaunchOptions extends CompileOptions {
  /** The kernel's name, in the source, the IR or the PTX. The default is the first kernel. */
  function?: string;
  /** How many blocks run; the default is 1. */
  grid?: Dimensions;
  /** How many threads each block has, 1,024 at most; the default is 1. */
  block?: Dimensions;
  /** The bytes of `extern __shared__` memory that each block gets. */
  sharedBytes?: number;
  arguments?: readonly KernelArgument[];
  /** In instructions that a warp runs; the default is 20 million, and then also 20 million of any one block's threads. */
  stepLimit?: number;
  /** In bytes; the default is 256 MiB. */
  memoryLimit?: number;
  /** The warp that each `sample` is taken from, counted from 0 through the whole grid. By default, whichever fared worst. */
  warp?: number;
  /** Leaves the order of accesses unchecked, for a kernel that races on purpose. */
  allowRaces?: boolean;
}

/** A place in `LaunchResult.ptx`, and the line of the input that it came from, or 0. */
export interface PtxPlace {
  ptxLine: number;
  line: number;
  /** In C, where just that is. */
  span?: Span;
}

/** A thread at an instruction, by its `blockIdx` and `threadIdx`. */
export interface ThreadPlace extends PtxPlace {
  block: [number, number, number];
  thread: [number, number, number];
}

/** What a thread met. All but a race stop the launch. */
export interface LaunchError extends ThreadPlace {
  kind: "out-of-bounds" | "misaligned" | "deadlock" | "trap" | "race" | "limit" | "unsupported";
  message: string;
  /** For a race, the earlier access. */
  other?: ThreadPlace;
}

/** One execution by one warp. */
export interface WarpSample {
  /** Counted from 0 through the whole grid. */
  warp: number;
  /** A bit for each lane that took part. */
  lanes: number;
}

/** An instruction's accesses to one memory. A generic one may have an entry for each. */
export interface MemoryAccess extends PtxPlace {
  space: "global" | "shared";
  kind: "load" | "store" | "atomic";
  /** For each thread. */
  bytes: number;
  /** How often a warp ran it. */
  requests: number;
  /** Sectors of 32 bytes in global memory, and rounds without a bank conflict in shared memory. */
  transactions: number;
  /** What the same requests would take if their bytes lay well. */
  leastTransactions: number;
  /** The warp's most wasteful request, with an address for each lane that took part. */
  sample?: WarpSample & { addresses: number[] };
}

/** A branch at which the threads of some warp went different ways. */
export interface DivergentBranch extends PtxPlace {
  /** How often a warp ran it, and how often the warp split there. */
  executions: number;
  divergences: number;
  /** The warp's first split. `leaving` has a bit for each lane that jumped, where others went on. */
  sample?: WarpSample & { leaving: number };
}

export interface LaunchCounts {
  /** Each instruction counts once for the warp that ran it, and once for each thread that took part. */
  warpInstructions: number;
  threadInstructions: number;
  /** Loads, stores and atomics, for each thread, by the memory that they reached. */
  globalAccesses: number;
  sharedAccesses: number;
  localAccesses: number;
  /** Those of them that went through a generic address. */
  genericAccesses: number;
  /** How often a block's threads met at a barrier. */
  barriers: number;
}

export interface KernelInfo {
  /** Its name in the PTX. */
  name: string;
  /** `type` is PTX's, such as `"u32"` or `"f32"`, and `"b8"` for a struct. */
  parameters: { name: string; type: string; bytes: number; isPointer: boolean }[];
}

export interface LaunchResult extends Report {
  /** The PTX that ran, or `""` if compiling failed. */
  ptx: string;
  /** Every kernel of the module. It is filled even when the arguments do not fit, so a caller can ask for them. */
  kernels: KernelInfo[];
  /** The kernel that ran, or `""` if none did. */
  function: string;
  /** For each argument: a buffer as the kernel left it, even after an error, or `undefined` for any other. */
  buffers: (KernelBuffer | undefined)[];
  /** What `printf` printed. */
  output: string;
  /** The first error, which is among the diagnostics too. */
  error?: LaunchError;
  divergentBranches: DivergentBranch[];
  /** In the order of their first requests. */
  accesses: MemoryAccess[];
  counts: LaunchCounts;
}
