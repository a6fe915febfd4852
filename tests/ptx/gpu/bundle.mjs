// A folder that holds all that check.py needs on a machine with a GPU: modules, launches and what they should give.
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { launchBy } from "../../support/index.mjs";
import { forDriver } from "./launch.mjs";

const isBuffer = (value) => ArrayBuffer.isView(value);
const bytesOf = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

export class Bundle {
  #folder;
  #checks = [];

  constructor(folder) {
    this.#folder = folder;
    mkdirSync(join(folder, "data"), { recursive: true });
  }

  /** Gives the path within the folder. Equal contents share a file. */
  #store(contents, extension) {
    const path = `data/${createHash("sha256").update(contents).digest("hex").slice(0, 16)}.${extension}`;
    writeFileSync(join(this.#folder, path), contents);
    return path;
  }

  #add(kind, name, ptx, given, details) {
    const options = forDriver(ptx, given);
    launchBy((file) => {
      const files = { module: this.#store(ptx, "ptx"), launch: this.#store(readFileSync(file), "launch") };
      this.#checks.push({ kind, name, kernel: options.function, ...files, ...details });
      return { json: JSON.stringify([{ status: "ok", diagnostics: [] }]), output: new Uint8Array() };
    }, options);
  }

  /**
   * `expected` maps a buffer's position to a typed array of just its bytes, or for floats to a list of
   * { high, low, slack }: a sum of two doubles, and how far from it the element may be, or NaN for no way at all.
   */
  addResults(name, ptx, options, expected, printed = []) {
    const buffers = Object.entries(expected).map(([position, values]) => {
      const before = options.arguments.slice(0, position).filter(isBuffer);
      const offset = before.reduce((total, { byteLength }) => total + byteLength, 0);
      if (isBuffer(values)) {
        return { position, offset, format: "bytes", file: this.#store(bytesOf(values), "bytes") };
      }
      const triples = Float64Array.from(values.flatMap(({ high, low, slack }) => [high, low, slack]));
      const format = options.arguments[position] instanceof Float32Array ? "f" : "d";
      return { position, offset, format, file: this.#store(bytesOf(triples), "near") };
    });
    this.#add("results", name, ptx, options, { buffers, printed });
  }

  /** `source` is for nvcc. Only the start of each buffer travels, and the driver repeats it. */
  addTiming(name, ptx, options, source, isHeldOut) {
    const sizes = options.arguments.map((value) => value.byteLength ?? 0);
    const starts = options.arguments.map((value) => (isBuffer(value) ? value.slice(0, 16384) : value));
    const details = { source: this.#store(source, "cu"), sizes, isHeldOut };
    this.#add("timings", name, ptx, { ...options, arguments: starts }, details);
  }

  /** `accesses` are the simulator's. */
  addCounts(name, ptx, options, accesses) {
    const counts = {};
    const add = (metric, count) => {
      counts[metric] = (counts[metric] ?? 0) + count;
    };
    for (const { space, kind, requests, transactions } of accesses) {
      const operation = kind === "load" ? "ld" : "st";
      if (space === "global") {
        add(`l1tex__t_requests_pipe_lsu_mem_global_op_${operation}.sum`, requests);
        add(`l1tex__t_sectors_pipe_lsu_mem_global_op_${operation}.sum`, transactions);
      } else {
        add(`l1tex__data_pipe_lsu_wavefronts_mem_shared_op_${operation}.sum`, transactions);
      }
    }
    this.#add("counts", name, ptx, options, { counts });
  }

  addRace(name, ptx, options, races) {
    this.#add("races", name, ptx, options, { races });
  }

  /** Gives the number of checks. */
  finish() {
    for (const name of ["check.py", "driver.c"]) {
      copyFileSync(new URL(name, import.meta.url), join(this.#folder, name));
    }
    writeFileSync(join(this.#folder, "checks.json"), JSON.stringify(this.#checks));
    return this.#checks.length;
  }
}
