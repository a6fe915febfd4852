// Works out which functions each dump is a step of. Most banners say. A loop's do not before LLVM 18, and neither do the
// parts of a module's difference, so those go by the dumps before them, or by their lines.
import { type Dump, sideOf } from "./dumps.js";
import { Likeness } from "./likeness.js";

/** Stands for the owner of what no function can be found for. */
export const unknownFunction = "(unknown function)";

export interface OwnedDump extends Dump {
  /** The functions that the pass is known to have run on. */
  owners: string[];
  /** Whom else it concerns: all of the module's functions, or those whose text it changed. */
  others: "all" | "changed" | "none";
  /** The module that was last printed. */
  moduleId: string;
}

/** These run on a function just before its loops' passes. */
const preparesLoops = /LCSSA|Loop-Closed|LoopSimplify|natural loops|^PassManager</;

/** Whether the log also has the passes that changed nothing, so that no function's turn can begin unseen. */
function listsIdlePasses(text: string, dumps: readonly Dump[]): boolean {
  const textOf = ({ parts: [part] }: Dump) => part && text.slice(part.start, part.end);
  return dumps.some(
    (dump, index) =>
      dump.outcome === "unchanged" || (index > 0 && dump.parts.length > 0 && textOf(dump) === textOf(dumps[index - 1])),
  );
}

class OwnerFinder {
  readonly #likeness: Likeness;
  readonly #listsIdlePasses: boolean;
  /** The function whose turn it is, and whether its loops' passes are known to come next. */
  #current = "";
  #isInLoops = false;
  #moduleId = "";

  constructor(
    readonly text: string,
    dumps: readonly Dump[],
  ) {
    this.#likeness = new Likeness(text);
    this.#listsIdlePasses = listsIdlePasses(text, dumps);
  }

  own(dump: Dump): OwnedDump {
    this.#moduleId = dump.module?.id ?? this.#moduleId;
    for (const part of dump.parts.filter(({ name }) => name !== undefined)) {
      this.#likeness.note(part.name ?? "", part);
    }
    const isOnLoop = this.#isOnLoop(dump);
    const said = this.#namedBy(dump, isOnLoop);
    const named = said.length === 0 && isOnLoop && dump.module ? this.#withHeader(dump) : said;
    this.#nameParts(dump, named);
    const printed = dump.module ? [] : dump.parts.map(({ name = "" }) => name);
    const owners = printed.length > 0 ? printed : this.#isUnreadable(dump, named) ? [unknownFunction] : named;
    if (owners.length === 1) {
      const isPrepared = this.#listsIdlePasses && preparesLoops.test(dump.pass);
      this.#isInLoops = isPrepared || (isOnLoop && this.#isInLoops && owners[0] === this.#current);
      this.#current = owners[0];
    }
    const { kind } = dump.subject;
    const isOnModule = kind === "module" || (kind === "unnamed" && dump.module !== undefined);
    const mayChangeOthers = dump.module && (kind === "cycle" || said.length === 0);
    const others = isOnModule ? "all" : mayChangeOthers ? "changed" : "none";
    return Object.assign(dump, { owners, others, moduleId: this.#moduleId } as const);
  }

  #isOnLoop({ subject, parts, outcome, pass, module }: Dump): boolean {
    if (subject.kind === "name" && !this.#likeness.has(subject.name)) {
      // A loop goes by its header's name. The passes whose names are phrases never name one.
      const isUnprinted = outcome === "unchanged" || outcome === "filtered" || outcome === "invalidated";
      return parts[0]?.form === "loop" || (!pass.includes(" ") && subject.name !== "" && (isUnprinted || !!module));
    }
    return subject.kind === "loop" || parts[0]?.form === "loop" || (outcome === "invalidated" && /Loop/.test(pass));
  }

  #namedBy({ subject, outcome }: Dump, isOnLoop: boolean): string[] {
    if (isOnLoop) {
      const name = subject.kind === "loop" ? subject.name : undefined;
      return name ? [name] : this.#isInLoops ? [this.#current] : [];
    }
    if (subject.kind === "cycle") {
      return this.#likeness.has(subject.list) ? [subject.list] : subject.list.split(", ");
    }
    if (subject.kind === "unnamed" && outcome === "invalidated") {
      return this.#current ? [this.#current] : [];
    }
    return "name" in subject && subject.name ? [subject.name] : [];
  }

  /** In a whole module, a function that has a block with the name of the loop's header. */
  #withHeader({ subject, parts }: Dump): string[] {
    const header = subject.kind === "loop" ? subject.header : "name" in subject && subject.name;
    const label = header ? `\n${header}: ` : "";
    const names = parts.flatMap(({ name = "", start, end }) =>
      this.text.slice(start, end).includes(label) ? name : [],
    );
    return names.includes(this.#current) ? [this.#current] : names.slice(0, 1);
  }

  #nameParts({ parts, subject }: Dump, named: readonly string[]): void {
    const taken = new Set<string>();
    for (const part of parts.filter(({ name }) => name === undefined)) {
      const isWhole = part.form === "difference";
      const text = this.text.slice(part.start, part.end);
      // A difference on a cycle has every function of the module.
      const isSaid = named.length === 1 && parts.length === 1 && subject.kind !== "cycle";
      part.name = isSaid
        ? named[0]
        : (this.#likeness.find(isWhole ? sideOf(text, "-") : text, isWhole, this.#current, taken) ?? unknownFunction);
      taken.add(part.name);
      if (isWhole && part.name !== unknownFunction) {
        this.#likeness.note(part.name, part);
      }
    }
  }

  /** It has text, but no code was found in that, and no function is known to have it as a step. */
  #isUnreadable({ outcome, parts, module, end, bodyEnd }: Dump, named: readonly string[]): boolean {
    const hasNoCode = outcome === "printed" && !module && parts.length === 0;
    return (
      hasNoCode &&
      !named.some((name) => this.#likeness.has(name)) &&
      !/^\s*(?:$|Printing <null>|(?:;.*\r?\n)?declare )/.test(this.text.slice(end, bodyEnd))
    );
  }
}

export function findOwners(text: string, dumps: readonly Dump[]): OwnedDump[] {
  const finder = new OwnerFinder(text, dumps);
  return dumps.map((dump) => finder.own(dump));
}
