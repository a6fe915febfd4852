// One function's trace, with the snapshots that have been looked at. The views read from this alone.
import type { CompileResult, DefinedFunction, Snapshot, Step, Trace } from "passlens";
import type { PipelineRow } from "../state/pipeline-rows.js";
import { Family } from "./family.js";
import { type OriginOf, originsIn } from "./origins.js";
import type { Request, StepSource } from "./step-source.js";
import type { Lit, Subject } from "./subject.js";

/** How many instructions the snapshots that are kept may hold together. */
const cacheSize = 250_000;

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
  /** The step whose blocks are meant when one is pointed at. */
  shownStep = 0;
  /** For a line of an inlined function, the lines that had taken over its work by then, where that has been looked up. */
  readonly heirLines = new Map<number, number[]>();
  readonly #cache = new Map<number, Cached>();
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
  ) {
    this.rows = stepSource.rows(request, trace.steps);
    this.originOf = originsIn(trace.lineage);
  }

  get definition(): DefinedFunction | undefined {
    return this.functions.find(({ name }) => name === this.trace.function);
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

  stepNamed(name: string): Step | undefined {
    return this.trace.steps.find((step) => step.name === name);
  }

  /** The same function under other settings, or for another target. */
  compileWith(
    change: Partial<Pick<Request, "settings" | "rules" | "target">>,
    signal: AbortSignal,
  ): Promise<CompileResult> {
    return this.stepSource.compile({ ...this.request, ...change }, signal);
  }

  /** Makes the step the one that is shown. Nothing if it has no snapshot. */
  async contentAt(step: Step, showsChanges: boolean, signal: AbortSignal): Promise<StepContent | undefined> {
    // The earlier one goes first, since a replay that rebuilds it rebuilds the later one too.
    const [before, after] = await Promise.all([
      showsChanges && step.changed && step.index > 0 ? this.snapshot(step.index - 1, signal) : undefined,
      this.snapshot(step.index, signal),
    ]);
    this.shownStep = step.index;
    return after && { step, before, after };
  }

  async snapshot(step: number, signal: AbortSignal): Promise<Snapshot | undefined> {
    const index = this.#lastChange(step);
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

  /**
   * What a subject is in this trace: itself, or the block that a line's label opens, or the instructions that came from
   * that line, or from the same lines as another target's instruction.
   */
  serialsOf({ serial, line }: Subject): number[] {
    if (serial >= serialRange) {
      return this.family.sourcesOn(this.#linesBehindOther(serial));
    }
    if (serial) {
      return [serial];
    }
    const block = this.#blocksAt(0).find((block) => block.line === line && block.instructions[0].line > line);
    return block ? [block.serial] : this.family.sourcesOn([line, ...(this.heirLines.get(line) ?? [])]);
  }

  /** The function whose definition a line is part of. */
  functionAt(line: number): DefinedFunction | undefined {
    return this.functions.find((defined) => defined.line <= line && line <= defined.lastLine);
  }

  /** The first step that brings instructions of another function. */
  arrivalOf({ line: first, lastLine }: DefinedFunction): Step | undefined {
    const { lineage, steps } = this.trace;
    const arrived = new Set(
      lineage?.sources.filter(({ line }) => first <= line && line <= lastLine).map(({ serial }) => serial),
    );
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

  /** What lights up with a line, an instruction, or a block and all that is in it. */
  kinOf(subject: Subject): Lit {
    const own = this.serialsOf(subject);
    const chosen = new Set(own);
    const blocks = this.#blocksAt(subject.serial ? this.#lastChange(this.shownStep) : 0);
    const members = blocks.filter(({ serial }) => chosen.has(serial)).flatMap(({ instructions }) => instructions);
    const seeds = own.concat(members.map(({ serial }) => serial));
    const serials = this.family.provenance.kinOf(seeds);
    const lines = new Set([subject.line, ...this.family.linesOf(serials)]);
    lines.delete(0);
    // Another target has its own steps, so the way to its code leads through the input.
    const behind =
      subject.serial >= serialRange ? this.#linesBehindOther(subject.serial) : this.family.linesBehind(seeds);
    for (const [index, { family }] of this.#others.entries()) {
      for (const serial of family.provenance.descendantsOf(family.sourcesOn(behind))) {
        serials.add((index + 1) * serialRange + serial);
      }
    }
    serials.add(subject.serial);
    serials.delete(0);
    return { serials, lines, ownLine: subject.serial ? 0 : subject.line };
  }

  #linesBehindOther(serial: number): number[] {
    return this.#others[Math.floor(serial / serialRange) - 1]?.family.linesBehind([serial % serialRange]) ?? [];
  }

  #blocksAt(step: number): Snapshot["blocks"] {
    return this.#cache.get(step)?.snapshot.blocks ?? [];
  }

  #lastChange(step: number): number {
    return this.trace.steps.slice(0, step + 1).findLast(({ changed }) => changed)?.index ?? 0;
  }
}
