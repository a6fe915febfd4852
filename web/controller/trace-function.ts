// Settles which function and which target a wish comes to, and traces that.
import type { DefinedFunction, Step } from "passlens";
import { chooseFunction } from "../../wasm/api/function-choice.js";
import { suitsLanguage } from "../state/reading.js";
import { cutShort, type Request, type StepSource } from "../steps/step-source.js";
import { TracedFunction } from "../steps/traced-function.js";

/** A request whose function may be empty or missing from the text, and whose target is empty for the module's own. */
export interface Wish extends Request {
  /** Whether a missing function is an error. If not, another stands in its place. */
  needsFunction?: boolean;
}

/** The last function, or the one that now has its place, as when it is being renamed, or else the user's own. */
function standIn(functions: readonly DefinedFunction[], last: TracedFunction | undefined, likeliest?: string): string {
  const isLast = ({ name }: DefinedFunction) => name === last?.trace.function;
  const place = last?.functions.length === functions.length ? last.functions.findIndex(isLast) : -1;
  return (functions.find(isLast) ?? functions[place])?.name ?? likeliest ?? chooseFunction(functions);
}

/**
 * An edit seldom changes which function and target are meant. A trace that starts at once runs while the page draws the
 * edit, where one that waited for the outline would start only after that.
 */
function guessRequest(wish: Request, last: TracedFunction | undefined): Request | undefined {
  const isEdit = last?.definition && wish.source !== last.request.source && wish.language === last.request.language;
  return isEdit
    ? { ...wish, target: wish.target || last.request.target, function: wish.function || last.trace.function }
    : undefined;
}

/** `last` is what the same document showed before. */
export async function traceFunction(
  stepSource: StepSource,
  { needsFunction, ...given }: Wish,
  last: TracedFunction | undefined,
  signal: AbortSignal,
  onStep?: (step: Step) => void,
): Promise<TracedFunction> {
  // A link may name a target that there is not, and broken text names none.
  const known = stepSource.catalog.targets.map(({ name }): string => name).filter((name) => suitsLanguage(name, given));
  const wish = { ...given, target: known.includes(given.target) ? given.target : "" };
  const guess = guessRequest(wish, last);
  const [guessed, outline] = await Promise.all([
    guess && stepSource.trace(guess, signal, onStep),
    stepSource.outline(wish, signal),
  ]);
  const target = wish.target || outline.target || (last?.request.target ?? known[0]);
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
    return new TracedFunction(
      stepSource,
      { ...wish, target, function: symbol },
      functions,
      trace,
      outline.embeddedSources,
    );
  };
  // What is no symbol may still be a name in C++ or Rust.
  const otherwise = standIn(functions, last, outline.log?.likeliest);
  const traced = await traceNamed(wish.function || otherwise);
  const isMissing = traced.trace.badOptions && wish.function !== "" && !traced.definition;
  return isMissing && !needsFunction ? traceNamed(otherwise) : traced;
}
