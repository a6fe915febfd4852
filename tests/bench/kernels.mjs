// The benchmark's kernels: their launches, and their PTX from us and from nvcc.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { which } from "../../build-scripts/shell.mjs";
import { compileOrThrow, root, runTool, scratchPath } from "../support/index.mjs";

/** Numbers from 0 to 1, in no simple order. */
const data = (count, Type = Float32Array) => new Type(count).map((_, index) => (index * 0.6180339887) % 1);
const zeros = (count, Type = Float32Array) => new Type(count);
const line = (threads, ...args) => ({ grid: threads / 256, block: 256, arguments: args });
const square = (blocks, ...args) => ({ grid: [blocks, blocks], block: [16, 16], arguments: args });

/** By file and name, the launch for a problem of n by n, where n is a multiple of 64. */
const launches = {
  tuned: {
    saxpy: (n) => line((n * n) / 16, n * n, 2.5, data(n * n), data(n * n)),
    matmulNaive: (n) => square(n / 16, n, data(n * n), data(n * n), zeros(n * n)),
    matmulBlocked: (n) => square(n / 64, n, data(n * n), data(n * n), zeros(n * n)),
    transpose: (n) => ({ ...square(n / 32, n, data(n * n), zeros(n * n)), block: [32, 8] }),
    reduce: (n) => line(n * n, data(n * n), zeros((n * n) / 256)),
    softmax: (n) => ({ grid: n, block: 32, arguments: [n, data(n * n), zeros(n * n)] }),
    gelu: (n) => line(n * n, data(n * n), zeros(n * n)),
    rotary: (n) => line((n * n) / 2, data(n * n), zeros(n * n)),
    bodies: (n) => line(n * 16, n, data(n * 64), zeros(n * 64)),
    convolve: (n) => square(n / 16, n, data(n * n), data(25), zeros(n * n)),
  },
  held_out: {
    options: (n) => line(n * n, data(n * n), data(n * n).reverse(), zeros(n * n)),
    histogram: (n) => line((n * n) / 16, n * n, data(n * n), zeros(256, Uint32Array)),
    mandelbrot: (n) => square(n / 16, n, zeros(n * n, Uint32Array)),
    nearest: (n) => line(n * 16, n, data(n * 16), zeros(n * 128)),
    cipher: (n) => line((n * n) / 16, zeros(n * n, Uint32Array)),
    heat: (n) => square(n / 16, n, data(n * n, Float64Array), zeros(n * n, Float64Array)),
  },
};

export const kernelFiles = Object.keys(launches);

const pathOf = (file) => join(root, "tests/bench/kernels", `${file}.cu`);

/** A list of { name, isHeldOut, optionsFor(n) }. */
export function kernelsOf(file) {
  return Object.entries(launches[file]).map(([name, make]) => ({
    name,
    isHeldOut: file === "held_out",
    optionsFor: (n) => ({ ...make(n), function: name }),
  }));
}

export const sourceOf = (file) => readFileSync(pathOf(file), "utf8");

export const ourPtx = (file) => compileOrThrow(sourceOf(file), { language: "cuda", target: "ptx" });

export const nvccFlags = ["-O3", "-arch=sm_80", "-ptx"];

export function nvccPtx(file) {
  const nvcc = which("nvcc") ?? ["/usr/local/cuda/bin/nvcc"].find((path) => existsSync(path));
  if (!nvcc) {
    throw new Error("this figure needs nvcc on the path; conda-forge's package cuda-nvcc has it");
  }
  const output = scratchPath("nvcc.ptx");
  runTool(nvcc, [...nvccFlags, pathOf(file), "-o", output]);
  return readFileSync(output, "utf8");
}
