// Random C signatures, as a file of callees and a file of callers. Built by different compilers, the two must agree on
// where every argument and result goes.
import { randomSource } from "./tangled.mjs";

const plainScalars = ["signed char", "unsigned short", "int", "long long", "float", "double", "long double"];
const promoted = { "signed char": "int", "unsigned short": "int", float: "double" };

// gcc 12 has no `_BitInt`.
function scalarsFor(target, peer) {
  const bitIntegers = peer === "clang" ? ["_BitInt(9)", "unsigned _BitInt(40)", "_BitInt(100)", "_BitInt(128)"] : [];
  return [...plainScalars, ...bitIntegers, ...(target.startsWith("armv7") ? [] : ["_Float16", "__int128"])];
}

/** A type has its C name, any declaration, and the paths to its numbers. */
function randomType(random, scalars, name) {
  const scalar = () => random.pick(scalars);
  const kind = random.below(10);
  if (kind < 5) {
    return { name: scalar(), paths: [""] };
  }
  if (kind === 5) {
    const lanes = random.pick([2, 4]);
    const element = random.pick(["int", "float"]);
    const declaration = `typedef ${element} ${name} __attribute__((vector_size(${lanes * 4})));`;
    return { name, declaration, isVector: true, paths: Array.from({ length: lanes }, (_, lane) => `[${lane}]`) };
  }
  const uniform = random.chance(50) && random.pick(["float", "double", "int", "long long"]);
  const fields = Array.from({ length: 1 + random.below(random.chance(15) ? 40 : 4) }, () => uniform || scalar());
  const alignment = random.chance(25) ? `_Alignas(${random.pick([16, 16, 32, 64])}) ` : "";
  const declaration = `typedef struct { ${alignment}${fields.map((type, index) => `${type} f${index};`).join(" ")} } ${name};`;
  const isOverAlignedFloats =
    /32|64/.test(alignment) && fields.every((type) => type === fields[0] && /float|double/i.test(type));
  return { name, declaration, isOverAlignedFloats, paths: fields.map((_, index) => `.f${index}`) };
}

function generateOne(random, scalars, number, canFetch) {
  const types = Array.from({ length: 2 + random.below(14) }, (_, index) =>
    randomType(random, scalars, `T${number}_${index}`),
  );
  const [result, ...all] = types;
  const fixedCount = random.chance(30) ? 1 + random.below(all.length) : all.length;
  const rest = all.slice(fixedCount).filter((type) => !type.isVector && type.name !== "_Float16" && canFetch(type));
  const parameters = [...all.slice(0, fixedCount), ...rest];
  const listed = parameters.slice(0, fixedCount).map((type, index) => `${type.name} a${index}`);
  const prototype = `${result.name} f${number}(${[...listed, ...(rest.length > 0 ? ["..."] : [])].join(", ")})`;
  const fill = (type, variable) => type.paths.map((path) => `${variable}${path} = ${1 + random.below(100)};`).join(" ");
  const show = (type, variable) => type.paths.map((path) => `printf("%d ", (int)${variable}${path});`).join(" ");
  const fetches = rest.map(
    (type, index) => `${type.name} a${fixedCount + index} = va_arg(list, ${promoted[type.name] ?? type.name});`,
  );
  return {
    header: [...types.map((type) => type.declaration ?? ""), `${prototype};`].join("\n"),
    callee: `${prototype} {
      ${rest.length > 0 ? `va_list list; va_start(list, a${fixedCount - 1}); ${fetches.join(" ")} va_end(list);` : ""}
      ${parameters.map((type, index) => show(type, `a${index}`)).join("\n")}
      ${result.name} r; ${fill(result, "r")} return r; }`,
    caller: `{ ${parameters.map((type, index) => `${type.name} a${index}; ${fill(type, `a${index}`)}`).join("\n")}
      ${result.name} r = f${number}(${parameters.map((_, index) => `a${index}`).join(", ")});
      ${show(result, "r")} puts(""); }`,
  };
}

export function generateSignatures(seed, target, peer, count) {
  const random = randomSource(seed);
  // For these, the `va_arg` in clang 22's IR for AArch64 rounds the stack's address up to 32 or 64. The ABI and every
  // caller, clang's too, stop at 16.
  const canFetch = (type) => target !== "aarch64" || !type.isOverAlignedFloats;
  const scalars = scalarsFor(target, peer);
  const cases = Array.from({ length: count }, (_, number) => generateOne(random, scalars, number, canFetch));
  const join = (part) => cases.map((one) => one[part]).join("\n");
  const header = `#include <stdarg.h>\n#include <stdio.h>\n${join("header")}\n`;
  return { callees: header + join("callee"), callers: `${header}int main(void) {\n${join("caller")}\nreturn 0; }\n` };
}
