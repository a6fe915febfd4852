// Settles which function and which target a wish comes to, and traces that.
import type { DefinedFunction, Step } from "passlens";
import { chooseFunction } from "../../wasm/api/function-choice.js";
import { cutShort, type Request, type StepSource } from "../steps/step-source.js";
import { TracedFunction } from "../steps/traced-function.js";

/** A request whose function may be empty or missing from the text, and whose target is empty for the module's own. */
export interface Wish extends Request {
  /** Whether a missing function is an error. If not, another stands in its place. */
  needsFunction?: boolean;
}

/** The last function, or the one that now has its place, as when it is being renamed, or else the user's own. */
function standIn(functions: readonly DefinedFunction[], last: TracedFunction | undefined): string {
  const isLast = ({ name }: DefinedFunction) => name === last?.trace.function;
  const place = last?.functions.length === functions.length ? last.functions.findIndex(isLast) : -1;
  return (functions.find(isLast) ?? functions[place])?.name ?? chooseFunction(functions);
}

/** Reading a shorter text costs too little to be worth a guess. */
const longestOutlinedFirst = 2 ** 16;

/**
 * An edit seldom changes which function and target are meant. A trace that starts at once runs while the page draws the
 * edit, where one that waited for the outline would start only after that.
 */
function guessRequest(wish: Request, last: TracedFunction | undefined): Request | undefined {
  const isEdit = last?.definition && wish.source.length > longestOutlinedFirst && wish.source !== last.request.source;
  return isEdit
    ? { ...wish, target: wish.target || last.request.target, function: wish.function || last.trace.function }
    : undefined;
}

/** `last` is what the same document showed before. */
export async function traceFunction(
  stepSource: StepSource,
  { needsFunction, ...wish }: Wish,
  last: TracedFunction | undefined,
  signal: AbortSignal,
  onStep?: (step: Step) => void,
): Promise<TracedFunction> {
  const guess = guessRequest(wish, last);
  const [guessed, outline] = await Promise.all([
    guess && stepSource.trace(guess, signal, onStep),
    stepSource.outline(wish, signal),
  ]);
  // A link may name a target that there is not, and broken text names none.
  const known = stepSource.catalog.targets.map(({ name }): string => name);
  const target = known.includes(wish.target) ? wish.target : outline.target || (last?.request.target ?? known[0]);
  // A cancel stops both calls, and the steps that had finished are still shown.
  if (guess && guessed && last && outline.status === "internal") {
    return new TracedFunction(stepSource, guess, last.functions, guessed);
  }
  if (outline.status !== "ok") {
    const functions = outline.status === "internal" ? (last?.functions ?? []) : [];
    const name = functions.length > 0 ? standIn(functions, last) : "";
    return new TracedFunction(stepSource, { ...wish, target }, functions, cutShort(outline, name));
  }
  const { functions } = outline;
  const traceNamed = async (name: string) => {
    const isGuessed = guessed && guess?.target === target && guess.function === name;
    const trace = isGuessed ? guessed : await stepSource.trace({ ...wish, target, function: name }, signal, onStep);
    const symbol = trace.steps.length > 0 ? trace.function : name;
    return new TracedFunction(stepSource, { ...wish, target, function: symbol }, functions, trace);
  };
  // What is no symbol may still be a name in C++ or Rust.
  const traced = await traceNamed(wish.function || standIn(functions, last));
  const isMissing = traced.trace.badOptions && wish.function !== "" && !traced.definition;
  return isMissing && !needsFunction ? traceNamed(standIn(functions, last)) : traced;
}
