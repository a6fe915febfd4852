// Where a function's steps come from. The controller and the views know only this, and not whether the answers are
// compiled on the spot or read from a record.
import type { CompileOptions, CompileResult, Outline, RuleList, Snapshot, Step, Trace } from "passlens";
import type { PipelineRow } from "../state/pipeline-rows.js";
import type { Reading } from "../state/reading.js";
import type { Catalog } from "../state/settings.js";
import type { Settings } from "../state/state.js";

/** One function of a text, and how to treat it. */
export interface Request extends Reading {
  function: string;
  target: string;
  settings: Settings;
  /** The user's own. */
  rules?: string;
  skipsBackEnd?: boolean;
  /** What a view wants reported, besides or in place of the usual. */
  reports?: Pick<CompileOptions, "analysis" | "frames" | "cycles" | "mapLines">;
}

/** A call rejects, with its signal's reason, once that is aborted. What is wrong with the text is in the result. */
export interface StepSource {
  /** The passes, targets and rules that it knows of. */
  readonly catalog: Catalog;
  /** The module's own target, and its functions. Those of C are for the request's target, if it names one. */
  outline(request: Request, signal: AbortSignal): Promise<Outline>;
  /** The function's steps, with its assembly and its lineage if there are any. */
  trace(request: Request, signal: AbortSignal, onStep?: (step: Step) => void): Promise<Trace>;
  /** The rows that list a trace's steps. The first is the input's, even if there is no step. */
  rows(request: Request, steps: readonly Step[]): PipelineRow[];
  /** The function after a step that changed it. */
  snapshot(request: Request, step: number, signal: AbortSignal): Promise<Snapshot | undefined>;
  /** For a step of a log that is complete IR, its module. */
  moduleAt?(request: Request, step: number, signal: AbortSignal): Promise<string | undefined>;
  /** The function's assembly and lineage, without its steps. */
  compile(request: Request, signal: AbortSignal): Promise<CompileResult>;
  /** The rules of a text, and what is wrong with them. */
  checkRules(text: string, signal: AbortSignal): Promise<RuleList>;
  /** Has what is under way, but for snapshots, end with what it has got. */
  cancel(): void;
}

/** A trace that has no more than its outcome, and the steps that it got through. */
export function cutShort(
  { status, diagnostics }: Pick<Trace, "status" | "diagnostics">,
  name = "",
  steps: Step[] = [],
): Trace {
  const nothing = { functions: [], remarks: [], stats: [], timings: [], dumps: [], analyses: [], outputLines: [] };
  return { ...nothing, output: "", status, badOptions: false, target: "", diagnostics, function: name, steps };
}
