// A function goes through its own passes before it is inlined, so a line of it may arrive as part of another line.
import type { DefinedFunction, Step } from "passlens";
import type { TracedFunction } from "../../steps/traced-function.js";

/** Some steps of one function, and the instructions to follow through them. */
export interface Stretch {
  traced: TracedFunction;
  steps: readonly Step[];
  kin: ReadonlySet<number>;
}

/**
 * What became of a line in its own function, `owner`, up to where `caller` took that in; `caller` then knows which of its
 * instructions carry the line on. Nothing if no code of the function is in the caller.
 */
export async function followToInlining(
  caller: TracedFunction,
  owner: DefinedFunction,
  line: number,
  signal: AbortSignal,
): Promise<Stretch | undefined> {
  const arrival = caller.arrivalOf(owner);
  const traced = arrival && (await caller.traceOptimizerOn(owner.name, signal));
  if (!arrival || !traced?.trace.steps.length) {
    return undefined;
  }
  // Between two passes on the whole module, each function is finished before its callers are begun.
  const { passes } = caller.stepSource.catalog;
  const isOnModule = (step: Step) => passes.some((pass) => pass.name === step.name && pass.kind === "module");
  const end = traced.trace.steps.find((step) => step.index > arrival.index && isOnModule(step))?.index;
  const steps = traced.trace.steps.slice(0, end);
  const kin = new Set(traced.family.provenance.descendantsOf(traced.family.sourcesOn([{ line }])));
  const last = await traced.snapshot(steps.length - 1, signal);
  const heirs = last?.blocks.flatMap(({ instructions }) => instructions).filter(({ serial }) => kin.has(serial));
  caller.heirs.set(line, heirs ?? []);
  return { traced, steps, kin };
}
