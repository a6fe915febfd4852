// Compiles a function once more for each optional pass, with that pass turned off wherever it stands.
import type { CompileResult } from "passlens";
import { type Catalog, passesOf } from "../../state/settings.js";
import type { Settings } from "../../state/state.js";
import type { TracedFunction } from "../../steps/traced-function.js";
import { countInstructions } from "../assembly/assembly-view.js";

export interface Finding {
  name: string;
  help: string;
  /** Machine instructions without the pass, less those with it. Absent if the function then does not compile. */
  cost?: number;
}

export function withoutPass(settings: Settings, catalog: Catalog, name: string): Settings {
  const passes = passesOf(settings, catalog);
  return passes.some((pass) => pass.name === name)
    ? { ...settings, passes: passes.map((pass) => (pass.name === name ? { ...pass, isOn: false } : pass)) }
    : { ...settings, machinePasses: { ...settings.machinePasses, [name]: false } };
}

export function instructionsOf(result: CompileResult): number | undefined {
  return result.status === "ok" && result.output ? countInstructions(result) : undefined;
}

/** The dearest to lose comes first. `onProgress` hears how many of how many are done. */
export async function rankPasses(
  traced: TracedFunction,
  signal: AbortSignal,
  onProgress: (done: number, count: number) => void,
): Promise<Finding[]> {
  const { request, stepSource, rows, trace } = traced;
  const passes = new Map(rows.filter(({ isOn }) => isOn).map(({ name, help }) => [name, help]));
  const countWithAll = instructionsOf(trace) ?? 0;
  let done = 0;
  const findings = [...passes].map(async ([name, help]): Promise<Finding> => {
    const settings = withoutPass(request.settings, stepSource.catalog, name);
    const count = instructionsOf(await traced.compileWith({ settings, reports: { mapLines: false } }, signal));
    onProgress(++done, passes.size);
    return { name, help, cost: count === undefined ? undefined : count - countWithAll };
  });
  const last = Number.MAX_SAFE_INTEGER;
  return (await Promise.all(findings)).sort((left, right) => (right.cost ?? last) - (left.cost ?? last));
}
