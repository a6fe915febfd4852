// The schema in core/schema: each option and each result, once. The C++, the types and the flags are made from it.
import { readFileSync } from "node:fs";

/**
 * @typedef {object} Option
 * @property {"switch" | "number" | "text" | "list" | "texts"} type A list is of names with commas between, and texts are
 *   of any kind. Both may be given more than once.
 * @property {string} help
 * @property {string | number} [default]
 * @property {boolean} [mayBeAbsent] Leaving it out differs from giving it empty, or 0.
 * @property {number} [most]
 * @property {string[]} [choices]
 * @property {string} [typescript] Its type, where that is narrower than a text.
 * @property {string} [value] The placeholder in the help of its flag. Without one, only a switch has a flag.
 * @property {string[]} [aliases] Other tools' names for its flag.
 * @property {string} [letter] Its usual flag, which the value may follow at once, as in `-DNAME`.
 * @property {Record<string, { sets: string | number, help?: string }>} [switches] Flags that each stand for a value.
 * @property {boolean} [shapesOnlyOutput] It means nothing to `passlens run`.
 * @property {boolean} [isFile] The command takes the name of a file that holds its text.
 * @property {boolean} [isOnlyInApi]
 *
 * @typedef {object} Results
 * @property {Record<string, { values: string[], declaredIn?: string }>} enumerations
 * @property {Record<string, { help?: string, declaredIn?: string, fields: Record<string, string | string[]> }>} records
 *   A field is its type, or its type and its help. `declaredIn` names the header that has the C++ type already. A `line`
 *   and a `column` are the input's, and a `wording` is a text that may name such lines: the JSON writer maps all three to
 *   the source, if the IR has one.
 * @property {Record<string, string[]>} texts Kinds of text that TypeScript knows the values of.
 */

/** @param {string} name */
const read = (name) => JSON.parse(readFileSync(new URL(`../../core/schema/${name}.json`, import.meta.url), "utf8"));

/** @type {Record<string, Record<string, Option>>} */
export const optionGroups = read("options");
/** @type {Results} */
export const results = read("results");

/**
 * A type is a name, perhaps with `[]` after it, and perhaps then with `?` where the field may be absent.
 * @param {Results["records"][string]} record
 */
export function fieldsOf(record) {
  return Object.entries(record.fields).map(([name, field]) => {
    const [type, help = ""] = [field].flat();
    return { name, help, base: type.replace(/\W/g, ""), isList: type.includes("[]"), isOptional: type.endsWith("?") };
  });
}

/** The field that has the spans of a field of lines. */
export const spanFields = /** @type {Record<string, string>} */ ({ line: "span", outputLines: "outputSpans" });

/** @param {string} name */
export const flagOf = (name) => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

export const notice = "// Made from core/schema by build-scripts/schema. Change the schema, and not this file.";
