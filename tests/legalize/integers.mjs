// Every integer operation at one width, with its meaning in BigInt arithmetic.
import { below, cast, fixed, instruction, integer, intrinsic, nameOf, oneOf, typeOf } from "./harness.mjs";

const boolean = integer(1);
const order = (left, right) => BigInt(left > right) - BigInt(left < right);

const least = (left, right) => (order(left, right) < 0n ? left : right);
const most = (left, right) => (order(left, right) > 0n ? left : right);

export const relations = { eq: [0n], ne: [-1n, 1n], lt: [-1n], le: [-1n, 0n], gt: [1n], ge: [0n, 1n] };

export function integerOperations(bits) {
  const type = integer(bits);
  const width = BigInt(bits);
  const amount = {
    ...type,
    draw: () => BigInt(oneOf([0, 1, 31, 32, 33, 63, 64, 65, bits - 1, below(bits), below(bits)]) % bits),
  };
  const digits = (value) => value.toString(2).padStart(bits, "0");
  const operations = [];
  const add = (name, operands, ir, exact, result = type) => operations.push({ name, operands, result, ir, exact });
  // Each also comes with its last operand constant.
  const addBoth = (name, operands, ...rest) => {
    add(name, operands, ...rest);
    add(name, [...operands.slice(0, -1), fixed(type, operands.at(-1).draw())], ...rest);
  };
  const plain = {
    add: (a, b) => a + b,
    sub: (a, b) => a - b,
    mul: (a, b) => a * b,
    and: (a, b) => a & b,
    or: (a, b) => a | b,
    xor: (a, b) => a ^ b,
  };
  for (const [name, exact] of Object.entries(plain)) {
    addBoth(name, [type, type], instruction(name), exact);
  }
  addBoth("shl", [type, amount], instruction("shl"), (a, b) => a << b);

  for (const sign of ["s", "u"]) {
    const read = (value) => (sign === "s" ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value));
    const low = sign === "s" ? -(1n << (width - 1n)) : 0n;
    const clamp = (value) => most(low, least(value, low + (1n << width) - 1n));
    const onNumbers = (exact) => (a, b) => exact(read(a), read(b));
    const division = (exact) => onNumbers((a, b) => (b === 0n || read(a / b) !== a / b ? undefined : exact(a, b)));
    const shift = sign === "s" ? "ashr" : "lshr";
    addBoth(shift, [type, amount], instruction(shift), (a, b) => read(a) >> b);
    for (const [name, exact] of [
      [`${sign}div`, division((a, b) => a / b)],
      [`${sign}rem`, division((a, b) => a % b)],
    ]) {
      addBoth(name, [type, type], instruction(name), exact);
      add(
        name,
        [type, fixed(type, BigInt.asUintN(bits, oneOf([3n, 7n, 10n, -7n, 641n, 8n])))],
        instruction(name),
        exact,
      );
    }
    for (const [relation, outcomes] of Object.entries(relations)) {
      const name = `icmp ${relation === "eq" || relation === "ne" ? "" : sign}${relation}`;
      addBoth(
        name,
        [type, type],
        instruction(name),
        onNumbers((a, b) => BigInt(outcomes.includes(order(a, b)))),
        boolean,
      );
    }
    add(`${sign}min`, [type, type], intrinsic(`${sign}min`), onNumbers(least));
    add(`${sign}max`, [type, type], intrinsic(`${sign}max`), onNumbers(most));
    add(`${sign}cmp`, [type, type], intrinsic(`${sign}cmp`), onNumbers(order), integer(oneOf([2, 8, 32])));
    add(`${sign}shl.sat`, [type, amount], intrinsic(`${sign}shl.sat`), (a, b) => clamp(read(a) << b));
    const scale = below(bits);
    const scaled = (a, b) => (a * b) >> BigInt(scale);
    add(
      `${sign}mul.fix.sat`,
      [type, type],
      intrinsic(`${sign}mul.fix.sat`, `i32 ${scale}`),
      onNumbers((a, b) => clamp(scaled(a, b))),
    );
    add(
      `${sign}mul.fix`,
      [type, type],
      intrinsic(`${sign}mul.fix`, `i32 ${scale}`),
      onNumbers((a, b) => (clamp(scaled(a, b)) === scaled(a, b) ? scaled(a, b) : undefined)),
    );
    for (const name of ["add", "sub", "mul"]) {
      const exact = onNumbers(plain[name]);
      const field = (index) => (a, b) => {
        const pair = `{ ${typeOf(a)}, ${typeOf(a).replace(/i\d+/, "i1")} }`;
        return `%pair = call ${pair} @llvm.${sign}${name}.with.overflow(${a}, ${b})\n%r = extractvalue ${pair} %pair, ${index}`;
      };
      add(`${sign}${name}.with.overflow`, [type, type], field(0), exact);
      addBoth(
        `${sign}${name}.with.overflow`,
        [type, type],
        field(1),
        (a, b) => BigInt(read(exact(a, b)) !== exact(a, b)),
        boolean,
      );
      if (name !== "mul") {
        add(`${sign}${name}.sat`, [type, type], intrinsic(`${sign}${name}.sat`), (a, b) => clamp(exact(a, b)));
      }
    }
    const extension = sign === "s" ? "sext" : "zext";
    for (const wider of [bits + 1 + below(70), 2 ** (Math.floor(Math.log2(bits)) + 1 + below(3))]) {
      add(extension, [type], cast(extension), read, integer(wider));
    }
  }

  const funnels = {
    fshl: (a, b, c) => (((a << width) | b) << (c % width)) >> width,
    fshr: (a, b, c) => ((a << width) | b) >> (c % width),
  };
  for (const [name, exact] of Object.entries(funnels)) {
    const anyAmount = { ...type, draw: () => oneOf([amount, type]).draw() };
    addBoth(name, [type, type, anyAmount], intrinsic(name), exact);
    addBoth(
      `${name} as a rotation`,
      [type, anyAmount],
      (a, c, result) => intrinsic(name)(a, a, c, result),
      (a, c) => exact(a, a, c),
    );
  }
  add("abs", [type], intrinsic("abs", "i1 false"), (a) => most(BigInt.asIntN(bits, a), -BigInt.asIntN(bits, a)));
  add("ctpop", [type], intrinsic("ctpop"), (a) => BigInt(digits(a).replaceAll("0", "").length));
  add("ctlz", [type], intrinsic("ctlz", "i1 false"), (a) => BigInt(bits - digits(a).replace(/^0*/, "").length));
  add("cttz", [type], intrinsic("cttz", "i1 false"), (a) => BigInt(bits - 1 - digits(a).lastIndexOf("1")));
  add("bitreverse", [type], intrinsic("bitreverse"), (a) => BigInt(`0b${[...digits(a)].reverse().join("")}`));
  if (bits % 16 === 0) {
    add("bswap", [type], intrinsic("bswap"), (a) => BigInt(`0b${digits(a).match(/.{8}/g).reverse().join("")}`));
  }
  for (const narrower of bits > 1 ? [1 + below(bits - 1), Math.ceil(bits / 2)] : []) {
    add("trunc", [type], cast("trunc"), (a) => a, integer(narrower));
  }
  addBoth(
    "select",
    [boolean, type, type],
    (c, a, b) => `%r = select ${c}, ${a}, ${b}`,
    (c, a, b) => (c ? a : b),
  );
  add(
    "freeze",
    [type],
    (a) => `%r = freeze ${a}`,
    (a) => a,
  );
  return operations;
}

let callees = 0;

/** A value of any type goes through a call, inside an aggregate, and through a phi and a select. */
export function transport(type) {
  const callee = `@second${callees++}`;
  const pair = `{ i8, ${type.name} }`;
  const support = `define ${pair} ${callee}(i32 %pad, ${type.name} %a, ${type.name} %b) noinline {
    %pair = insertvalue ${pair} zeroinitializer, ${type.name} %b, 1
    ret ${pair} %pair\n}\n`;
  const ir = (c, a, b) => `br ${c}, label %call, label %join
    call:
    %pair = call ${pair} ${callee}(i32 0, ${b}, ${a})
    %got = extractvalue ${pair} %pair, 1
    br label %join
    join:
    %merged = phi ${type.name} [ %got, %call ], [ ${nameOf(b)}, %entry ]
    %r = select ${c}, ${type.name} %merged, ${b}`;
  return {
    name: "call and phi",
    operands: [boolean, type, type],
    result: type,
    ir,
    support,
    exact: (c, a, b) => (c ? a : b),
  };
}
