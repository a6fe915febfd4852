// Reads a command line against a table of flags, which also gives the help text. As with `opt` and `llc`, a flag may
// have one dash or two, and its value may follow `=` or a space.

/** A mistake on the command line. */
export class UsageError extends Error {}

/** Mistakes in a file that a flag names. The message is their whole report. */
export class ReportedError extends UsageError {}

export interface Flag<Settings> {
  /** As the help shows it. Further names are other tools' spellings, which the help leaves out. */
  names: readonly string[];
  /** The value's placeholder, for a flag that takes one. */
  value?: string;
  help?: string;
  apply(settings: Settings, value: string): void;
}

/** Swapping two neighbours counts as one edit. */
function editDistance(left: string, right: string): number {
  let earlier: number[] = [];
  let previous = Array.from({ length: right.length + 1 }, (_, index) => index);
  for (let row = 0; row < left.length; row++) {
    const current = [row + 1];
    for (let column = 0; column < right.length; column++) {
      const replace = previous[column] + Number(left[row] !== right[column]);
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
  return best && best.distance <= Math.ceil(bare(word).length / 3) ? `; did you mean '${best.name}'?` : "";
}

/** Applies the flags to the settings, and gives the other arguments. */
export function parseFlags<Settings>(args: readonly string[], flags: readonly Flag<Settings>[], settings: Settings) {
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
    const [, name, attached] = /^([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    const flag = flags.find(({ names }) => names.some((known) => bare(known) === bare(name)));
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
