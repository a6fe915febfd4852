// Long and deep code.
import { define, sized, sumBelow, times } from "./writing.mjs";

export const flowShapes = {
  "a chain of blocks": sized(100_000, (count) => ({
    ir: define(`%v0 = add i32 %x, 0\nbr label %b0
${times(count, (index) => `b${index}:\n%v${index + 1} = add i32 %v${index}, %x\nbr label %b${index + 1}`)}
b${count}:\nret i32 %v${count}`),
    expected: 7 * (count + 1),
  })),

  "a switch of many cases": sized(50_000, (count) => ({
    ir: define(`entry:\nswitch i32 %x, label %join [\n${times(count, (index) => `i32 ${index * 7}, label %c${index}`)}\n]
${times(count, (index) => `c${index}:\n%v${index} = xor i32 %x, ${index}\nbr label %join`)}
join:\n%result = phi i32 [ 0, %entry ]${times(count, (index) => `, [ %v${index}, %c${index} ]`)}\nret i32 %result`),
    expected: 6,
  })),

  "nested loops": sized(3000, (count) => ({
    ir: define(`h0:\n%trips = lshr i32 %x, 2\nbr label %h1
${times(count, (index) => {
  const own = index + 1;
  return `h${own}:\n%i${own} = phi i32 [ 0, %h${index} ], [ %n${own}, %l${own} ]\nbr label %${own < count ? `h${own + 1}` : `l${own}`}`;
})}
${times(count, (index) => {
  const own = count - index;
  return `l${own}:\n%n${own} = add i32 %i${own}, 1\n%c${own} = icmp ult i32 %n${own}, %trips\nbr i1 %c${own}, label %h${own}, label %l${own - 1}`;
})}
l0:\n%result = add i32 %n1, %n${count}\nret i32 %result`),
    expected: 2,
  })),

  "a ladder of exits": sized(30_000, (count) => ({
    ir: define(`%v0 = add i32 %x, 0\nbr label %b0
${times(count, (index) => `b${index}:\n%v${index + 1} = mul i32 %v${index}, %x\n%c${index} = icmp eq i32 %v${index + 1}, 343\nbr i1 %c${index}, label %join, label %b${index + 1}`)}
b${count}:\nbr label %join
join:\n%result = phi i32 [ -1, %b${count} ]${times(count, (index) => `, [ ${index}, %b${index} ]`)}\nret i32 %result`),
    expected: 1,
  })),

  "a row of diamonds over one slot": sized(15_000, (count) => ({
    ir: define(`%slot = alloca i32\nstore i32 0, ptr %slot\nbr label %b0
${times(
  count,
  (
    index,
  ) => `b${index}:\n%c${index} = icmp ugt i32 %x, ${index}\nbr i1 %c${index}, label %t${index}, label %b${index + 1}
t${index}:\n%o${index} = load i32, ptr %slot\n%q${index} = udiv i32 %x, %x\n%n${index} = add i32 %o${index}, %q${index}\nstore i32 %n${index}, ptr %slot\nbr label %b${index + 1}`,
)}
b${count}:\n%result = load i32, ptr %slot\nret i32 %result`),
    expected: 7,
  })),

  "a row of loops": sized(8000, (count) => ({
    ir: `@cells = global [8 x i32] zeroinitializer\n${define(`b0:\nbr label %b1
${times(
  count,
  (index) => `b${index + 1}:\n%i${index} = phi i32 [ 0, %b${index} ], [ %n${index}, %b${index + 1} ]
%p${index} = getelementptr i32, ptr @cells, i32 %i${index}\n%o${index} = load i32, ptr %p${index}\n%s${index} = add i32 %o${index}, 1\nstore i32 %s${index}, ptr %p${index}
%n${index} = add nsw i32 %i${index}, 1\n%c${index} = icmp slt i32 %n${index}, %x\nbr i1 %c${index}, label %b${index + 1}, label %b${index + 2}`,
)}
b${count + 1}:\n%result = load i32, ptr @cells\nret i32 %result`)}`,
    expected: count,
  })),

  "values that all live at once": sized(20_000, (count) => ({
    ir: `@cell = global i32 1\n${define(`${times(count, (index) => `%l${index} = load volatile i32, ptr @cell`)}\n%v0 = add i32 %x, 0
${times(count, (index) => `%v${index + 1} = add i32 %v${index}, %l${index}`)}\nret i32 %v${count}`)}`,
    expected: count + 7,
  })),

  "a chain of calls": sized(10_000, (count) => ({
    ir: `${times(count, (index) => define(`%inner = call i32 @f${index + 1}(i32 %x)\n%sum = add i32 %inner, ${index}\nret i32 %sum`, index ? `f${index}` : "f"))}
${define("ret i32 %x", `f${count}`)}`,
    expected: sumBelow(count) + 7,
  })),

  "a call with many arguments": sized(10_000, (count) => ({
    ir: `define i32 @last(${times(count, (index) => `${index ? "," : ""}i32 %a${index}`)}) noinline {\nret i32 %a${count - 1}\n}
${define(`%result = call i32 @last(${times(count, (index) => `${index ? "," : ""}i32 ${index === count - 1 ? "%x" : index}`)})\nret i32 %result`)}`,
    expected: 7,
  })),

  "a long chain of conditions": sized(30_000, (count) => ({
    ir: define(`%v0 = icmp ne i32 %x, 0
${times(count, (index) => `%m${index} = mul i32 %x, ${2 * index + 3}\n%c${index} = icmp ne i32 %m${index}, 1\n%v${index + 1} = and i1 %v${index}, %c${index}`)}
br i1 %v${count}, label %yes, label %no\nyes:\n%result = udiv i32 49, %x\nret i32 %result\nno:\nret i32 0`),
    expected: 7,
  })),
};
