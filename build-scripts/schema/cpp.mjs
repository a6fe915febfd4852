// The schema as C++: a struct for each group of options and each record, and the functions that write records as JSON.
import { fieldsOf, flagOf, notice, optionGroups, results, spanFields } from "./read.mjs";

/** @type {Record<string, string>} */
const plainTypes = {
  boolean: "bool",
  switch: "bool",
  number: "uint32_t",
  count: "uint64_t",
  duration: "Duration",
  fraction: "Fraction",
  text: "std::string",
  list: "std::string",
  texts: "std::vector<std::string>",
  line: "uint32_t",
  column: "uint32_t",
  wording: "std::string",
  ...Object.fromEntries(Object.keys(results.texts).map((name) => [name, "std::string"])),
};

/** The JSON writer has its own way with a span, which goes with a line. */
const records = Object.entries(results.records).filter(([name]) => name !== "Span");

/** @param {string} words */
const enumeratorOf = (words) => words.replace(/(?:^|[ -])(\w)/g, (_, letter) => letter.toUpperCase());

/**
 * @param {string} name
 * @param {import("./read.mjs").Option} option
 */
function memberOf(name, option) {
  const type = plainTypes[option.type];
  const initial = option.default === undefined ? "{}" : ` = ${JSON.stringify(option.default)}`;
  return `  ${option.mayBeAbsent ? `std::optional<${type}>` : type} ${name}${initial};`;
}

/**
 * @param {string} name
 * @param {import("./read.mjs").Option} option
 */
function visitsOf(name, option) {
  const spelling = (/** @type {string} */ flag, fixed = "nullptr") =>
    `    visit(OptionSpelling{"${flag.replace(/^-+/, "")}", ${option.type === "list"}, ${fixed}}, ${name});`;
  return [
    spelling(flagOf(name)),
    ...[option.aliases ?? [], option.letter ?? []].flat().map((alias) => spelling(alias)),
    ...Object.entries(option.switches ?? {}).map(([flag, { sets }]) => spelling(flag, `"${sets}"`)),
  ];
}

export function optionsHeader() {
  const structs = Object.entries(optionGroups).flatMap(([group, options]) => [
    `struct ${group} {`,
    ...Object.entries(options).map(([name, option]) => memberOf(name, option)),
    "\n  template <typename Visit>\n  void forEachSpelling(Visit visit) {",
    ...Object.entries(options).flatMap(([name, option]) => visitsOf(name, option)),
    "  }\n};\n",
  ]);
  const opening = [notice, "#pragma once\n", '#include "core/schema/option_spelling.h"\n', "namespace passlens {\n"];
  return [...opening, ...structs, "}  // namespace passlens\n"].join("\n");
}

/** @param {ReturnType<typeof fieldsOf>[number]} field */
function typeOf({ base, isList, isOptional }) {
  const element = plainTypes[base] ?? base;
  const whole = isList ? `std::vector<${element}>` : element;
  return isOptional ? `std::optional<${whole}>` : whole;
}

export function resultsHeader() {
  const everything = [...Object.entries(results.enumerations), ...records];
  const headers = new Set(["core/schema/json_writer.h", ...everything.flatMap(([, type]) => type.declaredIn ?? [])]);
  const declarations = everything
    .filter(([, type]) => !type.declaredIn)
    .map(([name, type]) =>
      "values" in type
        ? `enum class ${name} : uint8_t { ${type.values.map(enumeratorOf).join(", ")} };`
        : `struct ${name} {\n${fieldsOf(type)
            .map((field) => `  ${typeOf(field)} ${field.name}{};\n`)
            .join("")}};`,
    );
  return [
    `${notice}\n#pragma once\n`,
    ...[...headers].map((header) => `#include "${header}"`),
    "\nnamespace passlens::api {\n",
    ...declarations,
    ...Object.keys(results.enumerations).map((name) => `std::string_view nameOf(${name} value);`),
    ...everything.map(([name]) => `void write(JsonWriter& json, std::string_view key, const ${name}& value);`),
    "// The fields alone, into an object that is open.",
    ...records.map(([name]) => `void writeFields(JsonWriter& json, const ${name}& value);`),
    "\n}  // namespace passlens::api\n",
  ].join("\n");
}

/** @param {ReturnType<typeof fieldsOf>[number]} field */
function writingOf({ name, base, isList, isOptional }) {
  if (base === "line") {
    const call = `json.${isList ? "lines" : "line"}("${name}", ${isOptional ? "*" : ""}value.${name}, "${spanFields[name] ?? ""}");`;
    return isOptional ? `  if (value.${name}) {\n    ${call}\n  }` : `  ${call}`;
  }
  if (base === "column") {
    return `  json.column("${name}", value.line, value.${name});`;
  }
  return `  ${base === "wording" ? "json.wording(" : "write(json, "}"${name}", value.${name});`;
}

export function resultsSource() {
  const opening = (/** @type {string} */ name) =>
    `void write(JsonWriter& json, std::string_view key, const ${name}& value) {`;
  return [
    `${notice}\n#include "schema_results.h"\n\n#include "core/schema/json_fields.h"\n\nnamespace passlens::api {\n`,
    ...Object.entries(results.enumerations).flatMap(([name, { values }]) => [
      `std::string_view nameOf(${name} value) {`,
      `  static constexpr const char* kNames[] = {${values.map((value) => `"${value}"`).join(", ")}};`,
      "  return kNames[static_cast<size_t>(value)];\n}",
      `${opening(name)}\n  json.string(key, nameOf(value));\n}`,
    ]),
    ...records.flatMap(([name, record]) => [
      `void writeFields(JsonWriter& json, const ${name}& value) {`,
      ...fieldsOf(record).map(writingOf),
      `}\n${opening(name)}\n  writeFields(json.object(key), value);\n  json.end();\n}`,
    ]),
    "\n}  // namespace passlens::api\n",
  ].join("\n");
}
