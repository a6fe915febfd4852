// Turns operations into functions, runs them on a target, and compares each result with the exact one.
//
// A type is { name, bits, lanes?, draw, same? }. An operation is { name, operands, result, ir, exact }: `ir` gets its
// operands as typed text and its result's type, and defines %r; `exact` maps the operands' bits to the result's, or to
// undefined where the result is poison. An operation on whole vectors gets and gives arrays of lanes.
import { join } from "node:path";
import { compileOrThrow, link, machines, root, runTool, scratchPath, tryExecutable } from "../support/index.mjs";
import { hostHasAvx2, tryOnProcessor, x86Processors } from "./processors.mjs";

let state = 1n;

export function randomBits(bits) {
  let value = 0n;
  for (let have = 0; have < bits; have += 32) {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    value = (value << 32n) | (state >> 32n);
  }
  return BigInt.asUintN(bits, value);
}

export const below = (limit) => Number(randomBits(30)) % limit;
export const oneOf = (choices) => choices[below(choices.length)];
export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

export function integer(bits) {
  const draw = () => {
    const power = 1n << BigInt(oneOf([bits - 1, below(bits), 32 * below(Math.ceil(bits / 32))]));
    const size = oneOf([
      0n,
      1n,
      power,
      power - 1n,
      power + 1n,
      randomBits(1 + below(bits)),
      randomBits(bits),
      randomBits(bits),
    ]);
    return BigInt.asUintN(bits, below(3) === 0 ? -size : size);
  };
  return { name: `i${bits}`, bits, draw };
}

export const vector = (element, lanes) => ({ ...element, name: `<${lanes} x ${element.name}>`, lanes, element });

/** A constant operand, which stands in the function's text. */
export const fixed = (type, value) => ({ ...type, value, draw: () => value });

function drawTrial({ operands, exact }) {
  for (let attempt = 0; attempt < 200; attempt++) {
    const inputs = operands.map(({ lanes, draw }) => (lanes ? Array.from({ length: lanes }, draw) : draw()));
    if (inputs.length > 1 && operands[0] === operands[1] && below(8) === 0) {
      inputs[1] = inputs[0];
    }
    const expected = exact(...inputs);
    if (expected !== undefined) {
      return { inputs, expected };
    }
  }
}

/** The operation on each of so many lanes. */
export function acrossLanes(operation, lanes) {
  const draw = () => {
    const trials = Array.from({ length: lanes }, () => drawTrial(operation));
    return (
      trials.every(Boolean) && {
        inputs: operation.operands.map((_, index) => trials.map(({ inputs }) => inputs[index])),
        expected: trials.map(({ expected }) => expected),
      }
    );
  };
  return {
    ...operation,
    operands: operation.operands.map((type) => vector(type, lanes)),
    result: vector(operation.result, lanes),
    draw,
  };
}

export const typeOf = (operand) => operand.match(/^(<.*?>|\S+)/)[0];
export const nameOf = (operand) => operand.slice(typeOf(operand).length + 1);
export const instruction = (name) => (a, b) => `%r = ${name} ${a}, ${nameOf(b)}`;
export const cast = (name) => (a, result) => `%r = ${name} ${a} to ${result}`;

/** The reader completes the intrinsic's name and declares it. */
export function intrinsic(name, ...more) {
  return (...texts) => `%r = call ${texts.at(-1)} @llvm.${name}(${[...texts.slice(0, -1), ...more].join(", ")})`;
}

const bytesOf = ({ bits, lanes = 1 }) => Math.ceil((bits * lanes) / 8);

// An integer may come by truncating a wider one, which leaves garbage above it in its register.
function storedType(type, isDirty) {
  if (!isDirty || !/^i\d/.test((type.element ?? type).name)) {
    return type;
  }
  const wider = integer(type.lanes ? 2 ** Math.ceil(Math.log2(type.bits + 1)) : type.bits + 8 + below(24));
  return type.lanes ? vector(wider, type.lanes) : wider;
}

function define({ operands, result, ir }, stored, number) {
  const lines = [];
  const texts = operands.map((type, index) => {
    if (type.value !== undefined) {
      return `${type.name} ${type.lanes ? `splat (${type.element.name} ${type.value})` : type.value}`;
    }
    const isWider = stored[index].bits > type.bits;
    lines.push(`%${isWider ? "wide" : "v"}${index} = load ${stored[index].name}, ptr %p${index}, align 1`);
    if (isWider) {
      lines.push(`%v${index} = trunc ${stored[index].name} %wide${index} to ${type.name}`);
    }
    return `${type.name} %v${index}`;
  });
  lines.push(ir(...texts, result.name), `store ${result.name} %r, ptr %out, align 1`, "ret void");
  return `define void @f${number}(ptr %p0, ptr %p1, ptr %p2, ptr %out) {\nentry:\n${lines.join("\n")}\n}\n`;
}

function encode(value, type, stored) {
  const padded = (lane) => (randomBits(stored.bits - type.bits) << BigInt(type.bits)) | lane;
  const bits = [value].flat().reduceRight((whole, lane) => (whole << BigInt(stored.bits)) | padded(lane), 0n);
  return Buffer.from(bits.toString(16).padStart(bytesOf(stored) * 2, "0"), "hex").reverse();
}

function agrees(line, expected, { bits, same = (left, right) => left === right }) {
  const found = (lane) => BigInt.asUintN(bits, BigInt(`0x${line}`) >> BigInt(lane * bits));
  return [expected]
    .flat()
    .every((value, lane) => value === undefined || same(found(lane), BigInt.asUintN(bits, value)));
}

const drivers = new Map();

function driverFor(target) {
  if (!drivers.has(target)) {
    const { gcc, gccFlags } = machines[target];
    drivers.set(target, scratchPath("driver.o"));
    runTool(gcc, [...gccFlags, "-w", "-c", join(root, "tests/legalize/driver.c"), "-o", drivers.get(target)]);
  }
  return drivers.get(target);
}

function runOnCpu(assembly, input, target, cpu) {
  const executable = link(assembly, target, [driverFor(target), "-latomic"]);
  if (!(cpu in x86Processors)) {
    return tryExecutable(executable, target, [], { input });
  }
  // qemu reads a whole register for some narrower operands, so it is the host that holds accesses to their bounds.
  const emulated = tryOnProcessor(executable, cpu, ["spare"], { input });
  return emulated.status === 0 && hostHasAvx2 ? tryExecutable(executable, target, [], { input }) : emulated;
}

/**
 * Gives { trials, failures }: how many results were compared, and a line for each operation that got one wrong. A target
 * that driver.c cannot serve brings a `driver` in IR, and a way to `execute` the assembly.
 */
export function check(operations, target, { trials = 12, driver = "", execute = runOnCpu, ...options } = {}) {
  const runs = [];
  const input = [];
  const functions = operations.map((operation, number) => {
    const isDirty = below(2) === 0;
    const stored = operation.operands.map((type) => storedType(type, isDirty));
    const sizes = [0, 1, 2].map((index) => (stored[index] ? bytesOf(stored[index]) : 0));
    const drawn = operation.trials ?? range(1, trials).map(() => (operation.draw ?? drawTrial)(operation));
    for (const trial of drawn.filter(Boolean)) {
      runs.push({ operation, ...trial });
      input.push(Buffer.from(new Uint32Array([number, ...sizes, bytesOf(operation.result)]).buffer));
      input.push(...trial.inputs.map((value, index) => encode(value, operation.operands[index], stored[index])));
    }
    return define(operation, stored, number) + (operation.support ?? "");
  });
  const table = `@cases = constant [${functions.length} x ptr] [${functions.map((_, number) => `ptr @f${number}`)}]\n`;
  const assembly = compileOrThrow(functions.join("") + table + driver, { target, optLevel: 1, passes: "", ...options });
  const { stdout, signal } = execute(assembly, Buffer.concat(input), target, options.cpu);
  const lines = stdout.split("\n").slice(0, -1);
  const failures = new Map();
  const hex = (value) => [value].flat().map((lane) => lane?.toString(16));
  for (const [index, { operation, inputs, expected }] of runs.slice(0, lines.length + 1).entries()) {
    if (index === lines.length || !agrees(lines[index], expected, operation.result)) {
      const title = `${target}: ${operation.name} ${operation.operands.map(({ name }) => name).join(", ")} to ${operation.result.name}`;
      failures.set(
        operation,
        `${title} of ${inputs.map(hex).join(" ")} gives ${lines[index] ?? signal}, not ${hex(expected)}`,
      );
    }
  }
  return { trials: lines.length, failures: [...failures.values()] };
}
