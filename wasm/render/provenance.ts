// What came from what, over a whole trace. Kinship follows time: when one value takes over from another, the copies
// that were made of it earlier are no kin of the other.
import type { Lineage } from "../schema/results.js";

type Links = Map<number, { serial: number; step: number }[]>;

function link(links: Links, from: number, serial: number, step: number): void {
  const known = links.get(from);
  if (known) {
    known.push({ serial, step });
  } else {
    links.set(from, [{ serial, step }]);
  }
}

/** All that can be reached by links whose steps, times `direction`, never fall. No link is followed from an end. */
function follow(links: Links, serials: readonly number[], direction: 1 | -1, isEnd = (_: number) => false) {
  const times = new Map(serials.map((serial) => [serial, Number.NEGATIVE_INFINITY]));
  const pending = [...serials];
  for (let from = pending.pop(); from !== undefined; from = pending.pop()) {
    const since = times.get(from) ?? 0;
    for (const { serial, step } of isEnd(from) ? [] : (links.get(from) ?? [])) {
      const time = step * direction;
      if (time >= since && time < (times.get(serial) ?? Number.POSITIVE_INFINITY)) {
        times.set(serial, time);
        pending.push(serial);
      }
    }
  }
  return times.keys();
}

export class Provenance {
  readonly #children: Links = new Map();
  readonly #parents: Links = new Map();

  constructor(steps: Readonly<Lineage["steps"]>) {
    for (const { index, derivations } of steps) {
      for (const { from, to } of derivations) {
        link(this.#children, from, to, index);
        link(this.#parents, to, from, index);
      }
    }
  }

  /** These instructions or blocks, with their ancestors and their descendants. */
  kinOf(serials: readonly number[]): Set<number> {
    return new Set([...follow(this.#parents, serials, -1), ...this.descendantsOf(serials)]);
  }

  /** These, with their descendants. */
  descendantsOf(serials: readonly number[]): number[] {
    return [...follow(this.#children, serials, 1)];
  }

  /** These, with their descendants up to any that passes the test, which is left out. */
  descendantsBefore(serials: readonly number[], test: (serial: number) => boolean): number[] {
    return [...follow(this.#children, serials, 1, test)].filter((serial) => !test(serial));
  }

  /** The nearest among these and their ancestors that pass the test. */
  nearestAncestors(serials: readonly number[], test: (serial: number) => boolean): number[] {
    return [...follow(this.#parents, serials, -1, test)].filter(test);
  }
}
