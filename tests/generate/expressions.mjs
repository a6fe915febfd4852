// Random expressions over integers of odd widths, floats and vectors. None is poison or has undefined behaviour, and no
// result shows a NaN's bits.

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const floatBits = { half: 16, float: 32, double: 64 };

/** `lanes` is 0 for a scalar. `suffix` is the type as an intrinsic's name spells it. */
export function typeOf(element, lanes = 0) {
  const isFloat = element in floatBits;
  const bits = isFloat ? floatBits[element] : Number(element.slice(1));
  const suffix = `${lanes ? `v${lanes}` : ""}${isFloat ? "f" : "i"}${bits}`;
  return { element, lanes, bits, isFloat, suffix, text: lanes ? `<${lanes} x ${element}>` : element };
}

export const integer = (bits, lanes = 0) => typeOf(`i${bits}`, lanes);

const usualWidths = [8, 16, 32, 32, 32, 64, 64];
const oddWidths = [1, 3, 7, 13, 24, 31, 33, 48, 63, 65, 96, 127, 128, 160];
const integerPredicates = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const floatPredicates = "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une".split(" ");
const floatConstants = "0.0 -0.0 1.0 -1.0 0.5 2.0 3.0 -7.25 0.125 31.0 100.0 1024.0 0.03125".split(" ");

export class ExpressionWriter {
  constructor(random) {
    this.random = random;
    this.lines = [];
    this.declarations = new Set();
    /** The values that dominate the current place, as { name, type }. */
    this.pool = [];
    /** Stack slots, as { name, type }. */
    this.variables = [];
    this.count = 0;
  }

  emit(type, text) {
    const name = `%v${this.count++}`;
    this.lines.push(`  ${name} = ${text}`);
    if (type) {
      this.pool.push({ name, type });
    }
    return name;
  }

  intrinsic(name, type, operands, resultText = type.text) {
    this.declarations.add(`declare ${resultText} @llvm.${name}(${operands.map(([text]) => text).join(", ")})`);
    const list = operands.map((operand) => operand.join(" ")).join(", ");
    return this.emit(type, `call ${resultText} @llvm.${name}(${list})`);
  }

  randomElement(isLane) {
    const { chance, pick } = this.random;
    if (chance(18)) {
      return pick(Object.keys(floatBits));
    }
    return `i${pick(chance(70) ? usualWidths : isLane ? [1, 7, 24] : oddWidths)}`;
  }

  randomType() {
    const lanes = this.random.chance(15) ? this.random.pick([1, 2, 3, 4, 4, 5, 8]) : 0;
    return typeOf(this.randomElement(lanes > 0), lanes);
  }

  splat(type, number) {
    const text = BigInt.asIntN(type.bits, BigInt(number));
    return type.lanes ? `splat (${type.element} ${text})` : `${text}`;
  }

  constant(type) {
    const { below, chance, pick } = this.random;
    if (type.lanes) {
      const lane = () => `${type.element} ${this.constant(typeOf(type.element))}`;
      return chance(50) ? `splat (${lane()})` : `<${times(type.lanes, lane).join(", ")}>`;
    }
    if (type.isFloat) {
      return pick(floatConstants);
    }
    const power = 1n << BigInt(chance(30) ? type.bits - 1 : below(type.bits));
    const large = times(5, () => BigInt(below(2 ** 32))).reduce((sum, word) => (sum << 32n) | word);
    return this.splat(type, pick([0, 1, -1, below(40), -below(9), power, power - 1n, power + 1n, -power, 255, large]));
  }

  binary(opcode, type, left, right) {
    return this.emit(type, `${opcode} ${type.text} ${left}, ${right}`);
  }

  compare(predicate, type, left, right) {
    return this.emit(
      integer(1, type.lanes),
      `${type.isFloat ? "f" : "i"}cmp ${predicate} ${type.text} ${left}, ${right}`,
    );
  }

  select(condition, lanes, type, whenTrue, whenFalse) {
    const test = `${integer(1, lanes).text} ${condition}`;
    return this.emit(type, `select ${test}, ${type.text} ${whenTrue}, ${type.text} ${whenFalse}`);
  }

  cast(opcode, from, value, to) {
    return from.text === to.text ? value : this.emit(to, `${opcode} ${from.text} ${value} to ${to.text}`);
  }

  resize(from, value, to, isSigned) {
    return this.cast(from.bits > to.bits ? "trunc" : isSigned ? "sext" : "zext", from, value, to);
  }

  /** A float's bits, with zero for any NaN. */
  bitsOf(type, value) {
    if (!type.isFloat) {
      return value;
    }
    const clean = this.select(this.compare("uno", type, value, value), type.lanes, type, "zeroinitializer", value);
    return this.cast("bitcast", type, clean, integer(type.bits, type.lanes));
  }

  value(type, depth = 3) {
    const { chance, pick } = this.random;
    const sameType = (other) => other.type.text === type.text;
    const recent = this.pool.slice(-12).filter(sameType);
    if (recent.length > 0 && chance(depth > 0 ? 25 : 65)) {
      return pick(recent).name;
    }
    if (depth <= 0) {
      const variable = pick([...this.variables.filter(sameType), pick(this.variables)]);
      return this.convert(
        variable.type,
        this.emit(variable.type, `load ${variable.type.text}, ptr ${variable.name}`),
        type,
      );
    }
    if (type.bits === 1 && chance(75)) {
      return this.condition(type.lanes, depth - 1);
    }
    if (chance(15)) {
      const from = chance(50) ? typeOf(this.randomElement(type.lanes > 0), type.lanes) : this.randomType();
      return this.convert(from, this.value(from, depth - 1), type);
    }
    if (chance(12)) {
      const lanes = chance(70) ? type.lanes : 0;
      const condition = this.value(integer(1, lanes), depth - 1);
      return this.select(condition, lanes, type, this.operand(type, depth - 1), this.operand(type, depth - 1));
    }
    if (type.lanes && chance(20)) {
      const [left, right] = times(2, () => `${type.text} ${this.value(type, depth - 1)}`);
      const mask = times(type.lanes, () => `i32 ${this.random.below(2 * type.lanes)}`).join(", ");
      return this.emit(type, `shufflevector ${left}, ${right}, <${type.lanes} x i32> <${mask}>`);
    }
    return type.isFloat ? this.floatOperation(type, depth - 1) : this.integerOperation(type, depth - 1);
  }

  operand(type, depth) {
    return this.random.chance(45) ? this.constant(type) : this.value(type, depth);
  }

  condition(lanes, depth) {
    const { chance, pick } = this.random;
    const truth = integer(1, lanes);
    if (depth > 0 && chance(25)) {
      const [first, second] = times(2, () => this.value(truth, depth));
      const sides = chance(50) ? [second, this.splat(truth, 0)] : [this.splat(truth, 1), second];
      return chance(50)
        ? this.binary(pick(["and", "or"]), truth, first, second)
        : this.select(first, lanes, truth, ...sides);
    }
    const known = this.pool.slice(-8).filter(({ type }) => type.lanes === lanes && type.bits > 1);
    const type = known.length > 0 && chance(60) ? pick(known).type : typeOf(this.randomElement(lanes > 0), lanes);
    const left = this.value(type, depth - 1);
    return this.compare(
      pick(type.isFloat ? floatPredicates : integerPredicates),
      type,
      left,
      this.operand(type, depth - 1),
    );
  }

  convert(from, value, to) {
    const { below, chance, pick } = this.random;
    if (from.lanes !== to.lanes && from.lanes) {
      const element = typeOf(from.element);
      const reduction = `vector.reduce.${pick(["add", "xor", "or", "umax", "smin"])}.${from.suffix}`;
      const scalar =
        !from.isFloat && from.bits % 8 === 0 && chance(40)
          ? this.intrinsic(reduction, element, [[from.text, value]])
          : this.emit(element, `extractelement ${from.text} ${value}, i32 ${below(from.lanes)}`);
      return this.convert(element, scalar, to);
    }
    if (from.lanes !== to.lanes) {
      const lane = `${to.element} ${this.convert(from, value, typeOf(to.element))}`;
      return this.emit(to, `insertelement ${to.text} ${this.constant(to)}, ${lane}, i32 ${below(to.lanes)}`);
    }
    if (from.isFloat === to.isFloat) {
      const floatCast = from.bits > to.bits ? "fptrunc" : "fpext";
      return from.isFloat ? this.cast(floatCast, from, value, to) : this.resize(from, value, to, chance(50));
    }
    const word = integer(pick([8, 16, 32, 64]), to.lanes);
    if (to.isFloat) {
      return this.cast(pick(["sitofp", "uitofp"]), word, this.resize(from, value, word, chance(50)), to);
    }
    if (chance(40)) {
      return this.resize(integer(from.bits, from.lanes), this.bitsOf(from, value), to, false);
    }
    const name = `${pick(["fptosi", "fptoui"])}.sat.${word.suffix}.${from.suffix}`;
    return this.resize(word, this.intrinsic(name, word, [[from.text, value]]), to, chance(50));
  }

  floatOperation(type, depth) {
    const { chance, pick } = this.random;
    const left = this.value(type, depth);
    if (chance(70)) {
      return this.binary(pick(["fadd", "fsub", "fmul", "fdiv"]), type, left, this.operand(type, depth));
    }
    const name = pick(["fneg", "fabs", "sqrt", "floor", "ceil", "trunc", "minimum", "maximum"]);
    if (name === "fneg") {
      return this.emit(type, `fneg ${type.text} ${left}`);
    }
    const others = name.endsWith("imum") ? [[type.text, this.operand(type, depth)]] : [];
    return this.intrinsic(`${name}.${type.suffix}`, type, [[type.text, left], ...others]);
  }

  integerOperation(type, depth) {
    const { below, chance, pick } = this.random;
    const left = this.value(type, depth);
    const kind = below(100);
    if (kind < 50 || type.bits === 1) {
      return this.binary(pick(["add", "add", "sub", "mul", "and", "or", "xor"]), type, left, this.operand(type, depth));
    }
    if (kind < 66) {
      const limit = this.splat(type, type.bits);
      const amount = chance(70)
        ? this.splat(type, below(type.bits))
        : this.binary("urem", type, this.value(type, 0), limit);
      return this.binary(pick(["shl", "lshr", "ashr"]), type, left, amount);
    }
    if (kind < 74) {
      const right = this.operand(type, depth);
      const isUnsafe = this.compare(
        "ult",
        type,
        this.binary("add", type, right, this.splat(type, 1)),
        this.splat(type, 2),
      );
      const divisor = this.select(isUnsafe, type.lanes, type, this.splat(type, 3), right);
      return this.binary(pick(["udiv", "sdiv", "urem", "srem"]), type, left, divisor);
    }
    if (kind < 82) {
      // Operands of under half the width cannot wrap, so the promise is true.
      const half = integer(Math.floor((type.bits - 1) / 2), type.lanes);
      const isSigned = chance(50);
      const narrowed = (value) => this.resize(half, this.resize(type, value, half), type, isSigned);
      const opcode = isSigned ? `${pick(["add", "sub", "mul"])} nsw` : `${pick(["add", "mul"])} nuw nsw`;
      return this.binary(opcode, type, narrowed(left), narrowed(this.operand(type, depth)));
    }
    return this.integerIntrinsic(type, [type.text, left], [type.text, this.operand(type, depth)]);
  }

  integerIntrinsic(type, left, right) {
    const { pick } = this.random;
    const call = (name, ...operands) => this.intrinsic(`${name}.${type.suffix}`, type, operands);
    const withOverflow = () => {
      const pair = `{ ${type.text}, ${integer(1, type.lanes).text} }`;
      const name = `${pick(["sadd", "uadd", "ssub", "usub", "umul"])}.with.overflow.${type.suffix}`;
      const both = this.intrinsic(name, undefined, [left, right], pair);
      const flag = this.emit(integer(1, type.lanes), `extractvalue ${pair} ${both}, 1`);
      return this.select(flag, type.lanes, type, right[1], this.emit(type, `extractvalue ${pair} ${both}, 0`));
    };
    return pick([
      () => call(pick(["smin", "smax", "umin", "umax"]), left, right),
      () => call(pick(["sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"]), left, right),
      () => call(pick(["abs", "ctlz", "cttz"]), left, ["i1", "false"]),
      () => call(type.bits % 16 === 0 ? pick(["bswap", "ctpop", "bitreverse"]) : "ctpop", left),
      () => call(`${pick(["scmp", "ucmp"])}.${type.suffix}`, left, right),
      // LLVM, which is the oracle, fails on wider funnel shifts.
      () =>
        type.bits > 64
          ? left[1]
          : call(pick(["fshl", "fshr"]), left, pick([left, right]), [type.text, this.operand(type, 0)]),
      withOverflow,
    ])();
  }
}
