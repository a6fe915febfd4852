// What some settings come to on one target, and how two such differ, in words.
import { diffArrays } from "diff";
import { flagsOf, type Level } from "../../state/options.js";
import { pipelineRows } from "../../state/pipeline-rows.js";
import { type Catalog, disabledRulesOf, optionsFor, passesOf, spellPass } from "../../state/settings.js";
import type { Settings } from "../../state/state.js";

export interface Configuration {
  target: string;
  level: Level;
  /** Every pass that runs and could be turned off, in order, the back end's too. */
  passes: { name: string; spelling: string }[];
  disabledRules: string[];
  ownRules: string;
  registers?: number;
  /** The other options, as on a command line. */
  flags: string[];
}

export function configurationOf(settings: Settings, catalog: Catalog, target: string, rules = ""): Configuration {
  const entries = passesOf(settings, catalog);
  const passes = pipelineRows(settings, catalog, target)
    .filter(({ isOn }) => isOn)
    .map(({ name, position }) => ({ name, spelling: position === undefined ? name : spellPass(entries[position]) }));
  const { registers, cpu } = optionsFor(settings, catalog, target);
  const flags = flagsOf({ ...settings.options, cpu }).map((words) => words.join(" "));
  const disabledRules = disabledRulesOf(settings, catalog);
  return { target, level: settings.level, passes, disabledRules, ownRules: rules.trim(), registers, flags };
}

function runsOf({ passes }: Configuration, wanted: string): string[] {
  return passes.filter(({ name }) => name === wanted).map(({ spelling }) => spelling);
}

/** Of the passes that both run equally often, the fewest whose moving turns one order into the other. */
function movedPasses(pinned: Configuration, now: Configuration, names: readonly string[]): string[] {
  const order = ({ passes }: Configuration) => passes.map(({ name }) => name).filter((name) => names.includes(name));
  return [...new Set(diffArrays(order(pinned), order(now)).flatMap(({ added, value }) => (added ? value : [])))];
}

function describeRules(pinned: Configuration, now: Configuration): string[] {
  const offOnlyIn = (one: Configuration, other: Configuration) =>
    one.disabledRules.filter((name) => !other.disabledRules.includes(name));
  const own = !now.ownRules ? "without your rules" : pinned.ownRules ? "your rules changed" : "with your rules";
  return [
    ...offOnlyIn(pinned, now).map((name) => `with the rule ${name}`),
    ...offOnlyIn(now, pinned).map((name) => `without the rule ${name}`),
    ...(pinned.ownRules === now.ownRules ? [] : [own]),
  ];
}

/** A phrase for each way in which `now` differs. */
export function describeDifference(pinned: Configuration, now: Configuration): string[] {
  const names = [...new Set([...now.passes, ...pinned.passes].map(({ name }) => name))];
  const passes = names.map((name) => ({ name, was: runsOf(pinned, name), is: runsOf(now, name) }));
  const shared = passes.filter(({ was, is }) => was.length > 0 && is.length > 0);
  const asOften = shared.filter(({ was, is }) => was.length === is.length).map(({ name }) => name);
  const list = (start: string, words: readonly string[], end = "") =>
    words.length > 0 ? [`${start}${[...new Set(words)].join(", ")}${end}`] : [];
  const times = ({ length }: readonly string[]) => ["once", "twice"][length - 1] ?? `${length} times`;
  const changes = shared.flatMap(({ name, was, is }) => {
    if (was.length !== is.length) {
      const hasParameters = [...was, ...is].some((spelling) => spelling !== name);
      return hasParameters ? `${is.join(" and ")} for ${was.join(" and ")}` : `${name} ${times(is)}, not ${times(was)}`;
    }
    return is.flatMap((spelling, index) => (spelling === was[index] ? [] : `${spelling} for ${was[index]}`));
  });
  return [
    ...(pinned.level === now.level ? [] : [`-O${now.level} for -O${pinned.level}`]),
    ...list(
      "with ",
      passes.flatMap(({ was, is }) => (was.length === 0 ? is : [])),
    ),
    ...list(
      "without ",
      passes.flatMap(({ was, is }) => (is.length === 0 ? was : [])),
    ),
    ...changes,
    ...describeRules(pinned, now),
    ...now.flags.filter((flag) => !pinned.flags.includes(flag)).map((flag) => `with ${flag}`),
    ...pinned.flags.filter((flag) => !now.flags.includes(flag)).map((flag) => `without ${flag}`),
    ...list("", movedPasses(pinned, now, asOften), " moved"),
    ...(pinned.registers === now.registers
      ? []
      : [`${now.registers ?? "all"} registers for ${pinned.registers ?? "all"}`]),
  ];
}
