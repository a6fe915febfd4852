// One compile's instructions, as the descendants of the input's lines. Nothing is computed until it is asked for.
import type { Lineage } from "passlens";
import { Provenance } from "passlens/render";

export class Family {
  readonly #steps: Readonly<Lineage["steps"]>;
  readonly #sources: Readonly<Lineage["sources"]>;
  #provenance?: Provenance;
  #lines?: Map<number, number>;

  constructor(steps: Readonly<Lineage["steps"]>, sources: Readonly<Lineage["sources"]>) {
    this.#steps = steps;
    this.#sources = sources;
  }

  get hasSources(): boolean {
    return this.#sources.length > 0;
  }

  get provenance(): Provenance {
    this.#provenance ??= new Provenance(this.#steps);
    return this.#provenance;
  }

  /** The instructions that were read from these lines, or inlined from them. */
  sourcesOn(lines: readonly number[]): number[] {
    const wanted = new Set(lines);
    return this.#sources.filter(({ line }) => wanted.has(line)).map(({ serial }) => serial);
  }

  /** The lines of those among these that are sources. */
  linesOf(serials: Iterable<number>): number[] {
    return [...serials].flatMap((serial) => this.#lineOf(serial) ?? []);
  }

  /** The lines that these instructions do the work of. What was inlined counts as its own line's, and not its call's. */
  linesBehind(serials: readonly number[]): number[] {
    return this.linesOf(this.provenance.nearestAncestors(serials, (serial) => this.#lineOf(serial) !== undefined));
  }

  #lineOf(serial: number): number | undefined {
    this.#lines ??= new Map(this.#sources.map((source) => [source.serial, source.line]));
    return this.#lines.get(serial);
  }
}
