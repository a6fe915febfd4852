// The API's vocabulary. All of it is plain data, so it crosses to and from a worker unchanged.
import type { KernelArgument, KernelBuffer, LaunchOptions, LaunchResult } from "./launch-types.js";

export type TargetName = "x86-64" | "aarch64" | "armv7" | "armv7-soft" | "ptx";
export type Emit = "asm" | "ir" | "legal-ir" | "mir" | "dot" | "svg" | "json";
export type Status = "ok" | "invalid" | "unsupported" | "internal";

/** IR text, or the bytes of a file of it in UTF-8 or UTF-16. */
export type Source = string | Uint8Array;

export interface CompileOptions {
  /** A target's name or a triple. The default is the module's own triple, or else x86-64. */
  target?: TargetName | (string & {});
  /** The default is 2. */
  optLevel?: 0 | 1 | 2;
  /** Replaces the optimizer's pipeline, as in `"sroa,loop-unroll<count=4>"`. */
  passes?: string;
  /** Passes to add after the pipeline, or to give other parameters where it has them already. */
  enable?: readonly string[];
  disable?: readonly string[];
  /** How many general registers, and how many floating-point ones, the allocator may use. */
  registers?: number;
  /** The default is `"asm"`. */
  emit?: Emit;
  /** Limits the output to one function: its symbol, or its name in C++ or Rust, such as `"area"` or `"Shape::area()"`. */
  function?: string;
  syntax?: "intel" | "att";
  /** The GPU that PTX is for, such as `"sm_80"`. */
  gpu?: string;
  respectOptnone?: boolean;
  /** Gives each function a section of its own, which a linker can drop. */
  functionSections?: boolean;
  /** The same for each variable. */
  dataSections?: boolean;
  /** Refuses fragments that leave out their declarations. */
  strict?: boolean;
  verifyEach?: boolean;
  /** Fills `dumps` after these passes, or after `"all"`. */
  printAfter?: string | readonly string[];
  remarks?: boolean;
  stats?: boolean;
  timePasses?: boolean;
  /** Fills `outputLines`, and for one function `lineage`. */
  mapLines?: boolean;
}

/** Lines and columns count from 1, and 0 means unknown. A column counts characters. */
export interface Diagnostic {
  severity: "error" | "warning" | "note";
  message: string;
  line: number;
  column: number;
}

export interface Remark {
  pass: string;
  function: string;
  kind: "applied" | "declined";
  message: string;
  line: number;
}

export type Phase = "parse" | "verify" | "optimize" | "back end" | "print";

export interface Report {
  status: Status;
  /** Whether the status is `"invalid"` because of the options and not the IR. */
  badOptions: boolean;
  diagnostics: Diagnostic[];
  /** The target that was chosen, or `""` if compiling stopped before that. */
  target: string;
  /** The functions that the input defines. */
  functions: { name: string; line: number }[];
  remarks: Remark[];
  stats: { name: string; value: number }[];
  timings: { name: string; phase: Phase; milliseconds: number }[];
  dumps: { pass: string; function: string; text: string }[];
  /** For each line of assembly, the input line that it came from, or 0. */
  outputLines: number[];
  /** With `mapLines`, where one function is chosen or traced. */
  lineage?: Lineage;
}

/** What ties one function's assembly to the input, instruction by instruction. */
export interface Lineage {
  /** The instructions as they were read, and then those that have another function's lines, as inlining leaves them. */
  sources: { serial: number; line: number }[];
  /** What each step made from what. It is empty in a trace, whose own steps say so. */
  steps: { index: number; derivations: { from: number; to: number }[] }[];
  /** Why an instruction that reached selection, or a machine instruction, needs no code. */
  omissions: { serial: number; reason: string }[];
  /** For each line of assembly, the serial of its machine instruction, or 0. */
  outputSerials: number[];
  /** For each line of assembly, the place in `help` of what it does. The first text is empty. */
  outputHelp: number[];
  help: string[];
}

export interface CompileResult<Output = string> extends Report {
  /** What `emit` names. When the back end refuses a function, this holds the others. */
  output: Output;
}

export interface RunOptions extends CompileOptions {
  /**
   * A number or its text, or a vector's or an aggregate's numbers with commas between. A pointer takes `"null"`, a
   * string, or a buffer as a kernel does: a typed array, which is copied, or a text such as `"i32[]=1,2,3"`. A string
   * that looks like a buffer needs `"string:"` before it.
   */
  arguments?: readonly KernelArgument[];
  /** Runs again after every pass, and fails at the first that changes the result, the output or a buffer. */
  checkEach?: boolean;
  /** In instructions; the default is 100 million. */
  stepLimit?: number;
  /** In bytes; the default is 256 MiB. */
  memoryLimit?: number;
}

export interface RunResult extends Report {
  /** Absent if nothing ran. Each but the first two comes with a diagnostic. */
  ending?: "returned" | "exited" | "trapped" | "undefined" | "limit" | "unsupported";
  function: string;
  /** The result, written as an argument is, or the exit status. A number in it may be `undef` or `poison`. */
  value: string;
  /** For each argument: a buffer as the run left it, even after a fault, or `undefined`. Empty if none is a buffer. */
  buffers: (KernelBuffer | undefined)[];
  /** Whether a checked pass changed the outcome in a way that the program allows. A note among the diagnostics says how. */
  hasOpenOutcome: boolean;
  /** What the program printed. */
  output: string;
  steps: number;
  /** How often each block ran, for each function that was called. */
  blocks: { function: string; name: string; line: number; count: number }[];
  /**
   * With `checkEach`, the block counts of each called function before any pass, and after each pass that changed it and
   * kept the result. `step` is the step's index in that function's trace.
   */
  checks?: { step: number; function: string; blocks: { serial: number; count: number }[] }[];
}

export interface Step {
  index: number;
  /** The pass's name; the first step is `"input"`. */
  name: string;
  kind: "ir" | "machine";
  changed: boolean;
  instructions: number;
  blocks: number;
  milliseconds: number;
  remarks: Remark[];
  /** What the step made from what. `from` and `to` are serials. */
  derivations: {
    kind: "cloned" | "rewritten" | "merged" | "lowered" | "spilled" | "folded";
    from: number;
    to: number;
  }[];
  /**
   * The legalizer's actions, one for each remark: its instruction, how many derivations there are when it ends, and the
   * instructions that it made. Those that nothing came to use are not in the step's snapshot.
   */
  actions: { serial: number; derivationCount: number; made: number[] }[];
}

/** Its output is the traced function's assembly. */
export interface Trace extends CompileResult {
  /** The symbol of the function that was traced. */
  function: string;
  /** After a failure, the steps that came before it. */
  steps: Step[];
}

export interface SnapshotInstruction {
  serial: number;
  line: number;
  text: string;
  /** In IR, the serials of the instructions and arguments that it uses. */
  operands?: number[];
  /** In allocated code, how many stack slots it writes, and how many it only reads. `stats` has their sums. */
  spills?: number;
  reloads?: number;
  /** Why the register allocator added it, if it did. */
  added?: "copy" | "recomputation";
}

export interface SnapshotBlock {
  /** A serial stays with its block or instruction from step to step, and is never reused. */
  serial: number;
  name: string;
  instructions: SnapshotInstruction[];
  /** `to` is an index into the snapshot's blocks. */
  edges: { to: number; label: string }[];
}

/** A function at one moment. The first block is the entry; a function that a pass deleted has none. */
export interface Snapshot {
  function: string;
  kind: "ir" | "machine";
  blocks: SnapshotBlock[];
  /** In IR, each with a text such as `"i32 %count"`. */
  arguments: SnapshotInstruction[];
  /** From the step that assigns registers on. */
  intervals?: Interval[];
}

/** A virtual register's life, in pieces that each have one location. */
export interface Interval {
  name: string;
  line: number;
  pieces: {
    /** A register's name, `"stack"` or `"recomputed"`. */
    location: string;
    /** Stretches of instructions, by their serials, in the order that the step `select` shows. */
    ranges: { first: number; last: number }[];
  }[];
}

export interface PassInfo {
  name: string;
  /** What `opt` calls it, where that differs. A pass list takes either. */
  alias?: string;
  help: string;
  kind: "function" | "module" | "machine";
  parameters: { name: string; help: string; least: number; most: number }[];
  /** The optimization levels that run it. */
  levels: number[];
  /** The targets that have it. */
  targets: TargetName[];
}

export interface TargetInfo {
  name: TargetName;
  triple: string;
  help: string;
  /** The range in which the option `registers` makes a difference. */
  registers: { least: number; most: number };
  /** The back end's steps, in order. */
  steps: { name: string; help: string; optional: boolean }[];
  /** A format is assembly, with braces for what varies and `;` between lines. */
  opcodes: { format: string; help: string }[];
}

/** No method throws on bad input, and nothing that one returns needs freeing. */
export interface Compiler {
  /** Interprets `options.function`, or else `main`, or else the first. `optLevel` is 0 by default, or 2 with `checkEach`. */
  run(source: Source, options?: RunOptions): RunResult;
  /** Runs a kernel, given as IR or as PTX, on a simulated GPU. */
  launch(source: Source, options?: LaunchOptions): LaunchResult;
  compile(source: Source, options?: CompileOptions): CompileResult;
  /** Like `compile`, with the output undecoded. That is faster, and keeps symbol names that are not UTF-8. */
  compileToBytes(source: Source, options?: CompileOptions): CompileResult<Uint8Array>;
  /** Follows `options.function`, or else the first function, through every step. `onStep` hears of each as it ends. */
  trace(source: Source, options?: CompileOptions, onStep?: (step: Step) => void): Trace;
  /** The traced function after a step. It comes from the last trace's memory if it is there, and else by replay. */
  snapshot(source: Source, options: CompileOptions, step: number): Snapshot | undefined;
  passes(): PassInfo[];
  targets(): TargetInfo[];
  /** The optimizer's pass list at each level. */
  presets(): string[];
}
