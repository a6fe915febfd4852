// What the legalizer recognizes in whole vectors, and the near misses that it must leave alone: random expressions in the
// shapes of the idioms, and shuffles in the shapes of instructions.
import { formats } from "./floats.mjs";
import { below, integer, oneOf, randomBits, range, vector } from "./harness.mjs";

const unsigned = BigInt.asUintN;
const signed = BigInt.asIntN;

/** Builds IR on vectors of so many lanes. A node is { bits, name, at }, where `at(inputs, lane)` is its exact value. */
function builder(lanes) {
  const lines = [];
  const typeOf = (bits) => `<${lanes} x i${bits}>`;
  const typed = ({ bits, name }) => `${typeOf(bits)} ${name}`;
  const define = (bits, text, at) => {
    lines.push(`%t${lines.length} = ${text}`);
    return { bits, name: `%t${lines.length - 1}`, at: (inputs, lane) => unsigned(bits, at(inputs, lane)) };
  };
  const constants = (bits, values) => ({
    bits,
    name: `<${values.map((value) => `i${bits} ${signed(bits, value)}`)}>`,
    at: (_inputs, lane) => unsigned(bits, values[lane]),
  });
  const constant = (bits, value) => constants(bits, Array(lanes).fill(BigInt(value)));
  const arithmetic = {
    add: (a, b) => a + b,
    sub: (a, b) => a - b,
    mul: (a, b) => a * b,
    and: (a, b) => a & b,
    or: (a, b) => a | b,
    xor: (a, b) => a ^ b,
    shl: (a, b) => a << b,
    lshr: (a, b) => a >> b,
    ashr: (a, b, bits) => signed(bits, a) >> b,
    umin: (a, b) => (a - b < 0n ? a : b),
    umax: (a, b) => (a - b > 0n ? a : b),
    smin: (a, b, bits) => (signed(bits, a) < signed(bits, b) ? a : b),
    smax: (a, b, bits) => (signed(bits, a) > signed(bits, b) ? a : b),
  };
  return {
    lines,
    typed,
    constant,
    constants,
    input: (index, bits) => ({ bits, name: `%v${index}`, at: (inputs, lane) => inputs[index][lane] }),
    apply(name, a, other) {
      const b = other.bits ? other : constant(a.bits, other);
      const text = /^[su]m/.test(name)
        ? `call ${typeOf(a.bits)} @llvm.${name}(${typed(a)}, ${typed(b)})`
        : `${name} ${typed(a)}, ${b.name}`;
      return define(a.bits, text, (...place) => arithmetic[name](a.at(...place), b.at(...place), a.bits));
    },
    abs: (a) =>
      define(a.bits, `call ${typeOf(a.bits)} @llvm.abs(${typed(a)}, i1 false)`, (...place) =>
        signed(a.bits, a.at(...place)) < 0n ? -a.at(...place) : a.at(...place),
      ),
    resize(a, bits, isSigned) {
      const name = bits < a.bits ? "trunc" : isSigned ? "sext" : "zext";
      const at = (...place) => (isSigned ? signed(a.bits, a.at(...place)) : a.at(...place));
      return bits === a.bits ? a : define(bits, `${name} ${typed(a)} to ${typeOf(bits)}`, at);
    },
    less: (a, b, isSigned) =>
      define(1, `icmp ${isSigned ? "slt" : "ult"} ${typed(a)}, ${b.name}`, (...place) => {
        const [left, right] = [a, b].map(({ at }) => (isSigned ? signed(a.bits, at(...place)) : at(...place)));
        return left < right ? 1n : 0n;
      }),
    select: (mask, a, b) =>
      define(a.bits, `select ${typed(mask)}, ${typed(a)}, ${typed(b)}`, (...place) =>
        (mask.at(...place) ? a : b).at(...place),
      ),
    splat(a) {
      const scalar = define(a.bits, `extractelement ${typed(a)}, i32 0`, () => 0n);
      const first = define(
        a.bits,
        `insertelement ${typeOf(a.bits)} poison, i${a.bits} ${scalar.name}, i32 0`,
        () => 0n,
      );
      const text = `shufflevector ${typed(first)}, ${typeOf(a.bits)} poison, <${lanes} x i32> zeroinitializer`;
      return define(a.bits, text, (inputs) => a.at(inputs, 0));
    },
  };
}

const mostly = (usual, other) => (below(4) === 0 ? other : usual);

/** Each gets the builder, and `a` and `b`, which are `narrow` bits extended to `wide`, and `c`, which is `wide` bits. */
const idioms = {
  average: ({ apply }, { a, b, shiftRight }) =>
    apply(
      shiftRight,
      oneOf([
        () => apply("add", apply("add", a, mostly(1, 2)), b),
        () => apply("add", apply("add", a, b), 1),
        () => apply("add", a, b),
      ])(),
      1,
    ),
  "high product": ({ apply }, { a, b, narrow, shiftRight }) =>
    apply(shiftRight, apply("mul", a, b), narrow + mostly(0, below(narrow) - 1)),
  product: ({ apply }, { a, b }) => apply("mul", a, b),
  "product of halves": ({ apply }, { c, wide, a }) =>
    apply(
      "mul",
      oneOf([
        () => apply("and", c, 2n ** BigInt(wide / 2) - 1n),
        () => apply("ashr", apply("shl", c, wide / 2), wide / 2),
        () => apply("lshr", c, wide / 2 + below(2)),
      ])(),
      a,
    ),
  "extended product": ({ apply, resize }, { a, b, narrow, wide, isSigned }) =>
    resize(apply("mul", resize(a, narrow * 2), resize(b, narrow * 2)), wide, mostly(isSigned, !isSigned)),
  sum: ({ apply }, { a, b }) => apply(oneOf(["add", "sub"]), a, b),
  "sum of products"({ apply, splat }, { a, b, c, narrow }) {
    const factor = () => oneOf([() => a, () => b, () => splat(a), () => signed(narrow + below(2), randomBits(64))])();
    const first = apply("mul", a, factor());
    return apply("add", below(2) === 0 ? first : apply("add", c, first), apply("mul", oneOf([a, b]), factor()));
  },
  extension: (_, { a }) => a,
  difference: ({ apply, abs }, { a, b }) => abs(apply("sub", a, b)),
  "extended difference": ({ apply, abs, resize }, { a, b, narrow, wide }) =>
    resize(abs(apply("sub", resize(a, narrow * 2), resize(b, narrow * 2))), wide, below(2)),
  spread: ({ apply }, { a, c, isSigned }) =>
    apply("sub", apply(isSigned ? "smax" : "umax", a, c), apply(mostly(isSigned, !isSigned) ? "smin" : "umin", a, c)),
  clamp({ apply }, { a, b, c, narrow, isSigned }) {
    const most = 2n ** BigInt(isSigned ? narrow - 1 : narrow) - mostly(1n, 0n);
    const steps = [
      (value) => apply("smax", value, isSigned ? -(2n ** BigInt(narrow - 1)) : mostly(0, -1)),
      (value) => apply(oneOf(["smin", "umin"]), value, most),
    ];
    const chosen = oneOf([steps, steps.toReversed(), steps, [steps[0]], [steps[1]]]);
    return chosen.reduce((value, step) => step(value), below(3) === 0 ? apply(oneOf(["add", "sub"]), a, b) : c);
  },
  "shift by one amount": ({ apply, splat }, { c, a, wide }) =>
    apply(oneOf(["shl", "lshr", "ashr"]), c, splat(apply("and", a, wide - 1))),
  "shift by constants"({ apply, constants, resize }, { c, narrow, wide, lanes }) {
    const bits = oneOf([narrow, wide]);
    const amounts = range(1, oneOf([2, 3, lanes])).map(() => BigInt(below(bits)));
    const shifted = apply(
      oneOf(["shl", "lshr", "ashr"]),
      resize(c, bits),
      constants(
        bits,
        range(1, lanes).map(() => oneOf(amounts)),
      ),
    );
    return resize(shifted, wide);
  },
  count: ({ apply, less, resize }, { a, b, c, narrow, wide, isSigned }) =>
    apply(oneOf(["add", "sub"]), c, resize(less(resize(a, narrow), resize(b, narrow), isSigned), wide)),
  "masked step"({ apply, less, select, constant }, { a, b, c, wide, isSigned }) {
    const mask = less(apply("add", c, randomBits(wide)), mostly(constant(wide, randomBits(wide)), b), isSigned);
    const stepped = apply(
      oneOf(["add", "sub", "or", "xor", "and"]),
      ...oneOf([
        [c, a],
        [a, c],
      ]),
    );
    return select(
      mask,
      ...oneOf([
        [stepped, c],
        [c, stepped],
      ]),
    );
  },
};

function drawIdiom(name, lanes) {
  const [narrow, wide] = oneOf([
    [8, 16],
    [8, 32],
    [8, 32],
    [16, 32],
    [16, 32],
    [32, 64],
    [16, 64],
    [8, 64],
  ]);
  const build = builder(lanes);
  const isSigned = below(2) === 0;
  const extended = (index) => build.resize(build.input(index, narrow), wide, below(8) === 0 ? !isSigned : isSigned);
  const a = extended(0);
  const b = oneOf([
    () => extended(1),
    () => extended(1),
    () => extended(1),
    () => build.constant(wide, (isSigned ? signed : unsigned)(narrow + below(2), randomBits(wide))),
    () => build.splat(extended(1)),
  ])();
  const shiftRight = mostly(isSigned, !isSigned) ? "ashr" : "lshr";
  let value = idioms[name](build, { a, b, c: build.input(2, wide), narrow, wide, isSigned, shiftRight, lanes });
  const ending = name === "clamp" ? "narrow" : oneOf(["narrow", "wide", "total", "running total"]);
  if (ending === "narrow") {
    value = build.resize(value, mostly(narrow, wide / 2));
  }
  const operands = [narrow, narrow, wide].map((bits) => vector(integer(bits), lanes));
  const each = (inputs) => range(0, lanes - 1).map((lane) => value.at(inputs, lane));
  const title = `${name} (${build.lines.join("; ")}; ${ending})`;
  const type = `<${lanes} x i${value.bits}>`;
  if (!ending.endsWith("total")) {
    const ir = () => [...build.lines, `%r = bitcast ${build.typed(value)} to ${type}`].join("\n");
    return {
      name: title,
      operands,
      result: vector(integer(value.bits), lanes),
      ir,
      exact: (...inputs) => each(inputs),
    };
  }
  // Three trips of a loop, from a start in the first lane.
  const loop = [
    `%start = insertelement ${type} zeroinitializer, i${wide} 5, i32 0`,
    "br label %loop\nloop:",
    `%sum = phi ${type} [%start, %entry], [%next, %loop]`,
    "%trip = phi i32 [0, %entry], [%trips, %loop]",
    ...build.lines,
    `%next = add ${type} %sum, ${value.name}`,
    "%trips = add i32 %trip, 1\n%done = icmp eq i32 %trips, 3\nbr i1 %done, label %end, label %loop\nend:",
  ];
  const isRunning = ending === "running total";
  const total = `%r = call i${wide} @llvm.vector.reduce.add(${type} ${isRunning ? "%next" : value.name})`;
  return {
    name: title,
    operands,
    result: integer(wide),
    ir: () => [...(isRunning ? loop : build.lines), total].join("\n"),
    exact: (...inputs) => each(inputs).reduce((sum, lane) => sum + lane * (isRunning ? 3n : 1n), isRunning ? 5n : 0n),
  };
}

export function idiomSuite(rounds) {
  return range(1, rounds).flatMap(() =>
    Object.keys(idioms).map((name) => drawIdiom(name, oneOf([2, 4, 4, 6, 8, 8, 16, 16, 32]))),
  );
}

/** Each gets the lanes of an operand and of 128 bits, and gives a mask. */
const maskShapes = [
  (count) => range(1, count).map(() => below(count * 2)),
  (count) => range(1, count).map(() => below(count)),
  (count) => range(0, count - 1).map((lane) => lane + count * below(2)),
  (count) => Array(count).fill(mostly(0, below(count * 2))),
  (count) => range(0, count - 1).reverse(),
  (count) => {
    const start = below(count * 2);
    return range(0, count - 1).map((lane) => (start + lane) % (count * 2));
  },
  // The same in each 128 bits, in groups of lanes.
  (count, narrow) => {
    const group = Math.min(oneOf([1, 2, 4, 8]), narrow, count);
    const sources = oneOf([1, 2]);
    const picks = range(1, narrow).map(() => group * below(Math.min(narrow, count) / group) + count * below(sources));
    return range(0, count - 1).map(
      (lane) => (picks[Math.floor((lane % narrow) / group)] + (lane % group) + lane - (lane % narrow)) % (count * 2),
    );
  },
  // Shifts within groups, which the second operand fills.
  (count) => {
    const group = Math.min(oneOf([2, 4, 8, 16]), count);
    const distance = below(group * 2) - group;
    return range(0, count - 1).map(
      (lane) => (Math.floor(((lane % group) + distance) / group) === 0 ? lane + distance : count) % (count * 2),
    );
  },
  (count) => {
    const stride = oneOf([2, 3, 4].filter((candidate) => (count * 2) % candidate === 0));
    const start = below(stride);
    return range(0, (count * 2) / stride - 1).map((lane) => start + lane * stride);
  },
  (count) => {
    const stride = oneOf([2, 3, 4].filter((candidate) => (count * 2) % candidate === 0));
    return range(0, count * 2 - 1).map((lane) => Math.floor(lane / stride) + ((lane % stride) * count * 2) / stride);
  },
];

const elementOf = (name) => (formats[name] ? { ...integer(formats[name].bits), name } : integer(Number(name.slice(1))));

export function shuffleSuite(rounds) {
  return range(1, rounds).flatMap(() =>
    ["i8", "i16", "i32", "i64", "float", "double"].flatMap((name) =>
      maskShapes.map((shape, index) => {
        const element = elementOf(name);
        const narrow = 128 / element.bits;
        const count = Math.max(
          2,
          narrow * oneOf(index >= maskShapes.length - 2 ? [0.5, 1, 1.5, 2, 3, 4, 6] : [0.5, 1, 1, 2, 2]),
        );
        const gaps = oneOf([0, 0, 1, 3]);
        const mask = shape(count, narrow).map((lane) => (below(6) < gaps ? -1 : Math.floor(lane)));
        const type = vector(element, count);
        const isZero = below(4) === 0;
        const text = `<${mask.length} x i32> <${mask.map((lane) => `i32 ${lane < 0 ? "poison" : lane}`)}>`;
        return {
          name: `shuffle ${mask}${isZero ? " with zeros" : ""}`,
          operands: [type, type],
          result: vector(element, mask.length),
          ir: (a, b) => `%r = shufflevector ${a}, ${isZero ? `${type.name} zeroinitializer` : b}, ${text}`,
          exact: (a, b) => mask.map((lane) => [...a, ...(isZero ? b.map(() => 0n) : b)][lane]),
        };
      }),
    ),
  );
}

/** Masks from comparisons, as bits and as conditions of stores. */
export function maskSuite(lanesChoices) {
  return lanesChoices.flatMap((lanes) =>
    [8, 16, 32, 64].flatMap((bits) => {
      const type = vector(integer(bits), lanes);
      const mask = `<${lanes} x i1> %mask`;
      const shift = BigInt(bits - 1);
      const operation = (name, result, lines, exact) => ({
        name,
        operands: [type, type],
        result,
        ir: (a) => [`%mask = icmp slt ${a}, zeroinitializer`, ...lines].join("\n"),
        exact: (a, b) =>
          exact(
            a.map((lane) => lane >> shift),
            a,
            b,
          ),
      });
      return [
        operation("signs to bits", integer(lanes), [`%r = bitcast ${mask} to i${lanes}`], (signs) =>
          signs.reduceRight((word, sign) => word * 2n + sign, 0n),
        ),
        operation("any sign", integer(1), [`%r = call i1 @llvm.vector.reduce.or(${mask})`], (signs) =>
          BigInt(signs.includes(1n)),
        ),
        operation("every sign", integer(1), [`%r = call i1 @llvm.vector.reduce.and(${mask})`], (signs) =>
          BigInt(!signs.includes(0n)),
        ),
        operation(
          "bits to a mask",
          type,
          [
            `%word = bitcast ${mask} to i${lanes}`,
            `%other = xor i${lanes} %word, 1`,
            `%back = bitcast i${lanes} %other to <${lanes} x i1>`,
            `%r = sext <${lanes} x i1> %back to ${type.name}`,
          ],
          (signs) => signs.map((sign, lane) => -(lane === 0 ? sign ^ 1n : sign)),
        ),
        operation(
          "masked store",
          type,
          [
            `store ${type.name} %v1, ptr %out, align 1`,
            `call void @llvm.masked.store(${type.name} %v0, ptr align 1 %out, ${mask})`,
            `%r = load ${type.name}, ptr %out, align 1`,
          ],
          (signs, a, b) => signs.map((sign, lane) => (sign ? a : b)[lane]),
        ),
      ];
    }),
  );
}
