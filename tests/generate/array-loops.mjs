// Random loops over three arrays, in C with no undefined behaviour however the arrays overlap.
import { randomSource } from "./tangled.mjs";

const integer = (name, bytes, isSigned) => {
  const count = 2 ** (8 * bytes);
  return { name, bytes, least: isSigned ? -count / 2 : 0, most: isSigned ? count / 2 - 1 : count - 1 };
};
const integers = [
  integer("unsigned char", 1, false),
  integer("signed char", 1, true),
  integer("unsigned short", 2, false),
  integer("short", 2, true),
  integer("int", 4, true),
  integer("unsigned", 4, false),
  integer("long long", 8, true),
];
const floats = [
  { name: "float", bytes: 4, isFloat: true },
  { name: "double", bytes: 8, isFloat: true },
];
const [int, unsigned, long] = integers.slice(4);
const fitsInt = ({ least, most }) => least >= int.least && most <= int.most;

/** An integer expression is an `int` or a `long long` between two bounds. */
const bounded = (text, least, most) => ({ text, least, most });
const converted = (text, type) => {
  const value = bounded(`(${type.name})(${text})`, type.least, type.most);
  return type === unsigned ? { ...value, text: `(long long)${value.text}` } : value;
};

class LoopWriter {
  constructor(random) {
    Object.assign(this, random);
    const common = this.pick([...integers, ...integers.slice(0, 5), ...floats, ...floats]);
    this.arrays = ["a", "b", "c"].map((name) => ({
      name,
      type: this.chance(70) ? common : this.pick([...integers, ...floats]),
      stride: this.pick([1, 1, 1, 1, 1, 1, 1, 1, -1, -1, 2, 2, 3, 4, -2]),
      reach: 0,
    }));
    this.locals = [];
    this.usesIndex = this.chance(80);
    // A narrow index may wrap, and then stays lower.
    this.indexForms = [(index) => index];
    if (this.chance(20)) {
      this.indexForms.push((index) => `(${this.pick(["unsigned", "unsigned", "unsigned char"])})(${index})`);
    }
  }

  /** An array has `|stride| * (n - 1) + reach + 1` elements, so the last trip touches its very end. */
  element(array, offset = this.chance(65) ? 0 : this.below(Math.abs(array.stride) + (this.chance(10) ? 9 : 1))) {
    array.reach = Math.max(array.reach, offset);
    if (!this.usesIndex) {
      return `p${array.name}[${offset}]`;
    }
    const index = `${Math.abs(array.stride)} * ${array.stride > 0 ? "i" : "(n - 1 - i)"} + ${offset}`;
    return `${array.name}[${this.pick(this.indexForms)(index)}]`;
  }

  read(array = this.pick(this.arrays)) {
    if (this.chance(4)) {
      return `${array.name}[0]`;
    }
    const isIndirect = this.chance(3) && array.stride === 1 && this.usesIndex;
    return isIndirect ? `${array.name}[i & (${this.whole(0).text})]` : this.element(array);
  }

  wholeLeaf() {
    const array = this.pick(this.arrays);
    const local = this.pick([undefined, ...this.locals.filter(({ type }) => !type.isFloat)]);
    const choice = this.below(10);
    if (choice < 6 && !array.type.isFloat) {
      return converted(this.read(array), array.type);
    }
    if (choice < 8 && local) {
      return converted(local.name, local.type);
    }
    const number = this.pick([1, 2, 3, 7, 100, 127, 128, 255, 256, -1, -128, 32767]);
    return this.pick([bounded("i", 0, 400), bounded("k", 0, 255), bounded(`(${number})`, number, number)]);
  }

  arithmetic(left, right) {
    const operator = this.pick(["+", "+", "-", "*"]);
    const apply = { "+": (x, y) => x + y, "-": (x, y) => x - y, "*": (x, y) => x * y }[operator];
    const corners = [left.least, left.most].flatMap((x) => [right.least, right.most].map((y) => apply(x, y)));
    const exact = bounded(`(${left.text} ${operator} ${right.text})`, Math.min(...corners), Math.max(...corners));
    if (fitsInt(exact)) {
      return exact;
    }
    const [type, cast] = this.chance(75) ? [int, "(unsigned)"] : [long, "(unsigned long long)"];
    return converted(`${cast}${left.text} ${operator} ${cast}${right.text}`, type);
  }

  whole(depth) {
    if (depth <= 0) {
      return this.wholeLeaf();
    }
    const left = this.whole(depth - 1);
    const right = () => this.whole(this.below(depth));
    const either = (text, other) => bounded(text, Math.min(left.least, other.least), Math.max(left.most, other.most));
    const choice = this.below(16);
    if (choice < 5) {
      return this.arithmetic(left, right());
    }
    if (choice < 7) {
      const other = right();
      const type = fitsInt(left) && fitsInt(other) ? int : long;
      return converted(`${left.text} ${this.pick(["&", "|", "^"])} ${other.text}`, type);
    }
    if (choice < 9) {
      const count = this.pick([1, 1, 2, 4, 7, 8, 15, 16]);
      const shifted = (bound) => Math.floor(bound / 2 ** count);
      return bounded(`(${left.text} >> ${count})`, shifted(left.least), shifted(left.most));
    }
    if (choice < 11) {
      const other = right();
      return either(`${this.pick(["MIN", "MAX"])}(${left.text}, ${other.text})`, other);
    }
    if (choice === 11) {
      const other = right();
      return either(`(${this.condition(depth - 1)} ? ${left.text} : ${other.text})`, other);
    }
    if (choice === 12) {
      return converted(left.text, this.pick(integers));
    }
    const magnitude = Math.max(-left.least, left.most);
    if (choice === 13 && magnitude <= int.most) {
      return bounded(`__builtin_abs(${left.text})`, 0, magnitude);
    }
    if (choice === 14 && magnitude <= int.most) {
      const divisor = this.chance(80) ? this.pick([2, 3, 8, 10, 255]) : "d";
      const quotient = `${left.text} ${this.pick(["/", "/", "%"])} ${divisor}`;
      const text = divisor === "d" ? `({ int d = ${right().text}; d ? ${quotient} : 0; })` : `(${quotient})`;
      return bounded(text, -magnitude, magnitude);
    }
    return this.pick([
      () => bounded(`(${this.condition(depth - 1)})`, 0, 1),
      () => bounded(`(${left.text} >> (${right().text} & 7))`, Math.min(left.least, 0), Math.max(left.most, 0)),
      () => converted(`(unsigned)${left.text} << ${this.pick([1, 3, 8, 9])}`, int),
      () => bounded(`MIN(MAX(${left.text}, 0), 255)`, 0, 255),
      () => bounded(`WHOLE(${this.real(depth - 1)})`, -100, 100),
    ])();
  }

  real(depth) {
    const array = this.pick(this.arrays);
    const local = this.pick([undefined, ...this.locals.filter(({ type }) => type.isFloat)]);
    if (depth <= 0) {
      if (array.type.isFloat && this.chance(75)) {
        return this.read(array);
      }
      return local?.name ?? this.pick(["0.5f", "-3.0f", `(${this.pick(floats).name})${this.whole(0).text}`]);
    }
    const [left, right] = [this.real(depth - 1), this.real(this.below(depth))];
    return this.pick([
      () => `(${left} ${this.pick(["+", "-", "*", "/"])} ${right})`,
      () => `(${left} ${this.pick(["+", "-", "*"])} ${right})`,
      () => `${this.pick(["MIN", "MAX"])}(${left}, ${right})`,
      () => `(${this.condition(depth - 1)} ? ${left} : -(${right}))`,
      () => `__builtin_fabsf(${left})`,
    ])();
  }

  condition(depth) {
    const comparesFloats = this.pick(this.arrays).type.isFloat;
    const side = (sideDepth) => (comparesFloats ? this.real(sideDepth) : this.whole(sideDepth).text);
    const test = `${side(depth)} ${this.pick(["<", ">", "<=", ">=", "==", "!="])} ${side(0)}`;
    return this.chance(15) ? `${test} ${this.pick(["&&", "||"])} ${this.condition(0)}` : test;
  }

  valueOf(type) {
    return type.isFloat ? this.real(this.below(3)) : this.whole(this.below(4)).text;
  }

  store() {
    const array = this.chance(80) ? this.arrays[0] : this.pick(this.arrays);
    if (this.chance(60)) {
      const offsets = Array.from({ length: Math.abs(array.stride) }, (_, offset) => offset);
      return offsets.map((offset) => `${this.element(array, offset)} = ${this.valueOf(array.type)};`).join(" ");
    }
    if (this.chance(15)) {
      return `${array.name}[0] ${array.type.isFloat ? "+=" : "^="} ${this.valueOf(array.type)};`;
    }
    return `${this.chance(5) ? `${array.name}[0]` : this.element(array)} = ${this.valueOf(array.type)};`;
  }

  /** Sums of floats are of small whole numbers, which no order rounds. */
  carry(carried) {
    const name = `r${carried.length}`;
    const type = this.pick([...integers, int, int, ...floats]);
    carried.push({ name, type });
    if (type.isFloat) {
      const sum = `{ _Pragma("clang fp reassociate(on)") ${name} ${this.pick(["+=", "-="])} term; }`;
      return `{ signed char term = ${this.whole(1).text}; ${sum} }`;
    }
    const value = `(${type.name})${this.whole(this.below(3)).text}`;
    const wrapping = type.bytes > 4 ? "(unsigned long long)" : "(unsigned)";
    return this.pick([
      `${name} = ${wrapping}${name} + ${value};`,
      `${name} = ${wrapping}${name} ${this.pick(["+", "-", "*", "^", "|", "&"])} ${value};`,
      `${name} = ${this.pick(["MIN", "MAX"])}(${name}, ${value});`,
      `${name} = ${this.pick(["i", "k", "1", value])};`,
    ]);
  }

  statement(carried, depth) {
    const choice = this.below(20);
    if (choice < 3 && depth > 0) {
      const branch = () => `{ ${this.statement(carried, depth - 1)} }`;
      return `if (${this.condition(1)}) ${branch()}${this.chance(50) ? ` else ${branch()}` : ""}`;
    }
    if (choice === 3 && depth > 0) {
      const arm = () => `${this.statement(carried, 0)}${this.chance(80) ? " break;" : ""}`;
      return `switch (${this.whole(0).text} & 3) { case 0: ${arm()} case 2: ${arm()} default: ${arm()} }`;
    }
    return choice < 9 ? this.carry(carried) : this.store();
  }

  write(name) {
    const previous = this.chance(20) ? [{ name: "previous", type: this.pick(this.arrays).type }] : [];
    this.locals.push(...previous);
    const carried = [];
    const body = Array.from({ length: 1 + this.below(3) }, () => this.statement(carried, 2));
    body.push(...previous.map(({ type }) => `previous = ${this.valueOf(type)};`));
    if (this.chance(6)) {
      body.splice(this.below(body.length + 1), 0, "if (i >= k) break;");
    }
    const variables = [...carried, ...previous];
    const qualifier = this.chance(25) ? "restrict " : "";
    const pointers = this.usesIndex ? [] : this.arrays;
    const counter = this.pick(["int", "int", "long", "unsigned", "unsigned long", "short"]);
    const test = this.pick(["trip < n", "trip < n", "trip != n", "trip <= n - 1", "trip < (unsigned long)n"]);
    const lines = [
      `void NAMED(${name})(${this.arrays.map(({ name, type }) => `${type.name} *${qualifier}${name}`).join(", ")}, int n, unsigned char k, long long *out) {`,
      ...variables.map(({ name, type }) => `  ${type.name} ${name} = ${this.pick(["0", "k", "3"])};`),
      ...pointers.map(
        ({ name, type, stride }) => `  ${type.name} *p${name} = ${name}${stride < 0 ? ` + ${-stride} * (n - 1)` : ""};`,
      ),
      `  if (n > 0) for (${counter} trip = 0; ${test}; trip++${pointers.map(({ name, stride }) => `, p${name} += ${stride}`).join("")}) {`,
      `    ${counter.startsWith("unsigned") ? "long" : counter} i = trip;`,
      ...body.map((statement) => `    ${statement}`),
      "  }",
      ...carried.map(({ name }, index) => `  out[${index % 8}] ^= (long long)${name};`),
      ...previous.map(({ type }) => `  out[7] ^= ${type.isFloat ? "WHOLE(previous)" : "previous"};`),
      "}",
    ];
    return { name, text: lines.join("\n"), arrays: this.arrays, mayOverlap: qualifier === "" };
  }
}

const prelude = `#define MIN(x, y) ({ __auto_type p = (x); __auto_type q = (y); p < q ? p : q; })
#define MAX(x, y) ({ __auto_type p = (x); __auto_type q = (y); p > q ? p : q; })
#define WHOLE(x) ({ __auto_type w = (x); w > -100 && w < 100 ? (int)w : 0; })
`;

/** Gives { source, loops }. The source names each function through the macro NAMED. */
export function generateLoops(seed, count) {
  const random = randomSource(seed);
  const loops = Array.from({ length: count }, (_, index) => new LoopWriter(random).write(`loop${index}`));
  return { source: `${prelude}${loops.map(({ text }) => text).join("\n")}\n`, loops };
}
