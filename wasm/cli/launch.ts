// passlens run FILE --target ptx --grid X[,Y,Z] --block X[,Y,Z] [-- ARG...]
import { elementTypeOf } from "../api/launch.js";
import type { KernelBuffer, LaunchOptions, LaunchResult } from "../api/launch-types.js";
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

/** With the fewest digits that give the same single back. */
function formatSingle(value: number): string {
  for (let digits = 1; digits < 9 && value !== 0; digits++) {
    if (Math.fround(Number(value.toPrecision(digits))) === value) {
      return String(Number(value.toPrecision(digits)));
    }
  }
  return Object.is(value, -0) ? "-0" : String(Number(value.toPrecision(9)));
}

/** A line for each, written as an argument is. */
export function formatBuffers({ buffers }: LaunchResult): string {
  const format = (buffer: KernelBuffer) =>
    buffer instanceof Float32Array ? Array.from(buffer, formatSingle).join(",") : buffer.join(",");
  return buffers
    .map((buffer) => (buffer ? `${elementTypeOf(buffer)}[${buffer.length}]=${format(buffer)}\n` : ""))
    .join("");
}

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
