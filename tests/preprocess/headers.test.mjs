// Our headers against glibc's, on each CPU. gcc compiles one probe twice, and must make the same data of it: once with
// its own headers, and once as our preprocessor gives it with ours.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { machines } from "../support/machines.mjs";
import { runTool, scratchFile, scratchPath } from "../support/tools.mjs";
import { ourHeaders, ourTokens, preprocess, systemFolders } from "./tokens.mjs";

const headers = readdirSync(ourHeaders, { recursive: true }).filter(
  (name) => name.endsWith(".h") && !/^(internal|cuda)/.test(name),
);
// gcc 12 lacks the first, and the others would change what the probe's words mean.
const probed = headers.filter((name) => !["stdckdint.h", "iso646.h", "stdnoreturn.h", "tgmath.h"].includes(name));
const includes = (names) => names.map((name) => `#include <${name}>\n`).join("");

function gcc(target, source, ...flags) {
  const { gcc: program, gccFlags } = machines[target];
  return runTool(program, [
    ...gccFlags,
    "-std=gnu17",
    "-fno-pic",
    ...flags,
    "-S",
    "-o-",
    scratchFile("probe.c", source),
  ]);
}

function withOurHeaders(source, target, flags = []) {
  const { tokens, problems } = preprocess(source, { target, flags });
  assert.deepEqual(problems, []);
  return tokens.join(" ").replaceAll(";", ";\n");
}

const typeNames = ["_Bool", "float", "double", "long double", "char", "signed char", "unsigned char"].concat(
  ["short", "int", "long", "long long"].flatMap((name) => [name, `unsigned ${name}`]),
);
const typeNumber = (value) => `_Generic(${value}, ${typeNames.map((name, i) => `${name}: ${i}`).join()}, default: -1)`;

/** Pairs of a name and a constant expression, for all that the headers declare. */
function factsOf(target) {
  const source = scratchFile("all.c", withOurHeaders(includes(probed), target));
  const flags = [...machines[target].clangFlags, "-w", "-fsyntax-only", "-Xclang", "-ast-dump=json"];
  const declarations = JSON.parse(runTool("clang-22", [...flags, source])).inner.filter((node) => !node.isImplicit);
  const facts = [];
  const isPublic = (name) => name && !name.startsWith("__");
  for (const [index, { kind, name, inner = [] }] of declarations.entries()) {
    if (kind === "FunctionDecl" || kind === "VarDecl") {
      facts.push([`symbol_${name}`, `&${name}`]);
    } else if (kind === "EnumDecl") {
      facts.push(...inner.map((constant) => [`value_${constant.name}`, `(int)${constant.name}`]));
    } else if (kind === "TypedefDecl" && isPublic(name) && name !== "FILE") {
      facts.push([`size_${name}`, `sizeof(${name})`], [`alignment_${name}`, `_Alignof(${name})`]);
      facts.push([`type_${name}`, typeNumber(`*(${name} *)0`)]);
    } else if (kind === "RecordDecl" && inner.some((field) => isPublic(field.name))) {
      const type = name ? `struct ${name}` : declarations[index + 1].name;
      facts.push([`struct_size_${index}`, `sizeof(${type})`]);
      for (const field of inner) {
        facts.push([`offset_${index}_${field.name}`, `offsetof(${type}, ${field.name})`]);
        facts.push([`type_${index}_${field.name}`, typeNumber(`((${type} *)0)->${field.name}`)]);
      }
    }
  }
  const text = probed.map((name) => readFileSync(join(ourHeaders, name), "utf8")).join("");
  for (const [, name, parameters] of text.matchAll(/^#define (_?[A-Z]\w+)(\(value\))? /gm)) {
    const use = parameters ? `${name}(1)` : name;
    if (/_INITIALIZER$/.test(name)) {
      facts.push([`value_${name}`, name, `${name.replace("INITIALIZER", "t").toLowerCase()}`]);
    } else if (!/_FLAG_INIT$|^MB_CUR_MAX$|^FLT16_|_NORM_MAX$/.test(name)) {
      facts.push([`value_${name}`, use], [`type_${name}`, typeNumber(use)]);
    }
  }
  return new Map(facts.map(([name, value, type = `__typeof__(${value})`]) => [name, `${type} ${name} = ${value};`]));
}

/** Each variable's data, by its name. Runs of zeros are left out, since they are cut where a struct's members are. */
function dataOf(assembly) {
  const variables = assembly.matchAll(
    /^(\w+):\n((?:\t\.(?:byte|[a-z]*word|value|short|long|quad|zero|space|string|ascii).*\n)+)/gm,
  );
  return Object.fromEntries([...variables].map(([, name, data]) => [name, data]));
}

for (const target of Object.keys(machines)) {
  test(`constants, layouts and symbols are glibc's on ${target}`, () => {
    const facts = factsOf(target);
    const probe = includes(probed) + [...facts.values()].join("\n");
    const [ours, theirs] = [withOurHeaders(probe, target), probe].map((source) => dataOf(gcc(target, source, "-w")));
    assert.ok(Object.keys(theirs).length >= facts.size && facts.size > 1500);
    assert.deepEqual(ours, theirs);
  });

  test(`prototypes are glibc's on ${target}`, () => {
    const listing = scratchPath("prototypes");
    gcc(target, withOurHeaders(includes(probed), target), "-w", "-aux-info", listing);
    const prototypes = [...readFileSync(listing, "utf8").matchAll(/\*\/ (extern .*?)(\w+) (\([^*].*)/g)];
    assert.ok(prototypes.length > 500);
    // A declaration that differs from an earlier one is an error.
    const again = prototypes.map(([, result, name, rest]) => `${result}(${name}) ${rest}\n`).join("");
    gcc(target, includes(probed) + again.replace(/__va_list(_tag \*)?/g, "va_list"), "-w");
  });
}

test("each header stands alone, and may be included twice", () => {
  const results = ourTokens(headers.map((name) => scratchFile("alone.c", includes([name, name]))));
  const sources = results.map(({ tokens }) => scratchFile("alone.c", `${tokens.join(" ")} int main;`));
  assert.deepEqual(
    results.flatMap(({ problems }) => problems),
    [],
  );
  runTool("gcc", ["-fsyntax-only", "-Werror", "-Wno-main", ...sources]);
});

test("tgmath.h picks the functions that glibc's does", () => {
  const text = readFileSync(join(ourHeaders, "tgmath.h"), "utf8");
  const others = { frexp: "&n", ldexp: "n", scalbn: "n", scalbln: "n", nexttoward: "l" };
  const calls = [];
  for (const [, name, parameters, body] of text.matchAll(/^#define ([a-z]\w+)\((.*?)\) (.*)/gm)) {
    for (const first of body.startsWith("__TG_REAL") ? "nfdl" : "nfdlFDL") {
      for (const second of "nf") {
        const values = [first, others[name] ?? second, name === "remquo" ? "&n" : "f"];
        calls.push(`use(${name}(${values.slice(0, parameters.split(",").length)}));`);
      }
    }
  }
  const probe = `#include <tgmath.h>
    int n; float f; double d; long double l; float _Complex F; double _Complex D; long double _Complex L;
    void use(long double _Complex); void probe(void) { ${calls.join("\n")} }`;
  const called = (source) => gcc("x86-64", source, "-fno-builtin").match(/call\t(?!use).*/g);
  assert.ok(calls.length > 500);
  assert.deepEqual(called(withOurHeaders(probe, "x86-64")), called(probe));
});

test("our own headers serve glibc's", () => {
  const real = headers.filter((name) => name !== "stdnoreturn.h");
  const source = `#define _GNU_SOURCE
    ${includes([...real, "dlfcn.h", "fcntl.h", "sys/mman.h", "sys/stat.h", "err.h", "glob.h", "regex.h"])}
    _Static_assert(INT_MAX == 0x7fffffff && LLONG_MIN < 0 && PATH_MAX == 4096 && sizeof(FILE) == 216, "");`;
  const text = withOurHeaders(source, "x86-64", systemFolders);
  runTool("clang-22", ["-fsyntax-only", "-w", scratchFile("real.c", text)]);
});
