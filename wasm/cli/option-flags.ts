// The flags of the options in the schema.
import type { OptionFlag, OptionRule } from "../schema/option-rules.js";
import { type Flag, wholeNumber } from "./flags.js";
import { nativeCpu } from "./native-cpu.js";

interface Settings {
  options: object;
  /** They are read once the whole command line has been. */
  ruleFiles: string[];
}

/** Each of these options chooses the level, and as in any compiler the last flag counts. */
const levelOptions = ["optLevel", "optimizeSize"];

function store({ options }: Settings, name: string, rule: OptionRule, value: unknown): void {
  // clang's -march names a processor, where llc's names a target.
  if (value === "native" && (name === "cpu" || name === "target")) {
    Reflect.set(options, "cpu", nativeCpu());
    return;
  }
  for (const rival of levelOptions.includes(name) ? levelOptions : []) {
    Reflect.deleteProperty(options, rival);
  }
  Reflect.set(
    options,
    name,
    rule.type === "list" || rule.type === "texts" ? [...(Reflect.get(options, name) ?? []), value] : value,
  );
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
    const names = levelOptions.includes(name) ? [...aliases, rule.flag] : [rule.flag, ...aliases];
    const own: Flag<Settings> = {
      names: rule.letter ? [`-${rule.letter}`, ...names] : names,
      isPrefix: Boolean(rule.letter),
      value,
      help,
      apply: (settings, text) =>
        isFile ? settings.ruleFiles.push(text) : store(settings, name, rule, readValue(rule, text)),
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
