// What a launch on the simulated GPU gave: its counts, its divergent branches, and its buffers.
import type { KernelBuffer, LaunchResult } from "passlens";
import type { Place } from "passlens/render";
import { button, countOf, element, table } from "../common/dom.js";
import { linkToPlace } from "../common/links.js";
import { errorsOf, outputBox } from "./run-view.js";

const perRow = 8;
const rowsPerBatch = 16;
const mostBranches = 20;

export function describeLaunch(result: LaunchResult): (Node | string)[] {
  const { counts, divergentBranches } = result;
  const say = (text: string, place: Place = { line: 0 }) =>
    linkToPlace(element("p", { className: "quiet" }, text), place);
  const warnings = result.diagnostics
    .filter(({ severity }) => severity === "warning")
    .map(({ line, span, message }) => {
      const text = `${line ? ` line ${line}:` : ""} ${message}`;
      return linkToPlace(element("p", { className: "warning" }, element("b", {}, "warning"), text), { line, span });
    });
  const accesses = `${counts.globalAccesses} global, ${counts.sharedAccesses} shared and ${counts.localAccesses} local`;
  const facts = [
    say(`${countOf(counts.warpInstructions, "warp instruction")} ran.`),
    say(`Accesses: ${accesses}; ${counts.genericAccesses} of them by a generic address.`),
    ...divergentBranches
      .slice(0, mostBranches)
      .map(({ line, span, divergences, executions }) =>
        say(`The branch on line ${line} split a warp ${divergences} of ${executions} times.`, { line, span }),
      ),
    divergentBranches.length > mostBranches
      ? say(`${divergentBranches.length - mostBranches} more branches split a warp.`)
      : "",
  ];
  return [
    result.status === "ok" ? element("p", { className: "run-result" }, "Finished") : "",
    ...errorsOf(result),
    ...warnings,
    outputBox(result.output),
    ...(result.function ? facts : []),
  ];
}

/** A float is shown with the fewest digits that tell it from its neighbours. */
function spell(buffer: KernelBuffer, value: number | bigint): string {
  if (buffer instanceof Float32Array) {
    const digits = [6, 7, 8].find((count) => Math.fround(Number(Number(value).toPrecision(count))) === value) ?? 9;
    return String(Number(Number(value).toPrecision(digits)));
  }
  return String(value);
}

function bufferTable(name: string, buffer: KernelBuffer): HTMLElement {
  const section = element("section", { ariaLabel: name });
  const show = (rowCount: number) => {
    const rows = Array.from({ length: Math.min(Math.ceil(buffer.length / perRow), rowCount) }, (_, row) => [
      String(row * perRow),
      ...[...buffer.subarray(row * perRow, (row + 1) * perRow)].map((value) => spell(buffer, value)),
    ]);
    const rest = buffer.length - rowCount * perRow;
    section.replaceChildren(
      element("h3", {}, name, element("span", { className: "quiet" }, ` ${countOf(buffer.length, "element")}`)),
      table(["Index", ...Array.from({ length: perRow }, (_, column) => `+${column}`)], rows),
      rest > 0 ? button(`Show more of the other ${rest}`, () => show(Math.min(rowCount * 4, rowCount + 512))) : "",
    );
  };
  show(rowsPerBatch);
  return section;
}

/** Each buffer as the kernel left it. `names` are the parameters'. */
export function bufferTables({ buffers }: LaunchResult, names: readonly string[]): HTMLElement[] {
  return buffers.flatMap((buffer, index) => (buffer ? bufferTable(names[index], buffer) : []));
}
