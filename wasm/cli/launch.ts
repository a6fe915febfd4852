// passlens run FILE --target ptx --grid X[,Y,Z] --block X[,Y,Z] [-- ARG...]
import type { LaunchOptions, LaunchResult } from "../api/launch-types.js";
import { type Flag, formatColumns, wholeNumber } from "./flags.js";

const largest = 2 ** 31 - 1;

function dimensions(name: "grid" | "block", help: string): Flag<{ options: LaunchOptions }> {
  const read = (value: string) => value.split(",").map((size) => wholeNumber(`--${name}`, size, largest));
  return {
    names: [`--${name}`],
    value: "X[,Y,Z]",
    help,
    apply: ({ options }, value) => Object.assign(options, { [name]: read(value) }),
  };
}

export const launchFlags: readonly Flag<{ options: LaunchOptions }>[] = [
  dimensions("grid", "simulate a kernel on so many blocks"),
  dimensions("block", "with so many threads in each"),
  {
    names: ["--shared"],
    value: "N",
    help: "and N bytes of dynamic shared memory",
    apply: ({ options }, value) => Object.assign(options, { sharedBytes: wholeNumber("--shared", value, largest) }),
  },
];

/** Each divergent branch, as a note among the diagnostics. */
export function withBranchNotes(result: LaunchResult, isPtx: boolean): LaunchResult {
  const notes = result.divergentBranches.map(({ ptxLine, line, executions, divergences }) => ({
    severity: "note" as const,
    message: `PTX line ${ptxLine}: divergent branch: a warp split here ${divergences} of ${executions} times`,
    line: isPtx ? ptxLine : line,
    column: 0,
  }));
  return { ...result, diagnostics: [...notes, ...result.diagnostics] };
}

export function formatLaunchCounts({ counts }: LaunchResult): string {
  const words = (name: string) => name.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`);
  return `Counts:\n${formatColumns(Object.entries(counts).map(([name, count]) => [words(name), String(count)]))}`;
}
