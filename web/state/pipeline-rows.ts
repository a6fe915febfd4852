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
  parameters?: Readonly<Record<string, number>>;
  /** Absent if it is off, or if compiling stopped before it. */
  step?: Step;
}

export function pipelineRows(settings: Settings, catalog: Catalog, target: string, steps: readonly Step[] = []) {
  const infoOf = (name: string) => catalog.passes.find((pass) => pass.name === ownName(name, catalog));
  const rows: Omit<PipelineRow, "key">[] = [
    { name: "input", help: "The function as it was read.", kind: "input" },
    ...passesOf(settings, catalog).map(({ name, isOn, parameters }, position) => {
      return {
        name,
        help: `${infoOf(name)?.help ?? "There is no such pass"}.`,
        kind: "optimizer" as const,
        isOn,
        position,
        parameters,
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

/** The same rows for C, whose first step is the front end's. */
export function withFrontEnd([input, ...rest]: readonly PipelineRow[]): PipelineRow[] {
  return [{ ...input, name: "front end", help: "The IR that the front end made for this target." }, ...rest];
}

/** What to call the first row at the start of a phrase. */
export function titleOfInput({ name }: PipelineRow): string {
  return name[0].toUpperCase() + name.slice(1);
}

/** The row with this key, or else the last pass that tells of a change to the code: what most people come to see. */
export function chooseRow(rows: readonly PipelineRow[], key: string): PipelineRow {
  const isTelling = ({ kind, name, step }: PipelineRow) =>
    kind === "optimizer" && name !== "function-attrs" && step?.changed && step.blocks > 0 && step.remarks.length > 0;
  return rows.find((row) => row.key === key) ?? rows.findLast(isTelling) ?? rows[0];
}

/** The nearest row before or after the one with this key that changed something, or with `takesIdle` any. */
export function neighbourOf(rows: readonly PipelineRow[], key: string, direction: number, takesIdle = false) {
  const place = rows.findIndex((row) => row.key === key);
  const beyond = direction > 0 ? rows.slice(place + 1) : rows.slice(0, place).reverse();
  return beyond.find(({ step }) => takesIdle || step?.changed);
}

/** The step after which the function looks as it does at this row. */
export function stepAt(rows: readonly PipelineRow[], row: PipelineRow): Step | undefined {
  return rows.slice(0, rows.indexOf(row) + 1).findLast(({ step }) => step)?.step;
}

/** A pass that is on, and has neither changed nor said anything. */
export function isIdle({ kind, isOn, step }: PipelineRow): boolean {
  return kind !== "input" && isOn !== false && !step?.changed && !step?.remarks.length;
}
