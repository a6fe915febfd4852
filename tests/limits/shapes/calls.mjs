// Calls that invite much inlining.
import { define, opaque, sized, sumBelow, times } from "./writing.mjs";

/** Each function has one caller, and something to do both before and after its own call. */
const chain = (count, attributes) => ({
  ir: `${opaque}define internal i32 @link0(i32 %x) {\nret i32 %x\n}
${times(
  count,
  (index) => `define internal i32 @link${index + 1}(i32 %x) ${attributes} {\n%own = call i32 @twice(i32 ${index})
%below = call i32 @link${index}(i32 %x)\n%sum = add i32 %below, %own\nret i32 %sum\n}`,
)}
${define(`%result = call i32 @link${count}(i32 %x)\nret i32 %result`)}`,
  expected: 2 * sumBelow(count) + 7,
});

export const callShapes = {
  "a chain of local functions": sized(10_000, (count) => chain(count, "")),

  "a chain of alwaysinline functions": sized(10_000, (count) => chain(count, "alwaysinline")),

  "a chain of local functions that hand on a constant, a pointer and nothing": sized(5000, (count) => {
    const parameters = "(i32 %step, ptr %place, i32 %unused) noinline";
    const link = (index) => `define internal i32 @link${index + 1}${parameters} {
%below = call i32 @link${index}(i32 %step, ptr %place, i32 %unused)\nstore i32 %below, ptr @unread
%sum = add i32 %below, %step\nret i32 %sum\n}`;
    return {
      ir: `@unread = internal global i32 0
define internal i32 @link0${parameters} {\n%value = load i32, ptr %place\nret i32 %value\n}\n${times(count, link)}
${define(`%slot = alloca i32\nstore i32 %x, ptr %slot\n%result = call i32 @link${count}(i32 2, ptr %slot, i32 %x)\nret i32 %result`)}`,
      expected: 2 * count + 7,
    };
  }),

  "an inlined function of many slots and returns": sized(5000, (count) => ({
    ir: `define i32 @read(ptr %place) noinline {\n%value = load volatile i32, ptr %place\nret i32 %value\n}
define internal i32 @pick(i32 %x) alwaysinline {\n${times(count, (index) => `%slot${index} = alloca i32`)}
switch i32 %x, label %arm0 [\n${times(count, (index) => `i32 ${index}, label %arm${index}`)}\n]
${times(count, (index) => `arm${index}:\nstore i32 ${index * 3}, ptr %slot${index}\n%r${index} = call i32 @read(ptr %slot${index})\nret i32 %r${index}`)}
}
${define("%picked = call i32 @pick(i32 %x)\n%result = add i32 %picked, 1\nret i32 %result")}`,
    expected: 22,
  })),
};
