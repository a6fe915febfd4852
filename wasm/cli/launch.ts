// passlens run FILE --target ptx --grid X[,Y,Z] --block X[,Y,Z] [-- ARG...]
import type { LaunchOptions, LaunchResult, PtxPlace } from "../api/launch-types.js";
import { describeAccess, describeCost, groupAccesses, isWasteful } from "../api/traffic.js";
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
  {
    names: ["--allow-races"],
    help: "do not look for a kernel's data races",
    apply: ({ options }) => Object.assign(options, { allowRaces: true }),
  },
];

/** Each divergent branch and each wasteful access, as a note among the diagnostics. */
export function withNotes(result: LaunchResult, isPtx: boolean): LaunchResult {
  const noteAt = ({ ptxLine, line, span }: PtxPlace, text: string) => ({
    severity: "note" as const,
    message: `PTX line ${ptxLine}: ${text}`,
    line: isPtx ? ptxLine : line,
    column: 0,
    span,
  });
  const notes = [
    ...result.divergentBranches.map((branch) =>
      noteAt(branch, `divergent branch: a warp split here ${branch.divergences} of ${branch.executions} times`),
    ),
    ...groupAccesses(result.accesses)
      .filter(isWasteful)
      .map((access) => noteAt(access, describeAccess(access))),
  ];
  return { ...result, diagnostics: [...notes, ...result.diagnostics] };
}

export function formatLaunchCounts({ counts, accesses }: LaunchResult): string {
  const words = (name: string) => name.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`);
  const totals = formatColumns(Object.entries(counts).map(([name, count]) => [words(name), String(count)]));
  const rows = groupAccesses(accesses).map((access) => {
    const { line, ptxLine, space, kind, bytes, requests } = access;
    const place = line > 0 ? `line ${line}` : `PTX line ${ptxLine}`;
    const what = `${place}: ${space} ${kind} of ${bytes} byte${bytes === 1 ? "" : "s"}`;
    return [what, `${requests} request${requests === 1 ? "" : "s"} of ${describeCost(access)}`] as const;
  });
  return `Counts:\n${totals}${rows.length > 0 ? `Accesses:\n${formatColumns(rows)}` : ""}`;
}
