// One function's trace, with the snapshots that have been looked at. Views read from this and never call the compiler.
import type { CompileOptions, CompileResult, Snapshot, Step, Trace } from "passlens";
import type { CompilerClient } from "passlens/worker-client";
import type { Lit, Subject } from "../views/common/links.js";
import { SourceIndex } from "../views/editor/source-index.js";
import { Family } from "./family.js";

/** How many instructions the snapshots that are kept may hold together. */
const cacheSize = 250_000;

interface Cached {
  snapshot: Snapshot;
  size: number;
}

/** Each target numbers its machine instructions by itself, so on the page each has a range of serials this long. */
const serialRange = 2 ** 32;

export class TracedFunction {
  readonly index: SourceIndex;
  /** The step whose blocks are meant when one is pointed at. */
  shownStep = 0;
  /** For a line of an inlined function, the lines that had taken over its work by then, where that has been looked up. */
  readonly heirLines = new Map<number, number[]>();
  readonly #client: CompilerClient;
  readonly #channel: string;
  readonly #cache = new Map<number, Cached>();
  /** The other targets' compiles of the same function. */
  readonly #others: { result: CompileResult; family: Family }[] = [];
  #family?: Family;
  #callee?: TracedFunction;

  constructor(
    client: CompilerClient,
    channel: string,
    readonly source: string,
    readonly options: CompileOptions,
    readonly trace: Trace,
  ) {
    this.#client = client;
    this.#channel = channel;
    this.index = new SourceIndex(source);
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

  /** Gives nothing if a later call for the same `purpose` takes over. */
  async snapshot(purpose: string, step: number): Promise<Snapshot | undefined> {
    const index = this.#lastChange(step);
    const snapshot =
      this.#cache.get(index)?.snapshot ??
      (await this.#client.call(`${this.#channel} ${purpose}`, "snapshot", this.source, this.options, index));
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
    const label = this.index.labelAt(line);
    const isOwn = label !== undefined && this.functionAt(line) === this.trace.function;
    const block = isOwn && this.#blocksAt(0).find(({ instructions }) => instructions[0].line > line);
    return block && block.name.replaceAll('"', "") === label
      ? [block.serial]
      : this.family.sourcesOn([line, ...(this.heirLines.get(line) ?? [])]);
  }

  /** The name of the function whose definition a line is part of. */
  functionAt(line: number): string | undefined {
    const start = this.index.functionStart(line);
    return this.trace.functions.find((defined) => defined.line === start)?.name;
  }

  /** The first step that brings instructions of another function. */
  arrivalOf(name: string): Step | undefined {
    const { functions, lineage, steps } = this.trace;
    const first = functions.find((defined) => defined.name === name)?.line ?? 0;
    const end = functions.reduce((least, { line }) => (line > first ? Math.min(least, line) : least), Infinity);
    const arrived = new Set(
      lineage?.sources.filter(({ line }) => first <= line && line < end).map(({ serial }) => serial),
    );
    return steps.find(({ derivations }) => derivations.some(({ to }) => arrived.has(to)));
  }

  /** Another function of the same compile, as far as the optimizer takes it. Nothing if a later call takes over. */
  async traceOptimizerOn(name: string): Promise<TracedFunction | undefined> {
    if (this.#callee?.trace.function !== name) {
      const [channel, options] = [`${this.#channel} callee`, { ...this.options, function: name, emit: "ir" as const }];
      const trace = await this.#client.call(channel, "trace", this.source, options);
      this.#callee = trace && new TracedFunction(this.#client, channel, this.source, options, trace);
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
