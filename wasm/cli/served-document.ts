// What the page needs to show a file on disk. It cannot read headers or run clang, so that is done here.
import { statSync } from "node:fs";
import { basename, dirname, isAbsolute, relative, resolve } from "node:path";
import { readHeader } from "../api/disk.node.js";
import { largestInput, sourceText } from "../api/source.js";
import type { CompileOptions, Compiler, Language, Source } from "../api/types.js";
import { largestLog } from "../log/recognize.js";
import { UsageError } from "./flags.js";
import { openInput } from "./input.js";
import { load } from "./load.js";
import type { LogSettings } from "./log-flags.js";
import { readInput } from "./streams.js";

/** These are fields of the page's state. */
export interface ServedDocument {
  fileName: string;
  source: string;
  language: Language;
  /** The headers of C, or the source that IR was made from. */
  files: Record<string, string>;
  includeDirectory: string[];
  define: string[];
  target?: string;
}

/** The log and then its records, as files that the page fetches and opens. */
export interface ServedLog {
  attachments: { name: string; url: string }[];
}

function textOf(path: string, bytes: Uint8Array): string {
  if (bytes.length > largestInput) {
    throw new UsageError(`cannot follow '${path}': it is larger than ${largestInput >> 20} MB`);
  }
  const text = sourceText(bytes);
  if (text.slice(0, 4096).includes("\0")) {
    throw new UsageError(`cannot follow '${path}': it is not text; llvm-dis turns bitcode into text`);
  }
  return text;
}

export class DocumentReader {
  /** The files that the last reading looked at, besides the one itself. */
  readonly included = new Set<string>();
  /** By their addresses. */
  readonly attachments = new Map<string, Source>();
  readonly #logs: LogSettings;
  readonly #path: string;
  readonly #options: CompileOptions;
  readonly #compiler: Compiler;
  /** The page knows the file by its name alone, so its headers go by their paths from its folder. */
  readonly #nearby: Compiler;
  #files: Record<string, string> = {};

  constructor(path: string, options: CompileOptions, logs: LogSettings) {
    this.#logs = logs;
    this.#path = path;
    this.#options = options;
    this.#compiler = load();
    this.#nearby = load((name) => this.#readNearby(name));
    const { badOptions, diagnostics } = this.#compiler.compile("", {
      language: options.language,
      target: options.target,
    });
    if (badOptions) {
      throw new UsageError(diagnostics[0].message);
    }
  }

  async read(): Promise<ServedDocument | ServedLog> {
    const [path, given] = [this.#path, this.#options];
    // A pipe or a device could keep the server waiting for ever.
    if (path === "-" || statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
      throw new UsageError(`cannot follow '${path}': it is not a regular file`);
    }
    if (this.#logs.usesLlvm) {
      const { text, records } = (await import("./llvm.js")).writeLog(this.#compiler, path, given, true);
      return this.#attach(`${basename(path)}.log`, text, records);
    }
    const { text, source, options, log } = await openInput(this.#compiler, path, given);
    if (log !== undefined) {
      return this.#attach(basename(path), text);
    }
    if (this.#logs.records) {
      throw new UsageError(`--records is for a log of LLVM's passes, and '${path}' is none`);
    }
    const { language = "ir", debugLines } = options;
    const fileName = basename(path);
    const target = given.target && this.#compiler.compile("", { target: given.target }).target;
    const document = { fileName, source: textOf(path, source), language, target, includeDirectory: [], define: [] };
    if (debugLines) {
      return { ...document, fileName: fileName.replace(/\.[^.]*$/, ".ll"), files: { [fileName]: sourceText(text) } };
    }
    if (language === "ir") {
      return { ...document, files: {} };
    }
    const fromFolder = (folder: string) => (isAbsolute(folder) ? folder : relative(dirname(path), folder) || ".");
    const includeDirectory = [given.includeDirectory ?? []].flat().map(fromFolder);
    const define = [given.define ?? []].flat();
    this.#files = {};
    this.included.clear();
    // Each target may include other headers.
    for (const { name } of this.#nearby.targets()) {
      this.#nearby.outline(source, { language, target: name, path: fileName, includeDirectory, define });
    }
    return { ...document, includeDirectory, define, files: this.#files };
  }

  #attach(name: string, log: Source, ownRecords?: Source): ServedLog {
    const path = this.#logs.records;
    if (path) {
      this.included.add(resolve(path));
    }
    const records = path ? readInput(path, largestLog) : ownRecords;
    const files = [{ name, content: log }, ...(records ? [{ name: "records.opt.yaml", content: records }] : [])];
    this.attachments.clear();
    const attachments = files.map(({ name, content }, index) => {
      this.attachments.set(`followed-file/${index}`, content);
      return { name, url: `followed-file/${index}` };
    });
    return { attachments };
  }

  #readNearby(name: string): Uint8Array | undefined {
    const path = resolve(dirname(this.#path), name);
    const bytes = readHeader(path);
    this.included.add(path);
    if (bytes) {
      this.#files[name] = sourceText(bytes);
    }
    return bytes;
  }
}
