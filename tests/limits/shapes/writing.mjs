// What the shapes are written with.
export const times = (count, make, separator = "\n") =>
  Array.from({ length: count }, (_, index) => make(index)).join(separator);
export const list = (count, make) => times(count, make, ", ");
export const define = (body, name = "f") => `define i32 @${name}(i32 %x) {\n${body}\n}\n`;
export const sumBelow = (count) => ((count * (count - 1)) / 2) | 0;

/** `@twice` doubles its argument, and the optimizer cannot see that. */
export const opaque = `@cell = global i32 2
define i32 @twice(i32 %x) noinline {\n%two = load volatile i32, ptr @cell\n%y = mul i32 %x, %two\nret i32 %y\n}\n`;

/** A shape that is made at this size unless it is given another. */
export const sized = (size, make) => Object.assign((count = size) => make(count), { size });
