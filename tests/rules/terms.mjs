// What each instruction and function means, as SMT-LIB. It shares nothing with the compiler's own arithmetic.
export const bits = (value, width) => `(_ bv${BigInt.asUintN(width, BigInt(value))} ${width})`;
export const all = (terms) => `(and true ${terms.join(" ")})`;
export const any = (terms) => `(or false ${terms.join(" ")})`;
export const isSet = (term) => `(= ${term} #b1)`;
const asBit = (truth) => `(ite ${truth} #b1 #b0)`;
const differ = (left, right) => `(distinct ${left} ${right})`;
const least = (width) => bits(1n << BigInt(width - 1), width);
const isNegative = (term, width) => `(bvslt ${term} ${bits(0, width)})`;
const extend = (kind, term, by) => `((_ ${kind}_extend ${by}) ${term})`;
const range = (count) => Array.from({ length: count }, (_, index) => index);
const bitAt = (term, index) => isSet(`((_ extract ${index} ${index}) ${term})`);

export const floatSort = (width) => ({ 16: "5 11", 32: "8 24", 64: "11 53" })[width];

/** In the order of their codes, which start at 16. Those below are the floats'. */
const orders = ["=", "distinct", "bvugt", "bvuge", "bvult", "bvule", "bvsgt", "bvsge", "bvslt", "bvsle"];
const [inverses, swaps] = [
  [1, 0, 5, 4, 3, 2, 9, 8, 7, 6],
  [0, 1, 4, 5, 2, 3, 8, 9, 6, 7],
];
const byOrder = (code, choose, otherwise) =>
  orders.reduce((rest, _, index) => `(ite (= ${code} ${bits(16 + index, 8)}) ${choose(index)} ${rest})`, otherwise);
const compare = (code, left, right) => byOrder(code, (index) => `(${orders[index]} ${left} ${right})`, "false");
const recode = (code, choose, otherwise = code) => byOrder(code, (index) => bits(16 + choose(index), 8), otherwise);

/** A float predicate has a bit for each of equal, greater, less and unordered. */
function compareFloats(code, left, right) {
  const outcomes = [...["fp.eq", "fp.gt", "fp.lt"].map((test) => `(${test} ${left} ${right})`)];
  outcomes.push(`(or (fp.isNaN ${left}) (fp.isNaN ${right}))`);
  return any(outcomes.map((outcome, index) => `(and ${bitAt(code, index)} ${outcome})`));
}

const countFrom = (places, term, width) =>
  places.reduceRight(
    (rest, place, count) => `(ite ${bitAt(term, place)} ${bits(count, width)} ${rest})`,
    bits(width, width),
  );
const leadingZeros = (term, width) => countFrom(range(width).reverse(), term, width);

function countOnes(term, width) {
  const narrow = Math.min(width, 8);
  const ones = range(width).map((index) => extend("zero", `((_ extract ${index} ${index}) ${term})`, narrow - 1));
  return extend("zero", `(bvadd ${ones.join(" ")})`, width - narrow);
}

function fits(kind, operation, left, right, width) {
  const by = operation === "bvmul" ? width : 1;
  const exact = `(${operation} ${extend(kind, left, by)} ${extend(kind, right, by)})`;
  return `(= ${exact} ${extend(kind, `(${operation} ${left} ${right})`, by)})`;
}

function funnel(isLeft, [high, low, count], width) {
  const by = extend("zero", `(bvurem ${count} ${bits(width, width)})`, width);
  const moved = `(${isLeft ? "bvshl" : "bvlshr"} (concat ${high} ${low}) ${by})`;
  return isLeft ? `((_ extract ${2 * width - 1} ${width}) ${moved})` : `((_ extract ${width - 1} 0) ${moved})`;
}

const choose = (test) => (a, b) => `(ite (${test} ${a} ${b}) ${a} ${b})`;
const order = (test, a, b, width) =>
  `(ite (= ${a} ${b}) ${bits(0, width)} (ite (${test} ${a} ${b}) ${bits(-1, width)} ${bits(1, width)}))`;

/** `width` is the result's, and `from` the first operand's. A comparison has its predicate's code as a third operand. */
export function meaningOf(name, operands, width, from) {
  const [a, b, c] = operands;
  const rounded = () => `((_ to_fp ${floatSort(width)}) RNE ${a})`;
  const meanings = {
    trunc: () => `((_ extract ${width - 1} 0) ${a})`,
    zext: () => extend("zero", a, width - from),
    sext: () => extend("sign", a, width - from),
    icmp: () => asBit(compare(c, a, b)),
    fcmp: () => asBit(compareFloats(c, a, b)),
    select: () => `(ite ${isSet(a)} ${b} ${c})`,
    fneg: () => `(fp.neg ${a})`,
    fabs: () => `(fp.abs ${a})`,
    fpext: rounded,
    fptrunc: rounded,
    sitofp: rounded,
    uitofp: () => `((_ to_fp_unsigned ${floatSort(width)}) RNE ${a})`,
    smin: () => choose("bvslt")(a, b),
    smax: () => choose("bvsgt")(a, b),
    umin: () => choose("bvult")(a, b),
    umax: () => choose("bvugt")(a, b),
    scmp: () => order("bvslt", a, b, width),
    ucmp: () => order("bvult", a, b, width),
    abs: () => `(ite ${isNegative(a, width)} (bvneg ${a}) ${a})`,
    ctpop: () => countOnes(a, width),
    ctlz: () => leadingZeros(a, width),
    cttz: () => countFrom(range(width), a, width),
    fshl: () => funnel(true, operands, width),
    fshr: () => funnel(false, operands, width),
    "uadd.sat": () => `(ite ${fits("zero", "bvadd", a, b, width)} (bvadd ${a} ${b}) ${bits(-1, width)})`,
    "usub.sat": () => `(ite (bvult ${a} ${b}) ${bits(0, width)} (bvsub ${a} ${b}))`,
    width: () => bits(width, width),
    width_of: () => bits(from, width),
    SMIN: () => least(width),
    SMAX: () => `(bvnot ${least(width)})`,
    log2: () => `(bvsub ${bits(width - 1, width)} ${leadingZeros(a, width)})`,
    sign_bits: () => leadingZeros(`(ite ${isNegative(a, width)} (bvnot ${a}) ${a})`, width),
    is_power_of_2: () => asBit(all([differ(a, bits(0, from)), `(= (bvand ${a} (bvneg ${a})) ${a})`])),
    is_mask: () =>
      asBit(all([differ(a, bits(0, from)), `(= (bvand ${a} (bvadd ${a} ${bits(1, from)})) ${bits(0, from)})`])),
    is_defined: () => "#b1",
    is_variable: () => "#b1",
    inverse: () => recode(a, (index) => inverses[index], `(bvxor ${a} #x0f)`),
    swapped: () =>
      recode(
        a,
        (index) => swaps[index],
        `(bvor (bvand ${a} #x09) (bvshl (bvand ${a} #x02) #x01) (bvlshr (bvand ${a} #x04) #x01))`,
      ),
    as_signed: () => recode(a, (index) => (index >= 2 && index < 6 ? index + 4 : index)),
    as_unsigned: () => recode(a, (index) => (index >= 6 ? index - 4 : index)),
    is_equality: () => asBit(byOrder(a, (index) => index < 2, "false")),
    is_unsigned: () => asBit(byOrder(a, (index) => index >= 2 && index < 6, "false")),
    is_signed: () => asBit(byOrder(a, (index) => index >= 6, "false")),
    holds: () => asBit(compare(a, b, c)),
  };
  const [, sign, checked] = /^([su])(add|sub|mul)_fits$/.exec(name) ?? [];
  if (checked) {
    return asBit(fits(sign === "s" ? "sign" : "zero", `bv${checked}`, a, b, from));
  }
  if (/^f(add|sub|mul|div)$/.test(name)) {
    return `(fp.${name.slice(1)} RNE ${a} ${b})`;
  }
  return meanings[name]?.() ?? `(bv${name} ${a} ${b})`;
}

/** When a flag makes the result poison. */
export function breachOf(flag, name, [a, b], result, width, from) {
  const floats = name === "fcmp" ? [a, b] : [a, b ?? a, result];
  const kind = flag === "nsw" ? "sign" : "zero";
  if (flag === "nsw" || flag === "nuw") {
    const undone = {
      trunc: extend(kind, result, from - width),
      shl: `(${flag === "nsw" ? "bvashr" : "bvlshr"} ${result} ${b})`,
    };
    return name in undone ? differ(undone[name], a) : `(not ${fits(kind, `bv${name}`, a, b, width)})`;
  }
  return {
    exact: () =>
      name.endsWith("div")
        ? differ(`(bv${name[0]}rem ${a} ${b})`, bits(0, width))
        : differ(`(bvshl ${result} ${b})`, a),
    disjoint: () => differ(`(bvand ${a} ${b})`, bits(0, width)),
    nneg: () => isNegative(a, from),
    nnan: () => any(floats.map((term) => `(fp.isNaN ${term})`)),
    ninf: () => any(floats.map((term) => `(fp.isInfinite ${term})`)),
    nsz: () => "false",
  }[flag]();
}

/** When a division has undefined behaviour, though its divisor is not poison. */
export function trapOf(name, [a, b], isDividendPoison, width) {
  const overflows = `(and (= ${b} ${bits(-1, width)}) (or ${isDividendPoison} (= ${a} ${least(width)})))`;
  return any([`(= ${b} ${bits(0, width)})`, ...(name.startsWith("s") ? [overflows] : [])]);
}
