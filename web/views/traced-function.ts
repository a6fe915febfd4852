// One function's trace, with the snapshots that have been looked at. Views read from this and never call the compiler.
import type { CompileOptions, Snapshot, Step, Trace } from "passlens";
import { Provenance } from "passlens/render";
import type { CompilerClient } from "passlens/worker-client";
import type { Lit, Subject } from "./links.js";
import { SourceIndex } from "./source-index.js";

/** How many instructions the snapshots that are kept may hold together. */
const cacheSize = 250_000;

interface Cached {
  snapshot: Snapshot;
  size: number;
  places?: Map<number, { line: number; members?: number[] }>;
}

function placesOf(cached: Cached) {
  if (!cached.places) {
    cached.places = new Map();
    for (const { serial, instructions } of cached.snapshot.blocks) {
      cached.places.set(serial, { line: 0, members: instructions.map(({ serial }) => serial) });
      for (const instruction of instructions) {
        cached.places.set(instruction.serial, instruction);
      }
    }
  }
  return cached.places;
}

export class TracedFunction {
  readonly index: SourceIndex;
  /** The step whose blocks are meant when one is pointed at. */
  shownStep = 0;
  readonly #client: CompilerClient;
  readonly #channel: string;
  readonly #cache = new Map<number, Cached>();
  #provenance?: Provenance;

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

  get provenance(): Provenance {
    this.#provenance ??= new Provenance(this.trace.steps);
    return this.#provenance;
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

  /** The instructions of the input that stand on a line, or the block that its label opens. */
  serialsOf({ serial, line }: Subject): number[] {
    if (serial) {
      return [serial];
    }
    const blocks = this.#cache.get(0)?.snapshot.blocks ?? [];
    const label = this.index.labelAt(line);
    const block = label && blocks.find(({ instructions }) => instructions[0].line > line);
    if (block && block.name.replaceAll('"', "") === label) {
      return [block.serial];
    }
    return blocks.flatMap(({ instructions }) =>
      instructions.filter((item) => item.line === line).map((item) => item.serial),
    );
  }

  /** What lights up with a line, an instruction, or a block and all that is in it. */
  kinOf(subject: Subject): Lit {
    const steps = [subject.serial ? this.#lastChange(this.shownStep) : 0, 0, ...this.#cache.keys()];
    const known = [...new Set(steps)].flatMap((step) => this.#cache.get(step) ?? []);
    const placeOf = (serial: number) => {
      const cached = known.find((cached) => placesOf(cached).has(serial));
      return cached?.places?.get(serial);
    };
    const seeds = this.serialsOf(subject).flatMap((serial) => [serial, ...(placeOf(serial)?.members ?? [])]);
    const serials = this.provenance.kinOf(seeds);
    const lines = new Set([subject.line, ...[...serials].map((serial) => placeOf(serial)?.line ?? 0)]);
    lines.delete(0);
    return { serials, lines, ownLine: subject.serial ? 0 : subject.line };
  }

  #lastChange(step: number): number {
    return this.trace.steps.slice(0, step + 1).findLast(({ changed }) => changed)?.index ?? 0;
  }
}
