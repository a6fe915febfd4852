// One function's trace, with the snapshots that have been looked at. The views read from this alone.
import type { CompileResult, DefinedFunction, Diagnostic, EmbeddedSource, Snapshot, Span, Step, Trace } from "passlens";
import type { Place } from "passlens/render";
import type { PipelineRow } from "../state/pipeline-rows.js";
import { isInC } from "../state/reading.js";
import type { DebugSource } from "./debug-source.js";
import { Family } from "./family.js";
import { type OriginOf, originsIn } from "./origins.js";
import type { Request, StepSource } from "./step-source.js";
import { firstLineOf, type Lit, type Subject } from "./subject.js";

/** How many instructions the snapshots that are kept may hold together. */
const cacheSize = 250_000;

/** The views ask for this many at most, and one of a function this small comes sooner than a frame would. */
const prepared = { snapshots: 3, instructions: 500 };

interface Cached {
  snapshot: Snapshot;
  size: number;
}

/** A function after a step. */
export interface StepContent {
  step: Step;
  after: Snapshot;
  /** Absent if the step changed nothing, or is the first, or its changes are not wanted. */
  before?: Snapshot;
}

/** Each target numbers its machine instructions by itself, so on the page each has a range of serials this long. */
const serialRange = 2 ** 32;

export class TracedFunction {
  readonly rows: PipelineRow[];
  readonly originOf: OriginOf;
  /** For IR, from a host that shows the source that it was made from. */
  debugSource?: DebugSource;
  /** The step whose blocks are meant when one is pointed at. */
  shownStep = 0;
  /** For a line of an inlined function, the places that had taken over its work by then, where that has been looked up. */
  readonly heirs = new Map<number, Place[]>();
  readonly #cache = new Map<number, Cached>();
  /** The steps whose snapshots have been asked for, the latest last. */
  readonly #asked = new Set<number>();
  /** The other targets' compiles of the same function. */
  readonly #others: { result: CompileResult; family: Family }[] = [];
  #family?: Family;
  #callee?: TracedFunction;

  constructor(
    readonly stepSource: StepSource,
    readonly request: Request,
    /** All that the module defines. */
    readonly functions: readonly DefinedFunction[],
    readonly trace: Trace,
    readonly embeddedSources: readonly EmbeddedSource[] = [],
  ) {
    this.rows = stepSource.rows(request, trace.steps);
    this.originOf = isInC(request) ? (line) => (line > 0 ? `line ${line}` : undefined) : originsIn(trace.lineage);
  }

  get definition(): DefinedFunction | undefined {
    return this.functions.find(({ name }) => name === this.trace.function);
  }

  /** Whether the steps are LLVM's, from a log. */
  get isLogged(): boolean {
    return this.trace.steps[0]?.dump !== undefined;
  }

  /** The function as it was read, once that snapshot has been asked for. */
  get input(): Snapshot | undefined {
    return this.#cache.get(0)?.snapshot;
  }

  /** A trace that was cut short has no lineage, but its first snapshot has the instructions as they were read. */
  get family(): Family {
    const { steps, lineage } = this.trace;
    const sources = lineage?.sources ?? this.#blocksAt(0).flatMap(({ instructions }) => instructions);
    if (!this.#family?.hasSources) {
      this.#family = new Family(steps, sources);
    }
    return this.#family;
  }

  /** Links another target's compile of the function to this one. Gives what a view must add to its serials. */
  adopt(result: CompileResult): number {
    const { lineage } = result;
    if (result === this.trace || !lineage) {
      return 0;
    }
    if (!this.#others.some((other) => other.result === result)) {
      this.#others.push({ result, family: new Family(lineage.steps, lineage.sources) });
    }
    return (this.#others.findIndex((other) => other.result === result) + 1) * serialRange;
  }

  /** What a run or a launch has found wrong, beyond what compiling had. */
  newAmong(diagnostics: readonly Diagnostic[]): Diagnostic[] {
    const known = new Set(this.trace.diagnostics.map(({ message }) => message));
    return diagnostics.filter(({ severity, message }) => severity !== "note" && !known.has(message));
  }

  stepNamed(name: string): Step | undefined {
    return this.trace.steps.find((step) => step.name === name);
  }

  /** The same function under other settings, or for another target. */
  compileWith(
    change: Partial<Pick<Request, "settings" | "rules" | "target" | "reports">>,
    signal: AbortSignal,
  ): Promise<CompileResult> {
    return this.stepSource.compile({ ...this.request, ...change }, signal);
  }

  /** Makes the step the one that is shown. Nothing if it has no snapshot. */
  async contentAt(step: Step, showsChanges: boolean, signal: AbortSignal): Promise<StepContent | undefined> {
    // The earlier one goes first, since a replay that rebuilds it rebuilds the later one too.
    const previous = showsChanges && step.changed ? this.#lastChange(step.index - 1) : undefined;
    const [before, after] = await Promise.all([
      previous === undefined ? undefined : this.snapshot(previous, signal),
      this.snapshot(step.index, signal),
    ]);
    this.shownStep = step.index;
    return after && { step, before, after };
  }

  /** Fetches the input, and what the views last asked of an earlier trace, so that they can all be drawn in one frame. */
  async prepare(earlier: TracedFunction | undefined, signal: AbortSignal): Promise<void> {
    const { steps } = this.trace;
    const isSmall = steps.every(({ instructions }) => instructions <= prepared.instructions);
    const isEdit =
      earlier?.request.settings === this.request.settings && earlier.trace.function === this.trace.function;
    const recent = isSmall && isEdit ? [...earlier.#asked].slice(-prepared.snapshots) : [];
    const wanted = new Set([0, ...recent.map((step) => this.#snapshotFor(step))]);
    await Promise.all([...wanted].sort((left, right) => left - right).map((step) => this.snapshot(step, signal)));
    this.#asked.clear();
  }

  async snapshot(step: number, signal: AbortSignal): Promise<Snapshot | undefined> {
    this.#asked.delete(step);
    this.#asked.add(step);
    const index = this.#snapshotFor(step);
    const snapshot = await (this.#cache.get(index)?.snapshot ?? this.stepSource.snapshot(this.request, index, signal));
    signal.throwIfAborted();
    if (snapshot) {
      const cached = this.#cache.get(index) ?? { snapshot, size: this.trace.steps[index].instructions + 1 };
      this.#cache.delete(index);
      let total = [...this.#cache.values()].reduce((sum, { size }) => sum + size, cached.size);
      for (const [oldest, { size }] of this.#cache) {
        if (total > cacheSize && oldest !== 0) {
          this.#cache.delete(oldest);
          total -= size;
        }
      }
      this.#cache.set(index, cached);
    }
    return snapshot;
  }

  /** Where something is in the C, or in the source that the IR was made from. */
  sourceSpanOf({ line, span }: Place): Span | undefined {
    return span?.file ? undefined : (span ?? this.debugSource?.spanOf(line));
  }

  /**
   * What a subject is in this trace: itself, or the block that a line's label opens, or the instructions that came from
   * that place or expression, or from the same places as another target's instruction.
   */
  serialsOf(subject: Subject): number[] {
    const { serial, span, at } = subject;
    if (serial >= serialRange) {
      return this.family.sourcesOn(this.#placesBehindOther(serial));
    }
    if (serial) {
      return [serial];
    }
    if (at && this.debugSource) {
      return this.family.sourcesOn(this.debugSource.linesAt(at).map((line) => ({ line })));
    }
    if (at?.column) {
      const expression = this.#expressionOf(subject);
      return expression ? this.family.sourcesWithin(expression) : [];
    }
    const line = at?.line ?? subject.line;
    const isLabel = (block: Snapshot["blocks"][0]) => block.line === line && block.instructions[0]?.line > line;
    const block = isInC(this.request) ? undefined : this.#blocksAt(0).find(isLabel);
    return block ? [block.serial] : this.family.sourcesOn([{ line, span }, ...(this.heirs.get(line) ?? [])]);
  }

  /** The function whose definition a line is part of. In C its last instruction may stand on any of its lines. */
  functionAt(line: number): DefinedFunction | undefined {
    if (!isInC(this.request)) {
      return this.functions.find((defined) => defined.line <= line && line <= defined.lastLine);
    }
    const earlier = this.functions.filter((defined) => defined.line <= line && !defined.span?.file);
    return earlier.sort((left, right) => left.line - right.line).at(-1);
  }

  /** The first step that brings instructions of another function. */
  arrivalOf(other: DefinedFunction): Step | undefined {
    const { lineage, steps } = this.trace;
    const lines = new Set(
      [...new Set(lineage?.sources.map(({ line }) => line))].filter((line) => this.functionAt(line) === other),
    );
    const arrived = new Set(lineage?.sources.filter(({ line }) => lines.has(line)).map(({ serial }) => serial));
    return steps.find(({ derivations }) => derivations.some(({ to }) => arrived.has(to)));
  }

  /** Another function of the same compile, as far as the optimizer takes it. */
  async traceOptimizerOn(name: string, signal: AbortSignal): Promise<TracedFunction> {
    if (this.#callee?.trace.function !== name) {
      const request = { ...this.request, function: name, skipsBackEnd: true };
      const trace = await this.stepSource.trace(request, signal);
      this.#callee = new TracedFunction(this.stepSource, request, this.functions, trace);
    }
    return this.#callee;
  }

  /** What lights up with a line, an expression, an instruction, or a block and all that is in it. */
  kinOf(subject: Subject): Lit {
    const own = this.serialsOf(subject);
    const chosen = new Set(own);
    const blocks = this.#blocksAt(subject.serial ? this.#snapshotFor(this.shownStep) : 0);
    const members = blocks.filter(({ serial }) => chosen.has(serial)).flatMap(({ instructions }) => instructions);
    const seeds = own.concat(members.map(({ serial }) => serial));
    const expression = this.#expressionOf(subject);
    const serials = expression ? new Set(this.family.codeOf(expression)) : this.family.provenance.kinOf(seeds);
    // Another target has its own steps, and for C its own IR, so the way to its code leads through the input.
    const behind =
      subject.serial >= serialRange ? this.#placesBehindOther(subject.serial) : this.family.placesBehind(seeds);
    const places = isInC(this.request) ? behind : [subject, ...this.family.placesOf(serials)];
    for (const [index, { family }] of this.#others.entries()) {
      const code = expression ? family.codeOf(expression) : family.provenance.descendantsOf(family.sourcesOn(behind));
      for (const serial of code) {
        serials.add((index + 1) * serialRange + serial);
      }
    }
    serials.add(subject.serial);
    serials.delete(0);
    const ownLine = subject.serial || subject.span ? 0 : subject.line;
    const lines = new Set([ownLine, ...places.map(({ line }) => line)].filter(Boolean));
    // An instruction that has no known ancestor still has a place of its own.
    const spans = (behind.length > 0 ? behind : [subject]).flatMap((place) => this.sourceSpanOf(place) ?? []);
    return { serials, lines, ownLine, spans: [...(expression ? [expression] : []), ...spans.map(firstLineOf)] };
  }

  #expressionOf({ at }: Subject): Span | undefined {
    return at?.column ? this.family.spanAt(at) : undefined;
  }

  #placesBehindOther(serial: number): Place[] {
    return this.#others[Math.floor(serial / serialRange) - 1]?.family.placesBehind([serial % serialRange]) ?? [];
  }

  #blocksAt(step: number): Snapshot["blocks"] {
    return this.#cache.get(step)?.snapshot.blocks ?? [];
  }

  /** The last step up to this one that changed the function, and has its code. */
  #lastChange(step: number): number | undefined {
    const hasCode = ({ index, changed, dump }: Step) => (changed || index === 0) && !dump?.problem;
    return this.trace.steps.slice(0, step + 1).findLast(hasCode)?.index;
  }

  /** In a log, even a step that changed nothing has a text of its own. */
  #snapshotFor(step: number): number {
    return this.isLogged ? step : (this.#lastChange(step) ?? 0);
  }
}
