// The typed API over the Embind module. An instance whose call did not return normally is in an unknown state, so it is
// dropped, and the next call makes a fresh one.

import type { NameLookup } from "../demangle/lookup.js";
import { renderSvg } from "../render/svg.js";
import { compileOptionRules } from "../schema/generated/options.js";
import { FrontEnd, type ReadFile, readerFor, type Translation } from "./front-end.js";
import { needsFrontEnd } from "./languages.js";
import { finishLaunch, prepareLaunch } from "./launch.js";
import { encodeOptions, findProblem, isSource, runRules } from "./options.js";
import createEngine, { type Engine, type HostCall } from "./passlens.mjs";
import { failure } from "./reports.js";
import { finishRun, PrintRelay, prepareRun } from "./run.js";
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
  Step,
} from "./types.js";

/** How many bytes of snapshots a trace keeps. Later steps are rebuilt by replay when they are asked for. */
const snapshotBudget = 8 << 20;
/** Each replay compiles from the start, so one for a caller that is reading step after step renders many more. */
const readAheadBudget = 192 << 20;
const largeArguments = 16 << 20;
const largestKeptText = 16 << 20;

/** How a host comes by the front end's wasm file: at once, or only when it is asked to. */
export interface FrontEndHost {
  read?(): Uint8Array;
  download?(): Promise<Uint8Array>;
  readDisk?: ReadFile;
}

/**
 * What is kept of the last trace. Steps that changed nothing share the snapshot before, unless it has analyses, which
 * name their own pass and hold its events.
 */
interface TraceMemory {
  text?: string;
  /** The IR, or what the front end made it with. */
  input: Uint8Array | Translation;
  key: string;
  snapshots: Map<number, string>;
  isKnownToEnd: boolean;
  /** The step of the last snapshot that was rendered, and that of the last one that was asked for. */
  lastRendered: number;
  lastRead: number;
}

function crash(part: string, error: unknown): Report {
  return failure("internal", `the ${part} crashed: ${error instanceof Error ? error.message : String(error)}`);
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
export function createCompiler(wasmBinary: Uint8Array, lookUpName: NameLookup, host: FrontEndHost): Compiler {
  const decoder = new TextDecoder();
  let instance: Engine | undefined = startEngine(wasmBinary, lookUpName);
  let remembered: TraceMemory | undefined;
  let encoded: { text: string; bytes: Uint8Array } | undefined;
  let frontEnd: FrontEnd | undefined;
  let frontEndLoading: Promise<void> | undefined;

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

  /** The report says why there is none. */
  function translate(source: Source, options: CompileOptions): Translation | Report {
    const { language, target: asked, includeDirectory, define, path, gpu, cpu, features } = options;
    const choice = withEngine((engine) => engine.targetForSource(encodeOptions({ language, target: asked })));
    const { target, problem } = JSON.parse(choice);
    if (problem) {
      return failure("invalid", problem, true);
    }
    frontEnd ??= host.read && new FrontEnd(host.read());
    if (!frontEnd) {
      return failure("invalid", "the C front end is not loaded; await compiler.loadFrontEnd() first", true);
    }
    const own = encodeOptions({ language, target, includeDirectory, define, path, gpu, cpu, features });
    try {
      const translation = frontEnd.translate(source, target, own, readerFor(options, host.readDisk));
      const { status, diagnostics } = translation;
      return status === "ok" ? translation : { ...failure(status, ""), target, diagnostics };
    } catch (error) {
      return crash("front end", error);
    }
  }

  type Work = (engine: Engine, call: HostCall, translation?: Translation) => string;

  function runOnC(source: Source, options: CompileOptions, work: Work): Report {
    const start = performance.now();
    const translation = translate(source, options);
    if ("badOptions" in translation) {
      return translation;
    }
    const timing = { name: "front end", phase: "parse", milliseconds: performance.now() - start } as const;
    const call = { ir: translation.ir, options: encodeOptions(options), locate: translation.locate };
    translation.hold();
    try {
      const report: Report = JSON.parse(withEngine((engine) => work(engine, call, translation)));
      if (options.timePasses) {
        report.timings?.unshift(timing);
      }
      return report.badOptions
        ? report
        : { ...report, diagnostics: translation.diagnostics.concat(report.diagnostics) };
    } finally {
      translation.release();
    }
  }

  function run(source: Source, options: CompileOptions, work: Work, rules = compileOptionRules): Report {
    const problem = findProblem(options, rules);
    if (problem) {
      return failure("invalid", problem, true);
    }
    if (!isSource(source)) {
      return failure("invalid", "the source must be a string or a Uint8Array", true);
    }
    try {
      if (needsFrontEnd(options)) {
        return runOnC(source, options, work);
      }
      const call = { ir: bytesOf(source), options: encodeOptions(options), locate: undefined };
      return JSON.parse(withEngine((engine) => work(engine, call)));
    } catch (error) {
      return crash("compiler", error);
    }
  }

  function compileAs<T>(source: Source, options: CompileOptions, keep: (bytes: Uint8Array) => T): CompileResult<T> {
    let output = keep(new Uint8Array());
    const report = run(source, options, (engine, call) =>
      engine.compile(call, (view) => {
        if (options.emit !== "svg") {
          output = keep(view);
        } else if (view.length > 0) {
          output = keep(new TextEncoder().encode(renderSvg(JSON.parse(decoder.decode(view)).functions)));
        }
      }),
    );
    return { ...report, output };
  }

  function memoryOf(source: Source, options: CompileOptions): TraceMemory | undefined {
    if (findProblem(options, compileOptionRules) || remembered?.key !== encodeOptions(options) || !source) {
      return undefined;
    }
    const known = remembered.input;
    if (!(known instanceof Uint8Array)) {
      return isSource(source) && translate(source, options) === known ? remembered : undefined;
    }
    if (source === remembered.text) {
      return remembered;
    }
    const bytes = sourceBytes(source);
    const isSame = bytes.length === known.length && bytes.every((byte, index) => byte === known[index]);
    return isSame ? remembered : undefined;
  }

  function record(source: Source, options: CompileOptions, replayFrom?: number, onStep?: (step: Step) => void) {
    const isReplay = replayFrom !== undefined;
    let output = "";
    const earlier = isReplay ? memoryOf(source, options) : undefined;
    const report = run(source, options, (engine, call, translation) => {
      // A replay renders further steps too, unless the trace was cut short and what follows may never end.
      const isKnownToEnd = !isReplay || (earlier?.isKnownToEnd ?? false);
      const readsOn = earlier && earlier.lastRendered <= earlier.lastRead && earlier.lastRead < (replayFrom ?? 0);
      const budget = readsOn ? readAheadBudget : snapshotBudget;
      const snapshots = new Map<number, string>();
      const text = typeof source === "string" ? source : undefined;
      const memory = {
        text,
        input: translation ?? call.ir,
        key: call.options,
        snapshots,
        isKnownToEnd,
        lastRendered: 0,
        lastRead: -1,
      };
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
      return engine.trace(call, request, keepStep, (view) => {
        output = decoder.decode(view);
      });
    });
    return { ...report, output };
  }

  const catalog = (): Catalog => JSON.parse(withEngine((engine) => engine.catalog()));

  return {
    loadFrontEnd() {
      frontEndLoading ??= (async () => {
        const wasm = frontEnd ? undefined : await (host.read ?? host.download)?.();
        frontEnd ??= wasm && new FrontEnd(wasm);
      })().catch((error) => {
        frontEndLoading = undefined;
        throw error;
      });
      return frontEndLoading;
    },
    outline(source, options = {}) {
      const read: unknown = run(source, options, (engine, call) => engine.outline(call));
      const { status, diagnostics, target, functions, embeddedSources } = read as Outline;
      return { status, diagnostics, target, functions, ...(embeddedSources && { embeddedSources }) };
    },
    compile: (source, options = {}) => compileAs(source, options, (bytes) => decoder.decode(bytes)),
    compileToBytes: (source, options = {}) => compileAs(source, options, (bytes) => bytes.slice()),
    run(source, options = {}) {
      const request = prepareRun(options);
      if (typeof request === "string") {
        return finishRun(failure("invalid", request, true));
      }
      let output = new Uint8Array();
      const relay = options.onPrint && new PrintRelay(options.onPrint);
      makeRoomFor(request.packed);
      const report = run(
        source,
        request.options,
        (engine, call) =>
          engine.run(
            call,
            request.packed,
            (view) => {
              output = view.slice();
            },
            relay?.tell,
          ),
        runRules,
      );
      return finishRun(report, request.args, output, relay);
    },
    launch(source, options = {}) {
      const request = prepareLaunch(options);
      if (typeof request === "string") {
        return finishLaunch(failure("invalid", request, true));
      }
      makeRoomFor(request.packed);
      let details = {};
      let output = new Uint8Array();
      const { target, ...others } = request.compileOptions;
      const report = run(source, { ...others, target: target || "ptx" }, (engine, call) => {
        const json = engine.launch(call, request.launch, request.packed, (view) => {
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
      const read: unknown = run(text, {}, (engine, { ir: bytes }) =>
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
