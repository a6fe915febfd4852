// Small inputs that ask for too much, and large ones that a careless reader would follow by recursion.
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("\n");
const nested = (open, core, close) => `${open.repeat(100_000)}${core}${close.repeat(100_000)}`;

const doublingTypes = (count) =>
  `%t0 = type { i8, i8 }\n${times(count, (n) => `%t${n + 1} = type { %t${n}, %t${n} }`)}\n`;

const doublingCalls = (callers) => `declare void @work()
define internal void @f0() alwaysinline {\ncall void @work()\nret void\n}
${times(17, (n) => `define internal void @f${n + 1}() alwaysinline {\ncall void @f${n}()\ncall void @f${n}()\nret void\n}`)}
${times(callers, (n) => `define void @g${n}() {\ncall void @f17()\nret void\n}`)}`;

/** Each is refused with a message that matches. */
export const pastLimits = {
  "input size": [() => `; ${"x".repeat(65 << 20)}`, /64 MB/],
  "nesting of types": [() => `@g = external global ${nested("[1 x ", "i8", "]")}`, /200/],
  "nesting of constants": [() => `@g = global ptr ${nested("getelementptr (i8, ptr ", "null", ", i64 1)")}`, /200/],
  "nesting of metadata": [() => `!0 = ${nested("!{", "", "}")}`, /200/],
  "nesting of named types": [
    () =>
      `%t0 = type { i8 }\n${times(50_000, (n) => `%t${n + 1} = type { %t${n} }`)}\n@g = global %t50000 zeroinitializer`,
    /200/,
  ],
  "integer width": [() => "define i1000000 @f(i1000000 %x) {\n%y = mul i1000000 %x, %x\nret i1000000 %y\n}", /16,?384/],
  "vector length": [() => "declare <100000000 x i8> @f()", /65,?536/],
  "length of a number": [() => `@g = global i100000 ${"9".repeat(20_001)}`, /20,?000/],
  "variety of attributes": [() => `declare void @f() ${times(1001, (n) => `"a${n}"`)}`, /1,?000/],
  "memory for constants": [() => times(400, (n) => `@g${n} = global i8388608 -${n + 1}`), /256 MB/],
  "size of a vector argument": [
    () => "define <65536 x i32> @f(<65536 x i32> %v) {\nret <65536 x i32> %v\n}",
    /65536 bits/,
  ],
  "elements of a value": [
    () =>
      `${doublingTypes(60)}define void @f(ptr %p, ptr %q) {\n%v = load %t60, ptr %p\nstore %t60 %v, ptr %q\nret void\n}`,
    /65,?536/,
  ],
  "growth by legalizing": [
    () =>
      `define i16384 @f(i16384 %v0) {\n${times(5000, (n) => `%v${n + 1} = mul i16384 %v${n}, %v0`)}\nret i16384 %v5000\n}`,
    /2000000 instructions/,
  ],
  "growth by inlining": [() => doublingCalls(2000), /growth by inlining: 1000000 instructions/],
};

/** Each compiles. */
export const longChains = {
  metadata: () => `!named = !{!100000}\n!0 = !{}\n${times(100_000, (n) => `!${n + 1} = !{!${n}}`)}`,
  aliases: () => `@a0 = global i8 0\n${times(50_000, (n) => `@a${n + 1} = alias i8, ptr @a${n}`)}`,
  initializers: () =>
    `@a0 = global i8 0\n${times(50_000, (n) => `@a${n + 1} = internal global ptr @a${n}`)}\n@b = global ptr @a50000`,
  addresses: () =>
    `define i8 @f(ptr %p0, i64 %i) {\n${times(50_000, (n) => `%p${n + 1} = getelementptr i8, ptr %p${n}, i64 %i`)}\n%v = load i8, ptr %p50000\nret i8 %v\n}`,
  insertions: () =>
    `define [2 x i8] @f([2 x i8] %v0) {\n${times(50_000, (n) => `%v${n + 1} = insertvalue [2 x i8] %v${n}, i8 1, 0`)}\nret [2 x i8] %v50000\n}`,
  "doubling types": () => `${doublingTypes(40)}@g = global %t40 zeroinitializer`,
};
