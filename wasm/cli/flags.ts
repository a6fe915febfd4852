// Reads a command line against a table of flags, which also gives the help text. As with `opt` and `llc`, a flag may
// have one dash or two, and its value may follow `=` or a space.

/** A mistake on the command line. */
export class UsageError extends Error {}

/** Mistakes in a file that a flag names. The message is their whole report. */
export class ReportedError extends UsageError {}

/** What was asked for is valid, but too large. */
export class PastLimit extends Error {}

/** The user's own compiler has refused the file, and has said why. The message is its first error. */
export class OutsideFailure extends Error {}

export interface Flag<Settings> {
  /** As the help shows it. Further names are other tools' spellings, which the help leaves out. */
  names: readonly string[];
  /** The value's placeholder, for a flag that takes one. */
  value?: string;
  /** Its first name is a letter that the value may follow at once, as in `-DNAME=1`. */
  isPrefix?: boolean;
  help?: string;
  apply(settings: Settings, value: string): void;
}

/** Another digit makes another thing, as in `-O3` and `-O0`, and is seldom a slip. */
function replacementCost(left: string, right: string): number {
  if (left === right) {
    return 0;
  }
  return /\d\d/.test(left + right) ? 2 : 1;
}

/** Swapping two neighbours counts as one edit. */
function editDistance(left: string, right: string): number {
  let earlier: number[] = [];
  let previous = Array.from({ length: right.length + 1 }, (_, index) => index);
  for (let row = 0; row < left.length; row++) {
    const current = [row + 1];
    for (let column = 0; column < right.length; column++) {
      const replace = previous[column] + replacementCost(left[row], right[column]);
      const isSwap = left[row] === right[column - 1] && left[row - 1] === right[column];
      current.push(
        Math.min(isSwap ? earlier[column - 1] + 1 : replace, replace, previous[column + 1] + 1, current[column] + 1),
      );
    }
    [earlier, previous] = [previous, current];
  }
  return previous[right.length];
}

function bare(name: string): string {
  return name.replace(/^--?/, "");
}

/** The end of a message that offers the likeliest of the candidates, or nothing if none is close. */
export function suggestion(word: string, candidates: readonly string[]): string {
  const [best] = candidates
    .map((name) => ({ name, distance: editDistance(bare(word), bare(name)) }))
    .sort((left, right) => left.distance - right.distance);
  return best && best.distance <= bare(word).length / 3 ? `; did you mean '${best.name}'?` : "";
}

/** Applies the flags to the settings, and gives the other arguments. `applyOther` says whether it knew a further flag. */
export function parseFlags<Settings>(
  args: readonly string[],
  flags: readonly Flag<Settings>[],
  settings: Settings,
  applyOther?: (word: string) => boolean,
) {
  const operands: string[] = [];
  const rest = [...args];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--") {
      return [...operands, ...rest];
    }
    if (word === "-" || !word.startsWith("-")) {
      operands.push(word);
      continue;
    }
    const prefixed = flags.find(({ names, isPrefix }) => isPrefix && word.length > 2 && word.startsWith(names[0]));
    if (prefixed) {
      prefixed.apply(settings, word.slice(2));
      continue;
    }
    const [, name, attached] = /^([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    const flag = flags.find(({ names }) => names.some((known) => bare(known) === bare(name)));
    if (!flag && applyOther?.(word)) {
      continue;
    }
    if (!flag) {
      const known = flags.flatMap(({ names }) => names);
      throw new UsageError(`unknown option '${name}'${suggestion(name, known)}`);
    }
    if (!flag.value && attached !== undefined) {
      throw new UsageError(`'${name}' takes no value`);
    }
    const value = flag.value ? (attached ?? rest.shift()) : "";
    if (value === undefined) {
      throw new UsageError(`'${name}' needs a value: ${flag.value}`);
    }
    flag.apply(settings, value);
  }
  return operands;
}

export function wholeNumber(flag: string, value: string, limit: number): number {
  if (!/^\d+$/.test(value) || Number(value) > limit) {
    throw new UsageError(`'${flag}' needs a whole number up to ${limit}, but it is given '${value}'`);
  }
  return Number(value);
}

/** Rows of two columns, aligned. */
export function formatColumns(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(0, ...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}\n`).join("");
}

export function describeFlags<Settings>(flags: readonly Flag<Settings>[]): string {
  return formatColumns(
    flags.flatMap(({ names, value, help }) =>
      help ? [[value ? `${names[0]} ${value}` : names[0], help] as const] : [],
    ),
  );
}
