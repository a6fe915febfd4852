// Every float operation that has one right answer, with its meaning in exact rational arithmetic.
// A number is a JavaScript NaN or infinity, or else { negative, top, bottom }, a fraction of BigInts.
import { below, cast, instruction, integer, intrinsic, oneOf, randomBits } from "./harness.mjs";
import { relations } from "./integers.mjs";

const length = (value) => value.toString(2).length;
const isSpecial = (value) => typeof value === "number";
const isNegative = (value) => (isSpecial(value) ? value < 0 : value.negative);
const signedTop = ({ negative, top }) => (negative ? -top : top);
const fraction = (top, bottom = 1n, negative = top < 0n) => ({ negative, top: top < 0n ? -top : top, bottom });
const scale = ({ negative, top, bottom }, power) =>
  power < 0 ? { negative, top, bottom: bottom << BigInt(-power) } : { negative, top: top << BigInt(power), bottom };
// Where an operand is special, only the others' signs and zeros matter.
const sketch = (value) => (isSpecial(value) ? value : (value.negative ? -1 : 1) * Number(value.top > 0n));
const fromSketch = (value) => (value === 0 ? fraction(0n, 1n, Object.is(value, -0)) : value);
const negate = (a) => (isSpecial(a) ? -a : { ...a, negative: !a.negative });

function sum(a, b) {
  if (isSpecial(a) || isSpecial(b)) {
    return sketch(a) + sketch(b);
  }
  const top = signedTop(a) * b.bottom + signedTop(b) * a.bottom;
  return fraction(top, a.bottom * b.bottom, top === 0n ? a.negative && b.negative : top < 0n);
}

const product = (a, b) =>
  isSpecial(a) || isSpecial(b)
    ? sketch(a) * sketch(b)
    : fraction(a.top * b.top, a.bottom * b.bottom, a.negative !== b.negative);
const quotient = (a, b) =>
  isSpecial(a) || isSpecial(b) || b.top === 0n
    ? fromSketch(sketch(a) / sketch(b))
    : product(a, { ...b, top: b.bottom, bottom: b.top });

function remainder(a, b) {
  if (isSpecial(a) || Number.isNaN(b) || b.top === 0n) {
    return Number.NaN;
  }
  return isSpecial(b) ? a : fraction((a.top * b.bottom) % (b.top * a.bottom), a.bottom * b.bottom, a.negative);
}

// Good to 200 bits, with a last bit that says whether it is exact.
function squareRoot(a) {
  if (isSpecial(a) || a.negative || a.top === 0n) {
    return fromSketch(Math.sqrt(sketch(a)));
  }
  const square = (a.top * a.bottom) << 400n;
  let root = 1n << BigInt(Math.ceil(length(square) / 2));
  while (root * root > square) {
    root = (root + square / root) / 2n;
  }
  return fraction(root * 2n + BigInt(root * root !== square), a.bottom << 201n);
}

function order(a, b) {
  const difference = a === b && !Number.isNaN(a) ? 0 : sketch(sum(a, negate(b)));
  return Number.isNaN(difference) ? undefined : BigInt(Math.sign(difference));
}

// Whether the magnitude goes up, from twice the fraction's numerator, its denominator, the integer part and the sign.
const roundings = {
  trunc: () => false,
  floor: (twice, _bottom, _whole, negative) => negative && twice > 0n,
  ceil: (twice, _bottom, _whole, negative) => !negative && twice > 0n,
  round: (twice, bottom) => twice >= bottom,
  roundeven: (twice, bottom, whole) => twice + (whole & 1n) > bottom && twice >= bottom,
};
roundings.rint = roundings.nearbyint = roundings.roundeven;

function toWhole({ negative, top, bottom }, mode) {
  const whole = top / bottom;
  return fraction(whole + BigInt(roundings[mode]((top % bottom) * 2n, bottom, whole, negative)), 1n, negative);
}

function binaryFormat(name, precision, exponentBits, explicit = 0) {
  const place = precision - 1 + explicit;
  const bits = place + exponentBits + 1;
  const special = 2 ** exponentBits - 1;
  const bias = special >> 1;
  const one = 1n << BigInt(precision - 1);
  const assemble = (negative, field, rest) =>
    (BigInt(negative) << BigInt(bits - 1)) |
    (BigInt(field) << BigInt(place)) |
    (explicit && field ? one : 0n) |
    (rest % one);
  const decode = (value) => {
    const negative = value >> BigInt(bits - 1) === 1n;
    const field = Number(value >> BigInt(place)) & special;
    if (field === special) {
      return value % one ? Number.NaN : negative ? -Infinity : Infinity;
    }
    return scale(fraction((value % one) + (field ? one : 0n), 1n, negative), Math.max(field, 1) - bias - precision + 1);
  };
  const encode = (value) => {
    if (isSpecial(value)) {
      return assemble(value < 0, special, Number.isNaN(value) ? one / 2n : 0n);
    }
    const guess = length(value.top) - length(value.bottom);
    const scaled = scale(value, -guess);
    const power = Math.max(scaled.top < scaled.bottom ? guess - 1 : guess, 1 - bias);
    const { top } = toWhole(scale(value, precision - 1 - power), "roundeven");
    const field = top === 0n ? 0 : power + bias - 1 + Number(top / one);
    return assemble(value.negative, Math.min(field, special), field >= special ? 0n : top);
  };
  const draw = () => {
    const near = (spread) => Math.min(Math.max(bias + below(spread * 2) - spread, 0), special - 1);
    const field = oneOf([
      0,
      1,
      special - 1,
      special,
      below(special),
      near(3),
      near(3),
      near(3),
      near(20),
      near(70),
      near(150),
      near(300),
    ]);
    const kept = 1 + below(precision - 1);
    const rest = oneOf([
      0n,
      one - 1n,
      randomBits(precision),
      randomBits(precision),
      randomBits(kept) << BigInt(precision - 1 - kept),
    ]);
    return assemble(below(2), field, field === special && rest % one ? rest | (one / 2n) : rest);
  };
  const same = (found, expected) =>
    found === expected || (Number.isNaN(decode(found)) && Number.isNaN(decode(expected)));
  const classOf = (value) => {
    const number = decode(value);
    const size = isSpecial(number)
      ? 3
      : number.top === 0n
        ? 0
        : Math.min(Number(value >> BigInt(place)) & special, 1) + 1;
    return Number.isNaN(number) ? 1 : isNegative(number) ? 5 - size : 6 + size;
  };
  return { name, bits, precision, decode, encode, draw, same, classOf };
}

const double = binaryFormat("double", 53, 11);

// Its operands stay clear of overflow and underflow, and its results are held to 100 bits.
const pairOfDoubles = {
  name: "ppc_fp128",
  bits: 128,
  decode(value) {
    const [high, low] = [BigInt.asUintN(64, value), value >> 64n].map(double.decode);
    return isSpecial(high) || low.top === 0n ? high : sum(high, low);
  },
  encode(value) {
    const high = double.encode(value);
    return isSpecial(double.decode(high))
      ? high
      : high | (double.encode(sum(value, negate(double.decode(high)))) << 64n);
  },
  draw() {
    const value = scale(fraction(randomBits(oneOf([106, 106, 106, 60, 8, 0])), 1n, below(2) === 0), below(140) - 130);
    return pairOfDoubles.encode(below(12) === 0 ? oneOf([Number.NaN, Infinity, -Infinity]) : value);
  },
  same(foundBits, expectedBits) {
    const [found, expected] = [foundBits, expectedBits].map(pairOfDoubles.decode);
    if (isSpecial(found) || isSpecial(expected) || expected.top === 0n) {
      return Object.is(sketch(found), sketch(expected));
    }
    const error = quotient(sum(found, negate(expected)), expected);
    return error.top << 100n <= error.bottom;
  },
};

export const formats = {
  half: binaryFormat("half", 11, 5),
  bfloat: binaryFormat("bfloat", 8, 8),
  float: binaryFormat("float", 24, 8),
  double,
  x86_fp80: binaryFormat("x86_fp80", 64, 15, 1),
  fp128: binaryFormat("fp128", 113, 15),
  ppc_fp128: pairOfDoubles,
};

/** `others` are the formats, and `widths` the integers, to convert to and from. */
export function floatOperations(type, others, widths) {
  const operations = [];
  const isPair = type === pairOfDoubles;
  const add = (name, operands, ir, meaning, result = type) => {
    const exact = (...inputs) => {
      const value = meaning(...inputs.map((input, index) => operands[index].decode?.(input) ?? input));
      return value === undefined || !result.encode ? value : result.encode(value);
    };
    operations.push({ name, operands, result, ir, exact });
  };
  const arithmetic = { fadd: sum, fsub: (a, b) => sum(a, negate(b)), fmul: product, fdiv: quotient, frem: remainder };
  for (const [name, meaning] of Object.entries(arithmetic)) {
    add(name, [type, type], instruction(name), meaning);
  }
  for (const [relation, outcomes] of [...Object.entries(relations), ["", []]]) {
    for (const unordered of [false, true]) {
      const name = `fcmp ${relation ? (unordered ? "u" : "o") + relation : unordered ? "uno" : "ord"}`;
      const holds = (outcome) =>
        outcome === undefined ? unordered : relation ? outcomes.includes(outcome) : !unordered;
      add(name, [type, type], instruction(name), (a, b) => BigInt(holds(order(a, b))), integer(1));
    }
  }
  const withSign = (a, negative) => (isNegative(a) === negative ? a : negate(a));
  add("fneg", [type], (a) => `%r = fneg ${a}`, negate);
  add("fabs", [type], intrinsic("fabs"), (a) => withSign(a, false));
  add("copysign", [type, type], intrinsic("copysign"), (a, b) =>
    Number.isNaN(b) ? undefined : withSign(a, isNegative(b)),
  );
  add("sqrt", [type], intrinsic("sqrt"), squareRoot);
  add("fma", [type, type, type], intrinsic("fma"), (a, b, c) => sum(product(a, b), c));
  for (const mode of Object.keys(roundings)) {
    add(mode, [type], intrinsic(mode), (a) => (isSpecial(a) ? a : toWhole(a, mode)));
  }
  for (const [side, wanted] of [
    ["min", -1n],
    ["max", 1n],
  ]) {
    const extreme = (a, b) => ((order(a, b) || (isNegative(a) ? -1n : 1n)) === wanted ? a : b);
    const number = (a, b) => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : extreme(a, b));
    add(`${side}imum`, [type, type], intrinsic(`${side}imum`), (a, b) =>
      order(a, b) === undefined ? Number.NaN : extreme(a, b),
    );
    add(`${side}imumnum`, [type, type], intrinsic(`${side}imumnum`), number);
    add(`${side}num`, [type, type], intrinsic(`${side}num`), (a, b) => (order(a, b) === 0n ? undefined : number(a, b)));
  }
  for (const classes of isPair ? [] : [below(1024), below(1024)]) {
    const exact = (a) => BigInt((classes >> type.classOf(a)) & 1);
    operations.push({
      name: `is.fpclass ${classes}`,
      operands: [type],
      result: integer(1),
      ir: intrinsic("is.fpclass", `i32 ${classes}`),
      exact,
    });
  }
  for (const other of others.filter(({ bits }) => bits !== type.bits)) {
    const name = other.bits < type.bits ? "fptrunc" : "fpext";
    add(
      name,
      [type],
      cast(name),
      (a) =>
        other === pairOfDoubles && type.bits > 64 && Math.abs(length(a.top ?? 1n) - length(a.bottom ?? 1n)) > 900
          ? undefined
          : a,
      other,
    );
  }
  for (const bits of widths) {
    for (const sign of ["s", "u"]) {
      const low = sign === "s" ? -(1n << BigInt(bits - 1)) : 0n;
      const high = low + (1n << BigInt(bits)) - 1n;
      const whole = (a) =>
        isSpecial(a) ? (Number.isNaN(a) ? undefined : a < 0 ? low - 1n : high + 1n) : signedTop(toWhole(a, "trunc"));
      const clamp = (value = 0n) => (value < low ? low : value > high ? high : value);
      add(`${sign}itofp`, [integer(bits)], cast(`${sign}itofp`), (a) =>
        fraction(sign === "s" ? BigInt.asIntN(bits, a) : a),
      );
      add(
        `fpto${sign}i`,
        [type],
        cast(`fpto${sign}i`),
        (a) => (clamp(whole(a)) === whole(a) ? whole(a) : undefined),
        integer(bits),
      );
      add(`fpto${sign}i.sat`, [type], intrinsic(`fpto${sign}i.sat`), (a) => clamp(whole(a)), integer(bits));
    }
  }
  return operations;
}
