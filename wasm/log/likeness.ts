// Finds the function that some code is from, by which one's last text has most of its lines.
import { type Part, sideOf } from "./dumps.js";

const sampleSize = 16;
/** Only so many functions are weighed, those with the rarest of the lines first. That keeps the work linear. */
const mostWeighed = 256;
const leastScore = 0.4;

interface Known {
  name: string;
  /** Its place in the module. */
  order: number;
  part: Part;
  lines: Set<string>;
  size: number;
}

function instructionsOf(text: string): string[] {
  const lines = text.split("\n").filter((line) => /^\d*B?\t? {2}\S/.test(line));
  return lines.map((line) => line.trim().replace(/(?<=[%!#])\d+/g, ""));
}

export class Likeness {
  readonly #known = new Map<string, Known>();
  /** Most logs never ask, so a text is not read until one does. */
  readonly #unread = new Set<Known>();
  readonly #holders = new Map<string, Set<Known>>();

  constructor(readonly log: string) {}

  has(name: string): boolean {
    return this.#known.has(name);
  }

  note(name: string, part: Part): void {
    const known = this.#known.get(name) ?? { name, order: this.#known.size, part, lines: new Set<string>(), size: 0 };
    known.part = part;
    this.#known.set(name, known);
    this.#unread.add(known);
  }

  /** A whole function should also have as many lines. Among equals, a loop goes to the preferred one, and else the first wins. */
  find(text: string, isWhole: boolean, preferred: string, taken: ReadonlySet<string>): string | undefined {
    this.#catchUp();
    const lines = instructionsOf(text);
    const stride = Math.ceil(lines.length / sampleSize);
    const sample = lines.filter((_, index) => index % stride === 0);
    const scoreOf = ({ name, lines: own, size }: Known) => {
      const share = sample.filter((line) => own.has(line)).length / sample.length;
      const misfit = isWhole ? Math.abs(size - lines.length) / (size + lines.length) : 0;
      return share - misfit + (name === preferred && !isWhole ? 0.001 : 0);
    };
    const [best] = [...this.#candidatesFor(sample, preferred)]
      .map((known) => ({ ...known, score: scoreOf(known) }))
      .filter(({ name, score }) => score > leastScore && !taken.has(name))
      .sort((left, right) => right.score - left.score || left.order - right.order);
    return best?.name;
  }

  #candidatesFor(sample: readonly string[], preferred: string): Set<Known> {
    const candidates = new Set([this.#known.get(preferred) ?? []].flat());
    const groups = sample.flatMap((line) => this.#holders.get(line) ?? []);
    for (const holders of groups.sort((left, right) => left.size - right.size)) {
      for (const known of holders) {
        if (candidates.add(known).size >= mostWeighed) {
          return candidates;
        }
      }
    }
    return candidates;
  }

  #catchUp(): void {
    for (const known of this.#unread) {
      for (const line of known.lines) {
        this.#holders.get(line)?.delete(known);
      }
      const { form, start, end } = known.part;
      const text = this.log.slice(start, end);
      const lines = instructionsOf(form === "difference" ? sideOf(text, "+") : text);
      known.lines = new Set(lines);
      known.size = lines.length;
      for (const line of known.lines) {
        this.#holders.set(line, (this.#holders.get(line) ?? new Set<Known>()).add(known));
      }
    }
    this.#unread.clear();
  }
}
