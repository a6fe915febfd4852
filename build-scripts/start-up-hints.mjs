// start-up-hints.mjs WASM-SPLIT BUILD-FOLDER OUTPUT
// Copies the compiler's wasm file, with a section that marks the functions which most compiles run. The command has V8
// compile those at once on all cores, and not each at its first call. Other hosts ignore the section.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { findFiles, root, run } from "./shell.mjs";

/** A function is marked if this share of the examples run it. */
const leastShare = 1 / 7;
const strategies = { lazy: 1, eager: 2 };
const sectionIds = { custom: 0, code: 10 };
const pageBytes = 1 << 16;

const [wasmSplit, folder, output] = process.argv.slice(2);
const original = join(folder, "passlens.wasm");
const instrumented = join(folder, "instrumented.wasm");
const { default: createEngine } = await import(pathToFileURL(resolve(folder, "passlens.mjs")).href);

/** @type {WebAssembly.Exports} */
let lastExports = {};
WebAssembly.Instance = class extends WebAssembly.Instance {
  /** @param {ConstructorParameters<typeof WebAssembly.Instance>} args */
  constructor(...args) {
    super(...args);
    lastExports = this.exports;
  }
};

/**
 * For each function, whether a compile of this file runs it. The profile is a hash, and then a time for each, or 0.
 * @param {string} path
 */
function findFunctionsRun(path) {
  const engine = /** @type {any} */ ({ wasmBinary: readFileSync(instrumented) });
  createEngine(engine);
  engine.compile({ ir: readFileSync(join(root, path)), options: "", locate: undefined }, () => {});
  const memory = /** @type {WebAssembly.Memory} */ (
    Object.values(lastExports).find((item) => item instanceof WebAssembly.Memory)
  );
  const writeProfile = /** @type {(address: number, room: number) => number} */ (lastExports.__write_profile);
  const length = writeProfile(0, 0);
  const address = memory.grow(Math.ceil(length / pageBytes)) * pageBytes;
  writeProfile(address, length);
  return Array.from(new Uint32Array(memory.buffer, address, length / 4).subarray(2), Boolean);
}

/**
 * @param {number} number
 * @returns {number[]}
 */
function asLeb128(number) {
  return number < 0x80 ? [number] : [0x80 | (number & 0x7f), ...asLeb128(number >> 7)];
}

/** @param {Uint8Array} wasm */
function findCodeSection(wasm) {
  let position = 8;
  while (wasm[position] !== sectionIds.code) {
    let length = 0;
    let shift = 0;
    do {
      length |= (wasm[++position] & 0x7f) << shift;
      shift += 7;
    } while (wasm[position] >= 0x80);
    position += 1 + length;
  }
  return position;
}

run(wasmSplit, ["--instrument", "--all-features", original, "-o", instrumented]);
const runs = findFiles(["web/examples"], /\.ll$/).map(findFunctionsRun);
const hints = runs[0].map((_, index) =>
  runs.filter((ran) => ran[index]).length >= runs.length * leastShare ? strategies.eager : strategies.lazy,
);
const name = Buffer.from("compilationHints");
const contents = [name.length, ...name, ...asLeb128(hints.length), ...hints];
const section = Buffer.from([sectionIds.custom, ...asLeb128(contents.length), ...contents]);
const wasm = readFileSync(original);
const code = findCodeSection(wasm);
writeFileSync(output, Buffer.concat([wasm.subarray(0, code), section, wasm.subarray(code)]));
