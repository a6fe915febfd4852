// The API's answers for a log of LLVM's passes. None of them needs the compiler.
import type { NameLookup } from "../demangle/lookup.js";
import { Log } from "../log/log.js";
import { areRecords, isLog, largestLog } from "../log/recognize.js";
import { indexRecords, readRecord } from "../log/records.js";
import { withRemarks } from "../log/remarks.js";
import { compileOptionRules } from "../schema/generated/options.js";
import { chooseFunction } from "./function-choice.js";
import { needsFrontEnd } from "./languages.js";
import { findProblem, isSource } from "./options.js";
import { failure } from "./reports.js";
import { sourceText } from "./source.js";
import type { CompileOptions, Compiler, Diagnostic, Outline, Report, Snapshot, Source, Trace } from "./types.js";

const mostListed = 5;
/** Longer bytes are not decoded again for each call. */
const largestCompared = 4 << 20;

/** Keeps the last text, since a host asks many things of one. */
class Memory<Value> {
  #last?: { source: Source; text: string; value: Value };

  constructor(readonly read: (text: string) => Value) {}

  of(source: Source): Value {
    if (source !== this.#last?.source || (typeof source !== "string" && source.length <= largestCompared)) {
      const text = sourceText(source);
      this.#last = text === this.#last?.text ? { ...this.#last, source } : { source, text, value: this.read(text) };
    }
    return this.#last.value;
  }
}

export class LogReader {
  readonly #log: Log;
  readonly #lookUpName: NameLookup;
  readonly #records = new Map<string, Memory<Map<string, string[]> | undefined>>();

  /** For a text that `isLog` accepts. */
  constructor(text: string, lookUpName: NameLookup) {
    this.#log = new Log(text);
    this.#lookUpName = lookUpName;
  }

  outline(): Outline {
    const { functions, followed, diagnostics, dumpCount } = this.#log;
    const log = { dumps: dumpCount, likeliest: chooseFunction(followed.length > 0 ? followed : functions) };
    if (functions.length === 0) {
      const message =
        "this log has banners but no code: no pass changed anything, or -filter-print-funcs names no function by its symbol";
      return { status: "invalid", diagnostics: failure("invalid", message).diagnostics, target: "", functions, log };
    }
    return structuredClone({ status: "ok", diagnostics, target: "", functions, log });
  }

  trace(options: CompileOptions): Trace {
    const name = this.#find(options.function);
    const functions = this.#log.functions.map(({ name, line }) => ({ name, line }));
    if (typeof name !== "string") {
      return { ...name, functions, output: "", function: options.function ?? "", steps: [] };
    }
    const { documents, warnings } = this.#recordsOf(name, options.files);
    const steps = withRemarks(name, structuredClone(this.#log.stepsOf(name)), documents.map(readRecord));
    const unreadable = steps.flatMap(({ name: pass, index, dump }): Diagnostic[] => {
      const hasText = dump?.problem && this.#log.snapshot(name, index)?.text;
      const message = `the dump of ${pass} is shown only as text: ${dump?.problem}`;
      return hasText ? [{ severity: "warning", message, line: dump.line, column: 0 }] : [];
    });
    const nothing = { origins: [], steps: [], omissions: [], outputSerials: [], outputHelp: [], help: [""] };
    return {
      ...failure("ok", ""),
      diagnostics: [...warnings, ...unreadable, ...structuredClone(this.#log.diagnostics)],
      functions,
      remarks: steps.flatMap(({ remarks }) => remarks),
      ...(options.mapLines && { lineage: { ...nothing, sources: this.#log.linesOf(name) } }),
      output: "",
      function: name,
      steps,
    };
  }

  snapshot(options: CompileOptions, step: number): Snapshot | undefined {
    const name = this.#find(options.function);
    return typeof name === "string" && Number.isInteger(step) ? this.#log.snapshot(name, step) : undefined;
  }

  /** The function's symbol, or else why there is none. */
  #find(wanted = ""): string | Report {
    const symbols = this.#log.functions.map(({ name }) => name);
    if (wanted === "" || symbols.length === 0) {
      const { log, diagnostics } = this.outline();
      return symbols.length > 0 && log ? log.likeliest : { ...failure("invalid", ""), diagnostics };
    }
    const exact = [wanted, wanted.replace(/^@/, "")].find((name) => symbols.includes(name));
    const found = exact === undefined ? this.#lookUpName("function", wanted, symbols) : symbols.indexOf(exact);
    if (Array.isArray(found)) {
      const more = symbols.length > mostListed ? ` and ${symbols.length - mostListed} more` : "";
      const message = `the log has no function '${wanted}'; it has '${found.slice(0, mostListed).join("', '")}'${more}`;
      return failure("invalid", message, true);
    }
    return typeof found === "number" ? symbols[found] : failure("invalid", found, true);
  }

  #recordsOf(name: string, files: CompileOptions["files"] = {}) {
    const warnings: Diagnostic[] = [];
    const documents = Object.entries(files).flatMap(([path, source]) => {
      const memory =
        this.#records.get(path) ?? new Memory((text) => (areRecords(text) ? indexRecords(text) : undefined));
      this.#records.set(path, memory);
      const byFunction = source.length <= largestLog ? memory.of(source) : undefined;
      if (!byFunction && source.length > 0) {
        const message = `'${path}' is left out: it is not the YAML that -fsave-optimization-record writes`;
        warnings.push({ severity: "warning", message, line: 0, column: 0 });
      }
      return byFunction?.get(name) ?? [];
    });
    return { documents, warnings };
  }
}

/** The compiler, with logs among the sources of `outline`, `trace` and `snapshot`. */
export function withLogs(compiler: Compiler, lookUpName: NameLookup): Compiler {
  const memory = new Memory((text) => (isLog(text) ? new LogReader(text, lookUpName) : undefined));
  const readerOf = (source: Source, options: CompileOptions = {}) => {
    const mayBeLog = isSource(source) && source.length <= largestLog && !needsFrontEnd(options);
    return mayBeLog && !findProblem(options, compileOptionRules) ? memory.of(source) : undefined;
  };
  // A log of functions that differ may well be a module too, and then it compiles.
  const explain = <Result extends Report>(result: Result, source: Source, options?: CompileOptions): Result => {
    const isRefused = result.status === "invalid" && !result.badOptions;
    const message = "this is a log of LLVM's passes; trace it, and compile the `module` of a step's snapshot";
    return isRefused && readerOf(source, { language: options?.language })
      ? { ...result, diagnostics: failure("invalid", message).diagnostics }
      : result;
  };
  return {
    ...compiler,
    outline: (source, options) => readerOf(source, options)?.outline() ?? compiler.outline(source, options),
    trace(source, options, onStep) {
      // The compiler refuses a listener that is no function.
      const isListenerFit = onStep === undefined || onStep === null || typeof onStep === "function";
      const reader = isListenerFit ? readerOf(source, options) : undefined;
      if (!reader) {
        return compiler.trace(source, options, onStep);
      }
      const trace = reader.trace(options ?? {});
      for (const step of trace.steps) {
        onStep?.(step);
      }
      return trace;
    },
    snapshot(source, options, step) {
      const reader = readerOf(source, options);
      return reader ? reader.snapshot(options ?? {}, step) : compiler.snapshot(source, options, step);
    },
    compile: (source, options) => explain(compiler.compile(source, options), source, options),
    compileToBytes: (source, options) => explain(compiler.compileToBytes(source, options), source, options),
    run: (source, options) => explain(compiler.run(source, options), source, options),
  };
}
