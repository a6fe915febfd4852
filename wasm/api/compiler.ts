// The typed API over the Embind module. An instance whose call did not return normally is in an unknown state, so it is
// dropped, and the next call makes a fresh one.

import type { NameLookup } from "../demangle/lookup.js";
import { renderSvg } from "../render/svg.js";
import { compileOptionRules } from "../schema/generated/options.js";
import { finishLaunch, prepareLaunch } from "./launch.js";
import { encodeOptions, findProblem, runRules } from "./options.js";
import createEngine, { type Engine } from "./passlens.mjs";
import { finishRun, prepareRun } from "./run.js";
import { sourceBytes } from "./source.js";
import type {
  Catalog,
  CompileOptions,
  CompileResult,
  Compiler,
  Outline,
  Report,
  RuleList,
  Source,
  Status,
  Step,
} from "./types.js";

/** How many bytes of snapshots a trace keeps. Later steps are rebuilt by replay when they are asked for. */
const snapshotBudget = 8 << 20;
/** Each replay compiles from the start, so one for a caller that is reading step after step renders many more. */
const readAheadBudget = 192 << 20;
const largeArguments = 16 << 20;
const largestKeptText = 16 << 20;

/**
 * What is kept of the last trace. Steps that changed nothing share the snapshot before, unless it has analyses, which
 * name their own pass and hold its events.
 */
interface TraceMemory {
  text?: string;
  bytes: Uint8Array;
  key: string;
  snapshots: Map<number, string>;
  isKnownToEnd: boolean;
  /** The step of the last snapshot that was rendered, and that of the last one that was asked for. */
  lastRendered: number;
  lastRead: number;
}

function failure(status: Status, message: string, badOptions = false): Report {
  const diagnostics = [{ severity: "error" as const, message, line: 0, column: 0 }];
  const empty = {
    target: "",
    functions: [],
    remarks: [],
    stats: [],
    timings: [],
    dumps: [],
    analyses: [],
    outputLines: [],
  };
  return { status, badOptions, diagnostics, ...empty };
}

/** The options reach the engine with zero bytes between them, so rules can hold none. */
function refuseZeroByte(rules: Uint8Array): RuleList {
  const line = rules.subarray(0, rules.indexOf(0)).filter((byte) => byte === 0x0a).length + 1;
  const message = "this has a zero byte, as UTF-16 without a byte-order mark does; save it as UTF-8";
  return { status: "invalid", diagnostics: [{ severity: "error", message, line, column: 0 }], rules: [] };
}

function startEngine(wasmBinary: Uint8Array, lookUpName: NameLookup): Engine {
  // An abort needs no printing, since the exception that follows carries the same words.
  // The glue copies a typed array, but not a buffer.
  const isWhole = wasmBinary.byteLength === wasmBinary.buffer.byteLength;
  const settings = {
    wasmBinary: isWhole ? wasmBinary.buffer : wasmBinary,
    printErr: () => {},
    lookUpName: (kind: string, word: string, symbols: string) => lookUpName(kind, word, JSON.parse(symbols)),
  };
  createEngine(settings);
  return settings as unknown as Engine;
}

/** The host hands in the lookup, so that one which can load code at once need not load the demangler before. */
export function createCompiler(wasmBinary: Uint8Array, lookUpName: NameLookup): Compiler {
  const decoder = new TextDecoder();
  let instance: Engine | undefined = startEngine(wasmBinary, lookUpName);
  let remembered: TraceMemory | undefined;
  let encoded: { text: string; bytes: Uint8Array } | undefined;

  /** The instance is on loan during a call, so that a callback which compiles gets another. */
  function withEngine<T>(call: (engine: Engine) => T): T {
    const engine = instance ?? startEngine(wasmBinary, lookUpName);
    instance = undefined;
    const result = call(engine);
    instance = engine;
    return result;
  }

  /** Embind takes for granted that arguments fit, and an instance that has done large work may have no room left. */
  function makeRoomFor(packed: Uint8Array): void {
    if (packed.length > largeArguments) {
      instance = undefined;
    }
  }

  /** A page asks many things of one text. */
  function bytesOf(source: Source): Uint8Array {
    if (typeof source !== "string" || source.length > largestKeptText) {
      return sourceBytes(source);
    }
    if (encoded?.text !== source) {
      encoded = { text: source, bytes: sourceBytes(source) };
    }
    return encoded.bytes;
  }

  function run(
    source: Source,
    options: CompileOptions,
    call: (engine: Engine, bytes: Uint8Array, options: string) => string,
    rules = compileOptionRules,
  ): Report {
    const problem = findProblem(options, rules);
    if (problem) {
      return failure("invalid", problem, true);
    }
    const engineOptions = encodeOptions(options);
    if (typeof source !== "string" && !(source instanceof Uint8Array)) {
      return failure("invalid", "the source must be a string or a Uint8Array", true);
    }
    try {
      return JSON.parse(withEngine((engine) => call(engine, bytesOf(source), engineOptions)));
    } catch (error) {
      return failure("internal", `the compiler crashed: ${error instanceof Error ? error.message : String(error)}`);
    }
  }

  function compileAs<T>(source: Source, options: CompileOptions, keep: (bytes: Uint8Array) => T): CompileResult<T> {
    let output = keep(new Uint8Array());
    const report = run(source, options, (engine, bytes, engineOptions) => {
      if (options.emit !== "svg") {
        return engine.compile(bytes, engineOptions, (view) => {
          output = keep(view);
        });
      }
      return engine.compile(bytes, engineOptions, (view) => {
        if (view.length > 0) {
          output = keep(new TextEncoder().encode(renderSvg(JSON.parse(decoder.decode(view)).functions)));
        }
      });
    });
    return { ...report, output };
  }

  function memoryOf(source: Source, options: CompileOptions): TraceMemory | undefined {
    if (findProblem(options, compileOptionRules) || remembered?.key !== encodeOptions(options) || !source) {
      return undefined;
    }
    if (source === remembered.text) {
      return remembered;
    }
    const [bytes, known] = [sourceBytes(source), remembered.bytes];
    const isSame = bytes.length === known.length && bytes.every((byte, index) => byte === known[index]);
    return isSame ? remembered : undefined;
  }

  function record(source: Source, options: CompileOptions, replayFrom?: number, onStep?: (step: Step) => void) {
    const isReplay = replayFrom !== undefined;
    let output = "";
    const report = run(source, options, (engine, bytes, engineOptions) => {
      // A replay renders further steps too, unless the trace was cut short and what follows may never end.
      const earlier = isReplay ? memoryOf(source, options) : undefined;
      const isKnownToEnd = !isReplay || (earlier?.isKnownToEnd ?? false);
      const readsOn = earlier && earlier.lastRendered <= earlier.lastRead && earlier.lastRead < (replayFrom ?? 0);
      const budget = readsOn ? readAheadBudget : snapshotBudget;
      const snapshots = new Map<number, string>();
      const text = typeof source === "string" ? source : undefined;
      const memory = { text, bytes, key: engineOptions, snapshots, isKnownToEnd, lastRendered: 0, lastRead: -1 };
      remembered = memory;
      const request = { firstRendered: replayFrom ?? 0, byteBudget: isKnownToEnd ? budget : 0, isReplay };
      const keepStep = (json: string, view: Uint8Array) => {
        const step: Step = JSON.parse(json);
        const isShared = !step.changed && !options.analysis?.length;
        const snapshot = view.length > 0 ? decoder.decode(view) : isShared && snapshots.get(step.index - 1);
        if (snapshot) {
          snapshots.set(step.index, snapshot);
        }
        memory.lastRendered = view.length > 0 ? step.index : memory.lastRendered;
        onStep?.(step);
      };
      return engine.trace(bytes, engineOptions, request, keepStep, (view) => {
        output = decoder.decode(view);
      });
    });
    return { ...report, output };
  }

  const catalog = (): Catalog => JSON.parse(withEngine((engine) => engine.catalog()));

  return {
    outline(source, options = {}) {
      const read: unknown = run(source, options, (engine, bytes, engineOptions) =>
        engine.outline(bytes, engineOptions),
      );
      const { status, diagnostics, target, functions } = read as Outline;
      return { status, diagnostics, target, functions };
    },
    compile: (source, options = {}) => compileAs(source, options, (bytes) => decoder.decode(bytes)),
    compileToBytes: (source, options = {}) => compileAs(source, options, (bytes) => bytes.slice()),
    run(source, options = {}) {
      const request = prepareRun(options);
      if (typeof request === "string") {
        return finishRun(failure("invalid", request, true));
      }
      let output = new Uint8Array();
      makeRoomFor(request.packed);
      const report = run(
        source,
        request.options,
        (engine, bytes, engineOptions) =>
          engine.run(bytes, engineOptions, request.packed, (view) => {
            output = view.slice();
          }),
        runRules,
      );
      return finishRun(report, request.args, output);
    },
    launch(source, options = {}) {
      const request = prepareLaunch(options);
      if (typeof request === "string") {
        return finishLaunch(failure("invalid", request, true));
      }
      makeRoomFor(request.packed);
      let details = {};
      let output = new Uint8Array();
      const report = run(source, request.compileOptions, (engine, bytes, engineOptions) => {
        const json = engine.launch(bytes, engineOptions, request.launch, request.packed, (view) => {
          output = view.slice();
        });
        const both = JSON.parse(json);
        details = both[1];
        return JSON.stringify(both[0]);
      });
      return finishLaunch(report, details, request.args, output);
    },
    trace(source, options = {}, onStep = undefined) {
      const steps: Step[] = [];
      if (typeof (onStep ?? (() => {})) !== "function") {
        return {
          ...failure("invalid", "the listener of steps must be a function", true),
          output: "",
          function: "",
          steps,
        };
      }
      // The listener's exception cuts the engine short as a crash does, but it is the caller's own.
      const thrown: unknown[] = [];
      const report = record(source, options, undefined, (step) => {
        steps.push(step);
        try {
          onStep?.(step);
        } catch (error) {
          thrown.push(error);
          throw error;
        }
      });
      if (thrown.length > 0) {
        throw thrown[0];
      }
      return { function: options?.function || (report.functions[0]?.name ?? ""), ...report, steps };
    },
    snapshot(source, options, step) {
      if (!Number.isInteger(step) || step < 0 || step >= 2 ** 31) {
        return undefined;
      }
      let memory = memoryOf(source, options);
      if (!memory?.snapshots.has(step)) {
        record(source, options, step);
        memory = memoryOf(source, options);
      }
      if (!memory) {
        return undefined;
      }
      memory.lastRead = step;
      const json = memory.snapshots.get(step);
      return json ? JSON.parse(json) : undefined;
    },
    rules: () => JSON.parse(withEngine((engine) => engine.rules())).rules,
    checkRules(text) {
      const read: unknown = run(text, {}, (engine, bytes) =>
        bytes.includes(0) ? JSON.stringify(refuseZeroByte(bytes)) : engine.checkRules(bytes),
      );
      const { status, diagnostics, rules = [] } = read as RuleList;
      return { status, diagnostics, rules };
    },
    passes: () => catalog().passes,
    targets: () => catalog().targets,
    presets: () => catalog().presets,
  };
}
