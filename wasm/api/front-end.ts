// The C front end, which is a wasm module of its own: wasm/bindings/front_end.cpp has the other side.
import { cBytes } from "./source.js";
import type { CompileOptions, Diagnostic, Source, Status } from "./types.js";

/** Nothing if there is no such file. */
export type ReadFile = (path: string) => Uint8Array | undefined;

/** Addresses and lengths. An answer is a text's address and length, and then five numbers. */
interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  reserve(length: number): number;
  translate(optionsLength: number): number;
  irOf(handle: number): number;
  problemsOf(handle: number): number;
  locate(handle: number, irLine: number): number;
  release(handle: number): void;
}

const statuses: Status[] = ["ok", "invalid", "unsupported", "internal"];
/** While IR is no longer than this, that of each target is kept. */
const largestKeptBesideOthers = 4 << 20;
const pageBytes = 1 << 16;
const decoder = new TextDecoder();

function isSame(left: Uint8Array | undefined, right: Uint8Array | undefined): boolean {
  return left?.length === right?.length && (left ?? []).every((byte, index) => byte === right?.[index]);
}

/** Without the steps that lead nowhere, so that `./util.h` and `lib/../util.h` are both `util.h`. */
function plainPath(path: string): string {
  const steps: string[] = [];
  for (const step of path.split(/[/\\]/).filter((step, index) => step !== "." && (step || index === 0))) {
    step === ".." && steps.length > 0 && steps.at(-1) !== ".." ? steps.pop() : steps.push(step);
  }
  return steps.join("/");
}

/** A source that names neither its path nor a folder reads nothing from the disk, since it may be a stranger's. */
export function readerFor({ files = {}, path, includeDirectory }: CompileOptions, readDisk?: ReadFile): ReadFile {
  const given = new Map(Object.entries(files).map(([name, content]) => [plainPath(name), content]));
  const mayReadDisk = Boolean(path || includeDirectory?.length);
  return (name) => {
    const content = given.get(plainPath(name)) ?? (mayReadDisk ? readDisk?.(name) : undefined);
    return typeof content === "string" ? cBytes(content) : content;
  };
}

/** One target's IR, which stays in the front end's memory with its spans. */
export class Translation {
  readonly status: Status;
  readonly #problems: string;
  readonly #exports: Exports;
  readonly #handle: number;
  /** The front end's own hold on it, and that of each call that is using it. */
  #holds = 1;

  constructor(exports: Exports, handle: number) {
    this.#exports = exports;
    this.#handle = handle;
    const { text, numbers } = this.#read(exports.problemsOf(handle));
    this.status = statuses[numbers[0]];
    this.#problems = decoder.decode(text);
  }

  get diagnostics(): Diagnostic[] {
    return JSON.parse(this.#problems);
  }

  /** A view of wasm memory, good until the front end's next work. */
  get ir(): Uint8Array {
    return this.#read(this.#exports.irOf(this.#handle)).text;
  }

  /** As the engine's `HostCall` has it. */
  readonly locate = (irLine: number, place: Uint32Array): string | undefined => {
    const { text, numbers } = this.#read(this.#exports.locate(this.#handle, irLine));
    place.set(numbers);
    return text.length > 0 ? decoder.decode(text) : undefined;
  };

  /** A trace's listener may translate another text meanwhile. */
  hold(): void {
    this.#holds++;
  }

  release(): void {
    if (--this.#holds === 0) {
      this.#exports.release(this.#handle);
    }
  }

  #read(answer: number) {
    const { buffer } = this.#exports.memory;
    const words = new Uint32Array(buffer, answer, 7);
    return { text: new Uint8Array(buffer, words[0], words[1]), numbers: words.subarray(2) };
  }
}

interface Kept {
  translation: Translation;
  source: Source;
  options: string;
  /** Each file that it asked for, with what it got. */
  includes: Map<string, Uint8Array | undefined>;
}

export class FrontEnd {
  readonly #module: WebAssembly.Module;
  readonly #kept = new Map<string, Kept>();
  #exports?: Exports;
  #read: ReadFile = () => undefined;

  constructor(wasm: Uint8Array) {
    this.#module = new WebAssembly.Module(wasm as BufferSource);
  }

  /** The same object for as long as nothing changes that it was made from. The options are encoded, and name `target`. */
  translate(source: Source, target: string, options: string, read: ReadFile): Translation {
    const kept = this.#kept.get(target);
    const isSameSource = (known: Source) =>
      typeof source === "string" || typeof known === "string" ? source === known : isSame(source, known);
    if (
      kept?.options === options &&
      isSameSource(kept.source) &&
      [...kept.includes].every(([path, bytes]) => isSame(bytes, read(path)))
    ) {
      return kept.translation;
    }
    for (const [name, { translation }] of this.#kept) {
      if (name === target || translation.ir.length > largestKeptBesideOthers) {
        translation.release();
        this.#kept.delete(name);
      }
    }
    const includes: Kept["includes"] = new Map();
    // Bytes are copied, since their owner may change them.
    const copyOf = (bytes: Uint8Array) => new Uint8Array(bytes);
    this.#read = (path) => {
      const bytes = read(path);
      includes.set(path, bytes && copyOf(bytes));
      return bytes;
    };
    const translation = this.#translateAfresh(new TextEncoder().encode(options), cBytes(source));
    const own = typeof source === "string" ? source : copyOf(source);
    this.#kept.set(target, { translation, source: own, options, includes });
    return translation;
  }

  /** An instance that has crashed is in an unknown state, so the next call makes another. */
  #translateAfresh(options: Uint8Array, text: Uint8Array): Translation {
    const exports = this.#exports ?? this.#start();
    this.#exports = undefined;
    const room = roomIn(exports, options.length + text.length);
    room.set(options);
    room.set(text, options.length);
    const translation = new Translation(exports, exports.translate(options.length));
    this.#exports = exports;
    return translation;
  }

  #start(): Exports {
    this.#kept.clear();
    const readFile = (address: number, length: number) => {
      const bytes = this.#read(decoder.decode(new Uint8Array(exports.memory.buffer, address, length)));
      if (bytes) {
        roomIn(exports, bytes.length).set(bytes);
      }
      return Number(bytes !== undefined);
    };
    // The module grows by just what it lacks, and each growth may cost the host a collection of its garbage.
    const growFurther = () => {
      const pages = exports.memory.buffer.byteLength / pageBytes;
      try {
        exports.memory.grow(Math.ceil(pages / 2));
      } catch {
        // Near its limit, it goes on by small steps.
      }
    };
    // The C++ library asks for a system only to tell of a failure, and then to end.
    const abort = () => {
      throw new Error("the front end aborted");
    };
    const imports: Record<string, WebAssembly.ModuleImports> = {};
    for (const { module, name } of WebAssembly.Module.imports(this.#module)) {
      const known = { readFile, emscripten_notify_memory_growth: growFurther }[name];
      imports[module] = { ...imports[module], [name]: known ?? abort };
    }
    const exports = new WebAssembly.Instance(this.#module, imports).exports as unknown as Exports;
    exports._initialize();
    return exports;
  }
}

function roomIn(exports: Exports, length: number): Uint8Array {
  const address = exports.reserve(length);
  return new Uint8Array(exports.memory.buffer, address, length);
}
