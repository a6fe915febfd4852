// Single values of many parts or bits.
import { define, list, sized, sumBelow, times } from "./writing.mjs";

export const valueShapes = {
  "a struct that is built, passed and taken apart": sized(15_000, (count) => ({
    ir: `%Row = type { ${list(count, () => "i32")} }
define i32 @total(%Row %row) noinline {\n%s0 = add i32 0, 0
${times(count, (index) => `%e${index} = extractvalue %Row %row, ${index}\n%s${index + 1} = add i32 %s${index}, %e${index}`)}
ret i32 %s${count}\n}
${define(`%r0 = insertvalue %Row zeroinitializer, i32 99, 1
${times(count, (index) => `%r${index + 1} = insertvalue %Row %r${index}, i32 ${index % 2 ? "%x" : index}, ${index}`)}
%whole = call i32 @total(%Row %r${count})\n%half = call i32 @total(%Row %r${count / 2})
%result = sub i32 %whole, %half\nret i32 %result`)}`,
    expected: 2 * (sumBelow(count / 2) - sumBelow(count / 4)) + (7 * count) / 4,
  })),

  "a vector that is filled lane by lane": sized(20_000, (count) => {
    const type = `<${count} x i32>`;
    const fill = (name, first, value) => `%${name}0 = ${first}
${times(count, (index) => `%${name}${index + 1} = insertelement ${type} %${name}${index}, i32 ${value(index)}, i32 ${index}`)}`;
    return {
      ir: `@lanes = global ${type} zeroinitializer, align 16
${define(`${fill("a", `insertelement ${type} poison, i32 5, i32 0`, (index) => index)}
${fill("b", `load volatile ${type}, ptr @lanes, align 16`, () => "%x")}
%both = add ${type} %a${count}, %b${count / 2}
%result = call i32 @llvm.vector.reduce.add.v${count}i32(${type} %both)\nret i32 %result`)}`,
      expected: sumBelow(count) + (7 * count) / 2,
    };
  }),

  "products and shifts of wide integers": sized(16_000, (bits) => {
    const [type, rounds] = [`i${bits}`, 15];
    let value = BigInt.asUintN(bits, -7n) / 1000003n;
    const seed = value;
    for (let round = 0; round < rounds; round++) {
      const square = BigInt.asUintN(bits, value * value);
      const amount = BigInt(7 * Math.floor((bits * round) / 120) + 7);
      const shifted = [square << amount, square >> amount, BigInt.asIntN(bits, square) >> amount][round % 3];
      value = BigInt.asUintN(bits, (square ^ shifted) + seed);
    }
    return {
      ir: `${define(`%wide = zext i32 %x to ${type}\n%v0 = xor ${type} %wide, ${seed ^ 7n}
${times(
  rounds,
  (round) => `%square${round} = mul ${type} %v${round}, %v${round}
%amount${round} = mul ${type} %wide, ${Math.floor((bits * round) / 120) + 1}
%shifted${round} = ${["shl", "lshr", "ashr"][round % 3]} ${type} %square${round}, %amount${round}
%mixed${round} = xor ${type} %square${round}, %shifted${round}\n%v${round + 1} = add ${type} %mixed${round}, %v0`,
)}
%ones = call ${type} @llvm.ctpop.${type}(${type} %v${rounds})\n%top = lshr ${type} %v${rounds}, ${bits - 16}
%high = shl ${type} %top, 15\n%both = or ${type} %high, %ones\n%result = trunc ${type} %both to i32\nret i32 %result`)}`,
      expected: (Number(value >> BigInt(bits - 16)) << 15) | value.toString(2).replaceAll("0", "").length,
    };
  }),
};
