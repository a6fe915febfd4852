// The scalar idioms that the back end gives shorter forms, and their near misses.
import { below, integer, oneOf, randomBits, range } from "./harness.mjs";

const signed = BigInt.asIntN;
const unsigned = BigInt.asUintN;

function divisibility(bits) {
  const isSigned = below(2) === 0;
  const divisor =
    (1n + randomBits(oneOf([3, 5, bits - 6]))) * oneOf([1n, 1n, 2n, 12n]) * (isSigned ? oneOf([1n, -1n]) : 1n);
  const read = (value) => (isSigned ? signed : unsigned)(bits, value);
  const plain = integer(bits);
  const draw = () =>
    unsigned(
      bits,
      (read(plain.draw()) / divisor + oneOf([0n, 0n, 1n, -1n])) * divisor + oneOf([0n, 0n, 1n, divisor / 2n]),
    );
  const order = oneOf(["eq", "ne"]);
  return {
    name: `divisible by ${divisor}`,
    operands: [{ ...plain, draw }],
    result: integer(1),
    ir: (a) => `%left = ${isSigned ? "srem" : "urem"} ${a}, ${divisor}\n%r = icmp ${order} i${bits} %left, 0`,
    exact: (a) => (divisor === -1n ? undefined : BigInt((read(a) % read(divisor) === 0n) === (order === "eq"))),
  };
}

function membership(bits) {
  const start = oneOf([0n, 40n, -20n, randomBits(bits)]);
  const reach = oneOf([20, 60, 70]);
  const near = () => unsigned(bits, start + BigInt(below(reach)));
  const ranges = range(1, 3 + below(4)).map(() => [near(), BigInt(oneOf([1, 1, 3]))]);
  const isAnd = below(2) === 0;
  const lines = ranges.flatMap(([first, count], index) => [
    `%moved${index} = add i${bits} %v0, ${signed(bits, -first)}`,
    count === 1n
      ? `%is${index} = icmp ${isAnd ? "ne" : "eq"} i${bits} %v0, ${signed(bits, first)}`
      : `%is${index} = icmp ${isAnd ? "uge" : "ult"} i${bits} %moved${index}, ${count}`,
    index === 0
      ? ""
      : `%all${index} = ${oneOf(isAnd ? ["and i1 @, #", "select i1 @, i1 #, i1 false"] : ["or i1 @, #", "select i1 @, i1 true, i1 #"])}`
          .replace("@", index === 1 ? "%is0" : `%all${index - 1}`)
          .replace("#", `%is${index}`),
  ]);
  const draw = () =>
    oneOf([near, () => oneOf(ranges)[0], () => unsigned(bits, oneOf(ranges)[0] + oneOf([32n, 64n, -64n]))])();
  return {
    name: `among ${ranges.join(" ")}`,
    operands: [{ ...integer(bits), draw }],
    result: integer(8),
    ir: () => [...lines, `%r = zext i1 %all${ranges.length - 1} to i8`].join("\n"),
    exact: (a) => BigInt(ranges.some(([first, count]) => unsigned(bits, a - first) < count) !== isAnd),
  };
}

function quotientAndRemainder(bits) {
  const sign = oneOf(["s", "u"]);
  const read = (value) => (sign === "s" ? signed(bits, value) : value);
  const steps = [`%q = ${sign}div i${bits} %v0, %v1`, `%m = ${sign}rem i${bits} %v0, %v1`];
  const between = oneOf(["", "br label %next\nnext:", `store volatile i${bits} %v0, ptr %out, align 1`]);
  return {
    name: "quotient and remainder",
    operands: [integer(bits), integer(bits)],
    result: integer(bits),
    ir: () =>
      `${oneOf([steps, steps.toReversed()]).join(`\n${between}\n`)}\n%twice = shl i${bits} %q, 1\n%r = xor i${bits} %twice, %m`,
    exact: (a, b) => (b === 0n || read(b) === -1n ? undefined : ((read(a) / read(b)) * 2n) ^ (read(a) % read(b))),
  };
}

// Sixteen bytes are written in pieces, in any order and some twice, of constants or of parts of the operand.
function neighbouringStores() {
  const kind = oneOf(["constants", "parts", "reversed"]);
  const pieces = [];
  for (let offset = 0; offset < 16; offset += pieces.at(-1).bytes) {
    const bytes = Math.min(kind === "reversed" ? 1 : oneOf([1, 1, 2, 4]), offset & -offset || 4);
    const shift = below(16) === 0 ? below(57) : kind === "reversed" ? 56 - (offset % 8) * 8 : (offset % 8) * 8;
    pieces.push({
      offset,
      bytes,
      shift: BigInt(shift),
      constant: kind === "constants" || below(16) === 0 ? randomBits(bytes * 8) : undefined,
    });
  }
  pieces.splice(below(pieces.length), 0, ...oneOf([[], [{ offset: below(15), bytes: 2, constant: 0n }]]));
  pieces.push(...pieces.splice(0, below(pieces.length)));
  const lines = pieces.flatMap(({ offset, bytes, shift = 0, constant }, index) => [
    `%at${index} = getelementptr i8, ptr %out, i32 ${offset}`,
    `%down${index} = ${oneOf(["lshr", "lshr", shift < 32 ? "ashr" : "lshr"])} i64 %v0, ${shift}`,
    `%part${index} = trunc i64 ${shift === 0n ? "%v0" : `%down${index}`} to i${bytes * 8}`,
    `store i${bytes * 8} ${constant ?? `%part${index}`}, ptr %at${index}, align 1`,
  ]);
  const written =
    (a) =>
    (whole, { offset, bytes, shift, constant }) =>
      (whole & ~(unsigned(bytes * 8, -1n) << BigInt(offset * 8))) |
      (unsigned(bytes * 8, constant ?? a >> shift) << BigInt(offset * 8));
  return {
    name: `stores of ${kind}`,
    operands: [integer(64)],
    result: integer(128),
    ir: () => [...lines, "%r = load i128, ptr %out, align 1"].join("\n"),
    exact: (a) => pieces.reduce(written(a), 0n),
  };
}

// In these, T is the type, and %n the second operand as an amount to shift by.
const tricks = [
  ["%t = add T %v0, -1\n%r = and T %t, %v0", (a) => a & (a - 1n)],
  ["%t = add T %v0, -1\n%r = xor T %v0, %t", (a) => a ^ (a - 1n)],
  ["%t = sub T 0, %v0\n%r = and T %v0, %t", (a) => a & -a],
  ["%t = xor T %v0, -1\n%r = and T %t, %v1", (a, b) => ~a & b],
  ["%p = shl T 1, %n\n%t = add T %p, -1\n%r = and T %v0, %t", (a, _, n) => a & ((1n << n) - 1n)],
  ["%p = shl T -1, %n\n%t = xor T %p, -1\n%r = and T %t, %v0", (a, _, n) => a & ((1n << n) - 1n)],
  [
    "%p = shl T 1, %n\n%t = and T %p, %v0\n%c = icmp eq T %t, 0\n%r = zext i1 %c to T",
    (a, _, n) => ((a >> n) & 1n) ^ 1n,
  ],
  [
    "%p = lshr T %v0, %n\n%t = and T %p, 1\n%c = icmp ne T %t, 0\n%r = select i1 %c, T %v1, T 7",
    (a, b, n) => ((a >> n) & 1n ? b : 7n),
  ],
  [
    "%c = icmp ult T %v0, %v1\n%t = select i1 %c, T %v0, T %v1\n%u = select i1 %c, T %v1, T %n\n%r = sub T %t, %u",
    (a, b, n) => (a < b ? a - b : b - n),
  ],
  ...["add", "sub", "and"].flatMap((name) =>
    ["eq", "slt", "sgt"].map((order) => [
      `%t = ${name} T %v0, %v1\n%c = icmp ${order} T %t, 0\n%r = select i1 %c, T %n, T %t`,
      (a, b, n, bits) => {
        const value = signed(bits, { add: a + b, sub: a - b, and: a & b }[name]);
        return { eq: value === 0n, slt: value < 0n, sgt: value > 0n }[order] ? n : value;
      },
    ]),
  ),
];

function fromText(bits, [text, exact]) {
  return {
    name: text,
    operands: [integer(bits), integer(bits)],
    result: integer(bits),
    ir: () => `%n = and T %v1, ${bits - 1}\n${text}`.replaceAll("T", `i${bits}`),
    exact: (a, b) => exact(a, b, b % BigInt(bits), bits),
  };
}

export function scalarSuite(rounds) {
  const drawn = range(1, rounds).flatMap(() => [
    divisibility(oneOf([32, 64])),
    membership(oneOf([8, 16, 32, 64])),
    quotientAndRemainder(oneOf([8, 32, 64, 128])),
    neighbouringStores(),
  ]);
  const products = range(3, 82).map((factor) => [`%r = mul T %v0, ${factor}`, (a) => a * BigInt(factor)]);
  return [
    ...drawn,
    ...[32, 64].flatMap((bits) => tricks.map((trick) => fromText(bits, trick))),
    ...products.map((product) => fromText(oneOf([32, 64]), product)),
  ];
}
