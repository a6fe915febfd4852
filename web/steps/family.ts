// One compile's instructions, as the descendants of places in the input. Nothing is computed until it is asked for.
import type { Lineage, LineageSource, Span } from "passlens";
import { keyOf, type Place, Provenance } from "passlens/render";
import { firstLineOf, holds, isWithin, type Position } from "./subject.js";

export class Family {
  readonly #steps: Readonly<Lineage["steps"]>;
  readonly #sources: readonly LineageSource[];
  #provenance?: Provenance;
  #places?: Map<number, Place>;
  #made?: Set<number>;

  constructor(steps: Readonly<Lineage["steps"]>, sources: readonly LineageSource[]) {
    this.#steps = steps;
    // What was inlined from a header counts as its call's, unless the function is itself a header's.
    const own = sources.filter(({ line, span }) => line > 0 && !span?.file);
    this.#sources = own.length > 0 ? own : sources;
  }

  get hasSources(): boolean {
    return this.#sources.length > 0;
  }

  get provenance(): Provenance {
    this.#provenance ??= new Provenance(this.#steps);
    return this.#provenance;
  }

  /** The instructions that were read from these places, or inlined from them. One with no span is a whole line. */
  sourcesOn(places: readonly Place[]): number[] {
    const wanted = new Set(places.map(keyOf));
    return this.#sources
      .filter((source) => wanted.has(source.line) || wanted.has(keyOf(source)))
      .map(({ serial }) => serial);
  }

  /** Those of an expression and of its parts. */
  sourcesWithin(outer: Span): number[] {
    return this.#sources.filter(({ span }) => span && isWithin(span, outer)).map(({ serial }) => serial);
  }

  /**
   * All that an expression became. A variable that it reads gives way to whatever computed the value, and that is
   * another expression's code; only what stands in for the whole expression is this one's too.
   */
  codeOf(expression: Span): number[] {
    const parts = new Set(this.sourcesWithin(expression));
    const isForeign = (serial: number) =>
      !parts.has(serial) && this.#placeOf(serial) !== undefined && !this.#wasMade(serial);
    const whole = this.sourcesOn([{ line: expression.line, span: expression }]);
    return [...this.provenance.descendantsBefore([...parts], isForeign), ...this.provenance.descendantsOf(whole)];
  }

  /** The innermost expression at a position that has an instruction of its own. */
  spanAt(position: Position): Span | undefined {
    let innermost: Span | undefined;
    for (const { span } of this.#sources) {
      if (span && !span.file && holds(firstLineOf(span), position) && (!innermost || isWithin(span, innermost))) {
        innermost = span;
      }
    }
    return innermost;
  }

  /** The places of those among these that are sources. */
  placesOf(serials: Iterable<number>): Place[] {
    return [...serials].flatMap((serial) => this.#placeOf(serial) ?? []);
  }

  /** The places that these instructions do the work of. What was inlined counts as its own place's, and not its call's. */
  placesBehind(serials: readonly number[]): Place[] {
    return this.placesOf(this.provenance.nearestAncestors(serials, (serial) => this.#placeOf(serial) !== undefined));
  }

  /** By a pass, as the sources are that inlining brings. */
  #wasMade(serial: number): boolean {
    this.#made ??= new Set(
      this.#steps.flatMap(({ derivations }) => derivations.filter(({ kind }) => kind !== "merged").map(({ to }) => to)),
    );
    return this.#made.has(serial);
  }

  #placeOf(serial: number): Place | undefined {
    this.#places ??= new Map(this.#sources.map((source) => [source.serial, source]));
    return this.#places.get(serial);
  }
}
