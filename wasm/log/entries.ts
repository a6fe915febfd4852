// One function's share of a log: a pass, and the text that shows what it left, for each of its steps to be.
import type { Part } from "./dumps.js";
import type { OwnedDump } from "./owners.js";

export interface Entry {
  /** The step's name, and the banner that has it. */
  name: string;
  line: number;
  beforeLine?: number;
  /** The dump that shows the result. */
  dump: OwnedDump;
  part?: Part;
  /** The text is the side of a difference that came before the pass. */
  isOldSide?: boolean;
  /** Why there is no part. */
  absence?: "unchanged" | "gone" | "invalidated" | "unreadable" | "unfinished";
  /** It is a step only if it differs from the one before. */
  isOptional?: boolean;
  /** Passes that the log leaves out came before it. */
  followsFiltered?: boolean;
}

/** A manager runs other passes, which have banners of their own. */
const isManager = /^(?:PassManager<|\w+PassAdaptor|DevirtSCCRepeatedPass)/;

function absenceIn({ outcome, module }: OwnedDump): Entry["absence"] {
  if (outcome === "unchanged") {
    return "unchanged";
  }
  return outcome === "invalidated" ? "invalidated" : module?.isWhole ? "gone" : "unreadable";
}

/** With both -print-after and -print-changed, each tells of the same run of a pass. */
function repeats(dump: OwnedDump, previous: OwnedDump | undefined): boolean {
  const areBothAfter = previous?.moment === "after" && dump.moment === "after" && previous.pass === dump.pass;
  return (
    areBothAfter && !dump.isComment && (previous.isComment || (!!previous.module && dump.outcome === "invalidated"))
  );
}

function mentionsOf(dumps: readonly OwnedDump[], name: string): Entry[] {
  const entries: Entry[] = [];
  /** That of the module which has the function, while one does. It is empty until a module has been printed. */
  let moduleId: string | undefined;
  let followsFiltered = false;
  for (const dump of dumps) {
    const { owners, others, outcome, pass, line } = dump;
    const parts = dump.parts.filter((part) => part.name === name);
    const isInModule = moduleId === dump.moduleId || moduleId === "";
    const isOwn = owners.includes(name) || (others === "all" && (parts.length > 0 || isInModule));
    const isOptional = !isOwn && others === "changed" && dump.moment === "after";
    if (outcome === "filtered") {
      followsFiltered ||= isOwn;
    } else if (parts.length > 0 && (isOwn || isOptional)) {
      // Only what has no known owner can stand in one dump twice.
      for (const part of dump.module ? parts.slice(0, 1) : parts) {
        entries.push({ name: pass, line, dump, part, isOptional, followsFiltered });
      }
      [moduleId, followsFiltered] = [dump.moduleId, false];
    } else if (outcome !== "ignored" && !isManager.test(pass)) {
      const absence = absenceIn(dump);
      // A filter on functions leaves the others out of a module's dump, and then that has no heading.
      const isLeftOut = absence === "unreadable" && !dump.module && !owners.includes(name);
      const isKnown = moduleId !== undefined || absence === "unreadable";
      if (isKnown && !isLeftOut && (isOwn || (isOptional && absence === "gone" && isInModule))) {
        entries.push({ name: pass, line, dump, absence });
        moduleId = absence === "gone" ? undefined : moduleId;
      }
    }
  }
  return entries;
}

/** With -print-before-all alone, what a pass left is in the next pass's dump. */
function shiftResults(mentions: readonly Entry[]): Entry[] {
  const results = mentions.flatMap((mention, index): Entry[] => {
    const { name, line, dump, absence } = mention;
    const next = mentions[index + 1];
    if (absence || !next?.part) {
      const unfinished: Entry[] = absence ? [] : [{ name, line, dump, absence: "unfinished" }];
      return next ? [...unfinished, { ...next, name: next.part ? "input" : `before ${next.name}` }] : unfinished;
    }
    return [{ ...next, name, line }];
  });
  return [{ ...mentions[0], name: "input" }, ...results];
}

/** A dump before a pass that also has one after it shows nothing new, as a rule. */
function foldEarlierDumps(mentions: readonly Entry[], isLastOfLog: (dump: OwnedDump) => boolean): Entry[] {
  const isPair = (first?: Entry, second?: Entry) =>
    first?.dump.moment === "before" && second?.dump.moment === "after" && first.name === second.name;
  return mentions.flatMap((mention, index): Entry[] => {
    const { name, line, dump } = mention;
    if (dump.moment !== "before") {
      const earlier = mentions[index - 1];
      const beforeLine = isPair(earlier, mention) ? earlier.line : undefined;
      return [{ ...mention, name: dump.moment === "start" ? "input" : name, beforeLine }];
    }
    const isOptional = index > 0 && (isPair(mention, mentions[index + 1]) || isLastOfLog(dump));
    const shown = { ...mention, name: index === 0 ? "input" : `before ${name}`, isOptional };
    return isLastOfLog(dump) ? [shown, { name, line, dump, absence: "unfinished" }] : [shown];
  });
}

/** The dumps by whom they concern, so that a function's entries cost no look at the other functions' dumps. */
export class Mentions {
  readonly #own = new Map<string, OwnedDump[]>();
  readonly #shared: OwnedDump[] = [];
  readonly #last?: OwnedDump;
  readonly #showsOnlyBefore: boolean;
  readonly #hasSeveralPasses: boolean;

  constructor(dumps: readonly OwnedDump[]) {
    for (const dump of dumps.filter((dump, index) => !repeats(dump, dumps[index - 1]))) {
      if (dump.others !== "none") {
        this.#shared.push(dump);
        continue;
      }
      for (const name of new Set(dump.owners)) {
        const known = this.#own.get(name) ?? [];
        this.#own.set(name, known);
        known.push(dump);
      }
    }
    this.#last = dumps.at(-1);
    this.#showsOnlyBefore = dumps.every(({ moment }) => moment === "before");
    this.#hasSeveralPasses = dumps.some(({ pass }) => pass !== dumps[0].pass);
  }

  entriesOf(name: string): Entry[] {
    const dumps = this.#shared.concat(this.#own.get(name) ?? []).sort((left, right) => left.start - right.start);
    const mentions = mentionsOf(dumps, name);
    const [first] = mentions;
    if (first?.part?.form === "difference") {
      mentions.unshift({ ...first, dump: { ...first.dump, moment: "start" }, isOldSide: true });
    }
    // One pass's dumps alone, as -print-before=NAME gives, say nothing of what that pass did.
    return first && this.#showsOnlyBefore && this.#hasSeveralPasses
      ? shiftResults(mentions)
      : foldEarlierDumps(mentions, (dump) => !this.#showsOnlyBefore && dump === this.#last);
  }
}
