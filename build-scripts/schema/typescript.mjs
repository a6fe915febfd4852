// The schema as TypeScript: the types of the options and the results, and the options' table.
import { fieldsOf, flagOf, notice, optionGroups, results, spanFields } from "./read.mjs";

/** @type {Record<string, string>} */
const plainTypes = {
  switch: "boolean",
  count: "number",
  duration: "number",
  fraction: "number",
  text: "string",
  list: "string | readonly string[]",
  texts: "string | readonly string[]",
  line: "number",
  column: "number",
  wording: "string",
};

/** @param {(string | number)[]} values */
const unionOf = (values) => values.map((value) => JSON.stringify(value)).join(" | ");
/** @param {string | undefined} help */
const commentOf = (help, indent = "") => (help ? `${indent}/** ${help} */\n` : "");

/** @param {import("./read.mjs").Option["switches"]} switches */
const setBy = (switches) => switches && Object.values(switches).map(({ sets }) => sets);

/** @param {import("./read.mjs").Option} option */
function typeOf({ typescript, choices, switches, type }) {
  const numbers = (type === "number" && setBy(switches)) || [];
  return typescript ?? (unionOf(choices ?? numbers) || (plainTypes[type] ?? type));
}

/** @param {ReturnType<typeof fieldsOf>[number]} field */
function declarationsOf({ name, help, base, isList, isOptional }) {
  const own = `${commentOf(help, "  ")}  ${name}${isOptional ? "?" : ""}: ${plainTypes[base] ?? base}${isList ? "[]" : ""};\n`;
  const spans = `  /** In C, where just that is. */\n  ${spanFields[name]}?: ${isList ? "(Span | null)[]" : "Span"};\n`;
  return base === "line" && spanFields[name] ? own + spans : own;
}

export function typesModule() {
  const unions = [
    ...Object.entries(results.texts),
    ...Object.entries(results.enumerations).map(([name, { values }]) => /** @type {const} */ ([name, values])),
  ].map(([name, values]) => `export type ${name} = ${unionOf(values)};`);
  const options = Object.entries(optionGroups).map(([group, members]) => {
    const lines = Object.entries(members).map(([name, option]) => {
      const sentence = `${option.help[0].toUpperCase()}${option.help.slice(1)}.`;
      return `${commentOf(sentence, "  ")}  ${name}?: ${typeOf(option)};\n`;
    });
    return `export interface ${group} {\n${lines.join("")}}`;
  });
  const records = Object.entries(results.records).map(([name, record]) => {
    const lines = fieldsOf(record).map(declarationsOf);
    return `${commentOf(record.help)}export interface ${name} {\n${lines.join("")}}`;
  });
  return `${[notice, ...unions, ...options, ...records].join("\n\n")}\n`;
}

/** The help is apart, so that a page which only checks options does not carry it. */
export function optionsModule() {
  const tables = Object.entries(optionGroups).map(([group, members]) => {
    const rows = Object.entries(members);
    const rules = rows.map(([name, { type, letter, most, choices, switches, default: fallback }]) => [
      name,
      {
        type,
        flag: flagOf(name),
        letter,
        most,
        choices,
        numbers: type === "number" ? setBy(switches) : undefined,
        default: fallback,
      },
    ]);
    const flags = rows
      .filter(([, option]) => !option.isOnlyInApi)
      .map(([name, { help, value, aliases, switches, shapesOnlyOutput, isFile }]) => [
        name,
        { help, value, aliases, switches, shapesOnlyOutput, isFile },
      ]);
    const stem = group[0].toLowerCase() + group.slice(1, -1);
    const json = (/** @type {unknown[][]} */ entries) => JSON.stringify(Object.fromEntries(entries), undefined, 2);
    return [
      `export const ${stem}Rules: Record<keyof ${group}, OptionRule> = ${json(rules)};`,
      `export const ${stem}Flags: Record<string, OptionFlag> = ${json(flags)};`,
    ].join("\n\n");
  });
  const imports = [
    'import type { OptionFlag, OptionRule } from "../option-rules.js";',
    `import type { ${Object.keys(optionGroups).join(", ")} } from "./types.js";`,
  ];
  return `${[notice, imports.join("\n"), ...tables].join("\n\n")}\n`;
}
