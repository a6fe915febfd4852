// The pipeline as the page lists it: a row for each step that could run, with the step if it did.
import type { Step } from "passlens";
import { optLevelOf } from "./options.js";
import { type Catalog, ownName, passesOf, targetInfo } from "./settings.js";
import type { Settings } from "./state.js";

/** A line of the pipeline: the input, an entry of the pass list, or a step of the back end. */
export interface PipelineRow {
  /** Outlasts edits and toggles: `simplifycfg#2` is the second of its name. */
  key: string;
  name: string;
  help: string;
  kind: "input" | "optimizer" | "back end";
  /** Absent for a step that cannot be turned off. */
  isOn?: boolean;
  /** Its place in the pass list. */
  position?: number;
  /** Absent if it is off, or if compiling stopped before it. */
  step?: Step;
}

export function pipelineRows(settings: Settings, catalog: Catalog, target: string, steps: readonly Step[] = []) {
  const infoOf = (name: string) => catalog.passes.find((pass) => pass.name === ownName(name, catalog));
  const rows: Omit<PipelineRow, "key">[] = [
    { name: "input", help: "The function as it was read.", kind: "input" },
    ...passesOf(settings, catalog).map(({ name, isOn }, position) => {
      return {
        name,
        help: `${infoOf(name)?.help ?? "There is no such pass"}.`,
        kind: "optimizer" as const,
        isOn,
        position,
      };
    }),
    ...targetInfo(catalog, target).steps.map(({ name, help, optional }) => {
      const isOn = settings.machinePasses[name] ?? infoOf(name)?.levels.includes(optLevelOf(settings.level));
      return { name, help, kind: "back end" as const, isOn: optional ? isOn : undefined };
    }),
  ];
  const counts = new Map<string, number>();
  let next = 0;
  return rows.map((row): PipelineRow => {
    const count = (counts.get(row.name) ?? 0) + 1;
    counts.set(row.name, count);
    const step = row.isOn !== false && steps[next]?.name === ownName(row.name, catalog) ? steps[next++] : undefined;
    return { ...row, key: count > 1 ? `${row.name}#${count}` : row.name, step };
  });
}

/** The row with this key, or else the last pass that tells of a change to the code: what most people come to see. */
export function chooseRow(rows: readonly PipelineRow[], key: string): PipelineRow {
  const isTelling = ({ kind, name, step }: PipelineRow) =>
    kind === "optimizer" && name !== "function-attrs" && step?.changed && step.blocks > 0 && step.remarks.length > 0;
  return rows.find((row) => row.key === key) ?? rows.findLast(isTelling) ?? rows[0];
}

/** The step after which the function looks as it does at this row. */
export function stepAt(rows: readonly PipelineRow[], row: PipelineRow): Step | undefined {
  return rows.slice(0, rows.indexOf(row) + 1).findLast(({ step }) => step)?.step;
}
