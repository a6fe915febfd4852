// The operations to check for one integer width, one float format or one vector type.
import { floatOperations, formats } from "./floats.mjs";
import { acrossLanes, below, cast, fixed, integer, intrinsic, oneOf, range, vector } from "./harness.mjs";
import { integerOperations, transport } from "./integers.mjs";

export function formatsOf(target) {
  return Object.values(formats).filter(({ name }) => name !== "x86_fp80" || target === "x86-64");
}

export const integerSuite = (bits) => [...integerOperations(bits), transport(integer(bits))];

export function floatSuite(format, target) {
  return [...floatOperations(format, formatsOf(target), [1, 8, 24, 32, 33, 64, 65, 128, 129, 300]), transport(format)];
}

// What moves lanes or combines them.
function wholeVectorOperations(element, scalars, lanes) {
  const type = vector(element, lanes);
  const operations = [transport(type)];
  const add = (name, operands, result, ir, exact) => operations.push({ name, operands, result, ir, exact });
  const variable = { ...integer(oneOf([8, 32, 64])), draw: () => BigInt(below(lanes)) };
  for (const index of [variable, fixed(variable, variable.draw())]) {
    add(
      "extractelement",
      [type, index],
      element,
      (a, at) => `%r = extractelement ${a}, ${at}`,
      (a, at) => a[at],
    );
    add(
      "insertelement",
      [type, element, index],
      type,
      (a, b, at) => `%r = insertelement ${a}, ${b}, ${at}`,
      (a, b, at) => a.with(Number(at), b),
    );
  }
  const random = (count) => range(1, count).map(() => (below(8) === 0 ? -1 : below(lanes * 2)));
  for (const mask of [
    random(lanes),
    random(1 + below(17)),
    range(0, lanes * 2 - 1),
    Array(lanes).fill(0),
    range(0, lanes - 1).reverse(),
  ]) {
    const text = `<${mask.length} x i32> <${mask.map((lane) => `i32 ${lane < 0 ? "poison" : lane}`)}>`;
    add(
      `shuffle ${mask}`,
      [type, type],
      vector(element, mask.length),
      (a, b) => `%r = shufflevector ${a}, ${b}, ${text}`,
      (a, b) => mask.map((lane) => [...a, ...b][lane]),
    );
  }
  const total = element.bits * lanes;
  const packed = (a) => a.reduceRight((whole, lane) => (whole << BigInt(element.bits)) | lane, 0n);
  const otherBits = oneOf(range(1, total).filter((bits) => total % bits === 0 && total / bits <= 64));
  add("bitcast", [type], integer(total), cast("bitcast"), packed);
  add("bitcast", [type], vector(integer(otherBits), total / otherBits), cast("bitcast"), (a) =>
    range(0, total / otherBits - 1).map((lane) => packed(a) >> BigInt(lane * otherBits)),
  );
  const masked = (mask, _inMemory, other) =>
    `%r = call ${type.name} @llvm.masked.load(ptr align 1 %p1, ${mask}, ${other})`;
  if (element.decode && element.bits !== 80) {
    add("masked.load", [vector(integer(1), lanes), type, type], type, masked, (mask, a, other) =>
      mask.map((on, lane) => (on ? a : other)[lane]),
    );
  }
  const reductions = element.decode
    ? ["fadd", "fmul", "minimum", "maximum"]
    : ["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"];
  for (const name of element.name === "ppc_fp128" ? [] : reductions) {
    const { exact } = scalars.find((operation) => operation.name === name);
    const starts = name.startsWith("f");
    const ir = intrinsic(`vector.reduce.${name.endsWith("imum") ? "f" : ""}${name}`);
    add(`reduce ${name}`, starts ? [element, type] : [type], element, ir, (...inputs) =>
      inputs.flat().reduce((a, b) => BigInt.asUintN(element.bits, exact(a, b))),
    );
  }
  return operations;
}

/** `name` is the element's type, as in IR. */
export function vectorSuite(name, lanes, target) {
  const element = formats[name] ?? integer(Number(name.slice(1)));
  const scalars = element.decode
    ? floatOperations(element, formatsOf(target).slice(0, 4), [1, 8, 32, 64])
    : integerOperations(element.bits);
  return [
    ...scalars.map((operation) => acrossLanes(operation, lanes)),
    ...wholeVectorOperations(element, scalars, lanes),
  ];
}
