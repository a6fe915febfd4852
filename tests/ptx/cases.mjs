// A launch for each kernel of tests/ptx/kernels, and what a CPU makes of the same inputs.
//
// `expected` maps the position of a buffer to its contents afterwards. `tolerance` is relative to the largest of them.
import assert from "node:assert/strict";
import { randomSource } from "../generate/tangled.mjs";

const { below: random } = randomSource(6);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const small = (count, spread = 9) => times(count, () => random(spread * 2 + 1) - spread);
const [f32, f64, i32, u32, u8] = [Float32Array, Float64Array, Int32Array, Uint32Array, Uint8Array].map(
  (Type) => (values) => new Type(values),
);
const maskOf = (holds) => sum(times(32, (lane) => (holds(lane) ? 2 ** lane : 0)));
const fibonacci = (index) => (index < 2 ? index : fibonacci(index - 1) + fibonacci(index - 2));
const bitsOf = (value) => (value >>> 0).toString(2).padStart(32, "0");

const classic = {
  saxpy(x = small(300), y = small(300)) {
    const expected = { 3: y.map((value, index) => 2.5 * x[index] + value) };
    return { grid: 2, block: 64, arguments: [300, 2.5, f32(x), f32(y)], expected };
  },
  tiledProduct(size = 20, a = small(size * size), b = small(size * size)) {
    const cell = (row, column) => sum(times(size, (step) => a[row * size + step] * b[step * size + column]));
    const expected = { 2: times(size * size, (index) => cell(Math.floor(index / size), index % size)) };
    return { grid: [2, 2], block: [16, 16], arguments: [f32(a), f32(b), f32(size * size), size], expected };
  },
  shuffleReduction: (values = small(333, 1000)) => ({
    grid: 3,
    block: 128,
    arguments: [i32(values), i32(1), values.length],
    expected: { 1: [sum(values)] },
  }),
  histogram: (bytes = times(1000, () => random(256))) => ({
    grid: 3,
    block: 96,
    arguments: [u8(bytes), u32(256), bytes.length],
    expected: { 1: times(256, (bin) => bytes.filter((byte) => byte === bin).length) },
  }),
  stencil(width = 13, height = 10, cells = small(width * height)) {
    const clamp = (value, size) => Math.min(Math.max(value, 0), size - 1);
    const around = (x, y) =>
      [1, 2, 1, 2, -12, 2, 1, 2, 1].map(
        (weight, at) =>
          weight * cells[clamp(y + Math.floor(at / 3) - 1, height) * width + clamp(x + (at % 3) - 1, width)],
      );
    const expected = { 1: cells.map((_, index) => sum(around(index % width, Math.floor(index / width)))) };
    return { grid: [2, 2], block: [8, 8], arguments: [f32(cells), f32(cells.length), width, height], expected };
  },
  scan: (values = small(200)) => ({
    grid: 2,
    block: 100,
    sharedBytes: 400,
    arguments: [i32(values), i32(200)],
    expected: { 1: values.map((_, index) => sum(values.slice(index - (index % 100), index + 1))) },
  }),
  transpose: () => ({
    grid: [2, 2],
    block: [8, 8],
    arguments: [f64(times(256, (index) => index / 3)), f64(256), 16],
    expected: { 1: times(256, (index) => ((index % 16) * 16 + (index >> 4)) / 3) },
  }),
  bitonicSort: (values = small(128, 500)) => ({
    block: 128,
    arguments: [i32(values)],
    expected: { 0: values.toSorted((left, right) => left - right) },
  }),
  sparseProduct(lengths = times(50, () => random(12)), x = small(40)) {
    const starts = times(51, (row) => sum(lengths.slice(0, row)));
    const [columns, values] = [times(starts[50], () => random(40)), small(starts[50])];
    const row = (index) =>
      sum(times(lengths[index], (at) => values[starts[index] + at] * x[columns[starts[index] + at]]));
    const buffers = [i32(starts), i32(columns), f32(values), f32(x), f32(50)];
    return { block: 64, arguments: [...buffers, 50], expected: { 4: times(50, row) } };
  },
  collatz() {
    const steps = (number) => (number === 1 ? 0 : 1 + steps(number % 2 === 0 ? number / 2 : 3 * number + 1));
    return { grid: 2, block: 48, arguments: [u32(96)], expected: { 0: times(96, (index) => steps(index + 1)) } };
  },
  attraction(bodies = times(19, () => small(4))) {
    const pull = (own, other, axis) =>
      ((other[axis] - own[axis]) * other[3]) / (1 + sum(times(3, (side) => (other[side] - own[side]) ** 2))) ** 1.5;
    const pulls = bodies.flatMap((own) => [
      ...times(3, (axis) => sum(bodies.map((other) => pull(own, other, axis)))),
      0,
    ]);
    return { block: 19, arguments: [f32(bodies.flat()), f32(76), 19], expected: { 1: pulls }, tolerance: 1e-5 };
  },
};

const features = {
  structs: () => ({
    block: 15,
    arguments: ["{u64=0,i32=3,i32=5,i32=7,i16=-2}", i32(15)],
    expected: { 1: times(15, (own) => [3, 5, 7][own % 3] * -2 + 9 * own + (own % 5 === 2 ? 403 : 303)) },
  }),
  printing: () => ({
    grid: 2,
    block: 2,
    arguments: [-(2n ** 40n)],
    printed: ["block 0:  0.00 -1099511627776 a 0xff %", "block 1:  0.25 -1099511627776 b 0xff %"],
  }),
  atomics(all = times(74, Number)) {
    const bytes = times(3, (place) => (7 * all.filter((own) => own % 3 === place).length) & 255);
    return {
      grid: 2,
      block: 37,
      arguments: [i32([0, 0, 0, 0, 0, -1, 0, 0]), u32(3), new BigUint64Array(2), f32(1), f64(1), u8(8)],
      expected: {
        0: [-sum(all), -53, 53, 2 ** 20 - 1, all.reduce((bits, own) => bits ^ (own * own), 0), -128, 5 * 73, 5],
        1: [4, 6, all.reduce((value) => (Math.imul(value, 3) + 1) >>> 0, 0)],
        2: [BigInt(sum(all.map((own) => 2 ** (own % 50)))), 2n ** 64n - 1n],
        3: [sum(all) / 2],
        4: [sum(all) / 4],
        5: [...bytes, 0, 0, 0, 74000 & 255, (74000 >> 8) & 255],
      },
    };
  },
  spinLock: () => ({ grid: 2, block: 40, arguments: [i32(1), i32(1)], expected: { 0: [0], 1: [160] } }),
  votes() {
    const row = (own, first = own & ~31) => [
      ...[maskOf((lane) => (first + lane) % 3 === 0), first === 0 ? 1 : 2, 13, 2, ((own & ~7) + 3) * 7],
      ...[own % 16 < 2 ? own : own - 2, 3 * (own ^ 5), maskOf((lane) => (first + lane) >> 2 === own >> 2)],
      ...[sum(times(32, (lane) => first + lane)), own % 2 === 1 ? 0 : own % 32 === 30 ? own : own + 2],
    ];
    return { block: 64, arguments: [u32(640)], expected: { 0: times(64, row).flat() } };
  },
  halves: (values = times(24, (index) => index / 4 - 2)) => ({
    block: 24,
    arguments: [f32(values), f32(24), new Uint16Array(2)],
    // The second is the bits of 24.
    expected: { 1: values.map((x) => (x * x + 0.5) / 4), 2: [0x4e00, 0] },
  }),
  vectors: (values = times(8, () => small(4)), pixels = times(8, () => times(4, () => random(256)))) => ({
    block: 8,
    arguments: [f32(values.flat()), f32(32), u8(pixels.flat()), i32(16)],
    expected: {
      1: values.flatMap(([x, y, z, w]) => [w, z * 2, y, x + 1]),
      3: pixels.flatMap(([x, y, z, w]) => [x + y, z - w]),
    },
  }),
  calls: () => ({
    block: 40,
    arguments: [i32(40)],
    expected: {
      0: times(40, (own) => [fibonacci, (x) => x * 2, (x) => x * x][own % 3](own % 11) + fibonacci(own % 4)),
    },
  }),
  copies(bytes = times(40, () => random(256))) {
    const row = (own) => [7, ...bytes.slice(own, own + 29), ...Array(10).fill(7)].copyWithin(3, 0, 20);
    return { block: 5, arguments: [u8(bytes), u8(200), 29], expected: { 1: times(5, row).flat() } };
  },
  wideIntegers(words = times(31, (index) => BigInt.asUintN(64, 0x9e3779b97f4a7c15n ** BigInt(index + 1)))) {
    const row = (own, product = words[own] * words[own + 1]) => {
      const mixed = (product >> BigInt(own * 4)) + (product % (words[0] | 1n));
      return [mixed, mixed >> 64n].map((word) => BigInt.asUintN(64, word));
    };
    const buffers = [new BigUint64Array(words), new BigUint64Array(60)];
    return { block: 30, arguments: buffers, expected: { 1: times(30, row).flat() } };
  },
  switches(values = small(45, 1e9)) {
    const arms = {
      0: (x) => bitsOf(x).replaceAll("0", "").length,
      1: Math.clz32,
      2: (x) => Number.parseInt([...bitsOf(x)].reverse().join(""), 2),
      3: (x) => x / 7,
      4: (x) => Number((BigInt(x) ** 2n) >> 32n),
      5: (x) => Buffer.from(i32([x]).buffer).readInt32BE(),
      7: (x) => 32 - bitsOf(x).lastIndexOf("1"),
    };
    const expected = { 0: values.map((x, own) => (arms[own % 9]?.(x) ?? x % own) | 0) };
    return { block: 45, arguments: [i32(values)], expected };
  },
  assembly: () => ({ block: 40, arguments: [u32(40)], expected: { 0: times(40, (own) => own + (own % 2) * 1000) } }),
  nearOrFar: (values = small(50)) => ({
    block: 50,
    arguments: [i32(values), i32(50), i32(1)],
    expected: { 1: values.map((value, own) => (own < 32 ? -(own ^ 1) : value)), 2: [18] },
  }),
};

const mathematical = {
  softmax(rows = times(3, () => small(70, 40).map((value) => value / 4))) {
    const shares = rows.flatMap((row) => row.map((value) => Math.exp(value) / sum(row.map(Math.exp))));
    return {
      grid: 3,
      block: 32,
      arguments: [f32(rows.flat()), f32(210), 70],
      expected: { 1: shares },
      tolerance: 1e-6,
    };
  },
  activations(values = times(64, (index) => index / 4 - 8)) {
    const { tanh, log, abs, sin, cos, hypot } = Math;
    const results = values.map(
      (x) => (x * (1 + tanh(0.8 * x))) / 2 + log(1 + abs(x) ** 1.5) + sin(x) * cos(x) + hypot(x, 1),
    );
    return { block: 64, arguments: [f32(values), f32(64)], expected: { 1: results }, tolerance: 1e-6 };
  },
};

/** By file, a list of { name, options, ... }. */
export const kernelCases = Object.fromEntries(
  Object.entries({ classic, features, mathematical }).map(([file, makers]) => [
    file,
    Object.entries(makers).map(([name, make]) => {
      const { expected = {}, tolerance = 0, printed = [], ...options } = make();
      return { name, options: { ...options, function: name }, expected, tolerance, printed };
    }),
  ]),
);

/** clang's level, and our options. */
export const kernelSettings = [
  ["-O2", {}],
  ["-O2", { disable: ["unique-def"] }],
  ["-O0", {}],
  ["-O0", { disable: ["unique-def"] }],
  ["-O0", { optLevel: 0 }],
];

/** The files that llc can compile. */
export const filesForLlc = ["classic", "features"];

export function checkLaunch({ name, expected, tolerance, printed }, result) {
  assert.deepEqual(result.diagnostics, [], name);
  // Blocks may print in any order.
  assert.deepEqual(result.output.split("\n").slice(0, -1).sort(), printed, name);
  for (const [position, values] of Object.entries(expected)) {
    const found = Array.from(result.buffers[position]);
    const slack = tolerance * Math.max(...values.map((value) => Math.abs(Number(value))));
    const isWrong = (value, index) => found[index] !== value && !(slack > 0 && Math.abs(found[index] - value) <= slack);
    const wrong = values.findIndex(isWrong);
    assert.equal(found.length, values.length, name);
    assert.equal(wrong, -1, `${name}: element ${wrong} of buffer ${position} is ${found[wrong]}, not ${values[wrong]}`);
  }
}
