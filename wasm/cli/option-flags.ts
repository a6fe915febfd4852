// The flags of the options in the schema.
import { sourceText } from "../api/source.js";
import type { OptionFlag, OptionRule } from "../schema/option-rules.js";
import { type Flag, wholeNumber } from "./flags.js";
import { readInput } from "./streams.js";

interface Settings {
  options: object;
}

function store({ options }: Settings, name: string, rule: OptionRule, value: unknown): void {
  Reflect.set(options, name, rule.type === "list" ? [...(Reflect.get(options, name) ?? []), value] : value);
}

function readValue({ type, flag, most = 2 ** 31 - 1 }: OptionRule, text: string): unknown {
  if (type === "number") {
    return wholeNumber(flag, text, most);
  }
  return type === "switch" || text;
}

export function flagsFromSchema(rules: Record<string, OptionRule>, rows: [string, OptionFlag][]): Flag<Settings>[] {
  return rows.flatMap(([name, { help, value, aliases = [], switches = {}, isFile }]) => {
    const rule = rules[name];
    const own: Flag<Settings> = {
      names: [rule.flag, ...aliases],
      value,
      help,
      apply: (settings, text) =>
        store(settings, name, rule, isFile ? sourceText(readInput(text)) : readValue(rule, text)),
    };
    const fixed = Object.entries(switches).map(
      ([flag, { sets, help }]): Flag<Settings> => ({
        names: [flag],
        help,
        apply: (settings) => store(settings, name, rule, sets),
      }),
    );
    return value || rule.type === "switch" ? [own, ...fixed] : fixed;
  });
}
