// Goes through one function's dumps in order, matches each with the one before, and makes steps of them.
import type { Derivation, Step, StepDump } from "../schema/results.js";
import { signatureOf } from "./dumps.js";
import type { Entry } from "./entries.js";
import { type Frame, type FrameCode, lay, scan, textOf } from "./frames.js";
import { type Code, emptyCode, hashText, mix, settle, Unreadable } from "./graph/code.js";
import { match } from "./match/match.js";
import type { WordMemory } from "./scan-machine.js";

export interface Timeline {
  steps: Step[];
  /** For each step, the code that it left. */
  frames: Frame[];
}

/** The function as the last readable dump left it. */
interface Known {
  frame: Frame;
  text: string;
  code: Code;
  /** The serials of the blocks that the dump left out. */
  carried: Set<number>;
  instructions: number;
  /** Hashes of the blocks' contents in any order, of that order, and of the heading. */
  content: number;
  order: number;
  heading: number;
}

const problems = {
  invalidated: "the pass deleted or replaced the loop or the functions that it ran on, and LLVM then prints nothing",
  unreadable: "no code of the function was found in the dump",
  unfinished: "the log has the function only as it was before this pass",
};

const mostNamed = 3;

function listOf(words: readonly (string | number)[]): string {
  const more = words.length > mostNamed ? ` and ${words.length - mostNamed} more` : "";
  return words.slice(0, mostNamed).join(", ") + more;
}

function summarize(frame: Frame, text: string, { own, whole: code }: FrameCode, heading: number): Known {
  const dumped = new Set(own.loop && own.blocks);
  const carried = new Set(own.loop && code.blocks.flatMap((block) => (dumped.has(block) ? [] : block.serial)));
  const known = { frame, text, code, carried, instructions: 0, content: 0, order: 0, heading };
  for (const block of code.blocks) {
    let hash = hashText(block.name, 0, undefined, block.serial);
    for (const { serial, gist, text } of block.members) {
      hash = mix(mix(hash, serial), gist);
      known.instructions += Number(!/^(?:#dbg_|DBG_|}$)/.test(text));
    }
    // Machine code falls through to a successor that no instruction names.
    for (const { serial } of code.kind === "machine" ? block.successors : []) {
      hash = mix(hash, serial);
    }
    known.content = (known.content + hash) % 2 ** 30;
    known.order = mix(known.order, block.serial);
  }
  return known;
}

/** A block that is gone, and whose instructions are in another, was merged into that. */
function mergedBlocks(before: Code, after: Code): Derivation[] {
  const kept = new Set(after.blocks.map(({ serial }) => serial));
  const gone = before.blocks.filter(({ serial }) => !kept.has(serial));
  const homes = new Map<number, number>();
  for (const block of gone.length > 0 ? after.blocks : []) {
    for (const { serial } of block.members) {
      homes.set(serial, block.serial);
    }
  }
  return gone.flatMap(({ serial: from, members }) => {
    const [to] = members.flatMap(({ serial }) => homes.get(serial) ?? []);
    return to ? [{ kind: "merged" as const, from, to }] : [];
  });
}

class TimelineBuilder implements Timeline {
  readonly steps: Step[] = [];
  readonly frames: Frame[] = [];
  readonly #words: WordMemory = new Map();
  #known?: Known;
  /** The IR that machine code was selected from. */
  #selectedFrom?: Code;
  #signature = "";
  #lastSerial = 0;
  /** The passes whose changes the log has not yet shown in full. */
  #unseen = new Set<string>();

  /** Dumps of unknown functions have nothing to do with each other. */
  constructor(
    readonly log: string,
    readonly areRelated: boolean,
  ) {}

  add(entry: Entry): void {
    const { absence, part } = entry;
    if (absence === "unchanged") {
      this.#addUnchanged(entry);
    } else if (absence && absence !== "gone") {
      this.#addProblem(entry, problems[absence]);
    } else {
      try {
        this.#signature = (part && signatureOf(this.log, part)) || this.#signature;
        this.#addCode(entry, textOf(this.log, entry));
      } catch (error) {
        if (!(error instanceof Unreadable)) {
          throw error;
        }
        this.#addProblem(entry, error.message);
      }
    }
  }

  #addUnchanged(entry: Entry): void {
    if (this.#known) {
      this.#addStep(entry, this.#known.frame, false);
    }
  }

  #addProblem(entry: Entry, problem: string): void {
    this.#unseen.add(entry.name);
    Object.assign(this.#addStep(entry, { entry, signature: "" }, true).dump, { problem, isComplete: false });
  }

  #addCode(entry: Entry, text: string): void {
    const before = this.areRelated ? this.#known : undefined;
    if (before?.text === text && entry.part) {
      this.#known = { ...before, frame: { ...before.frame, entry } };
      this.#describe(entry, before, this.#known, []);
      return;
    }
    const own = scan(text, entry.part, this.#signature, this.#words);
    // Before selection a machine function is empty. After it, a pass on the module still prints the IR.
    if (own.kind === "machine" && own.blocks.length === 0) {
      this.#addUnchanged(entry);
      return;
    }
    const isLeftBehind = before?.code.kind === "machine" && entry.dump.module && entry.dump.subject.kind === "unnamed";
    match((isLeftBehind ? this.#selectedFrom : before?.code) ?? emptyCode(own.kind), own);
    settle(own, () => ++this.#lastSerial);
    const serials = new Int32Array(own.nodes.map(({ serial }) => serial));
    const frame = { entry, signature: this.#signature, serials, under: own.loop && before?.frame };
    if (isLeftBehind) {
      this.#addStep(entry, frame, false).dump.notes.push("The dump has the IR, and not the machine code.");
      return;
    }
    this.#selectedFrom = own.kind === "ir" && !own.loop ? own : this.#selectedFrom;
    this.#known = summarize(frame, text, lay(own, before?.code), own.heading || (before?.heading ?? 0));
    this.#describe(entry, before, this.#known, own.foreignLines);
  }

  #describe(entry: Entry, before: Known | undefined, after: Known, foreignLines: readonly number[]): void {
    const isLoop = entry.part?.form === "loop";
    // Where blocks were carried along, their order is a guess.
    const isReordered = before?.order !== after.order && !isLoop && before?.frame.entry.part?.form !== "loop";
    const hasOtherCode = before?.content !== after.content || isReordered;
    const changed = hasOtherCode || before?.heading !== after.heading;
    if (entry.isOptional && !changed) {
      return;
    }
    const { dump, derivations } = this.#addStep(entry, after.frame, changed);
    const mergers = before && hasOtherCode ? mergedBlocks(before.code, after.code) : [];
    for (const merger of mergers) {
      derivations.push(merger);
    }
    const unseen = [...this.#unseen, ...(entry.followsFiltered ? ["passes that were filtered out"] : [])];
    const showsMore = !isLoop || [...(before?.carried ?? [])].some((serial) => !after.carried.has(serial));
    const isNewModule = before?.frame.entry.dump.moduleId && before.frame.entry.dump.moduleId !== entry.dump.moduleId;
    const notes = [
      !before && entry.name !== "input" && "The log does not show the function before this pass.",
      isNewModule && "This is another module's function of the same name.",
      !entry.part && "The function is gone from this dump. This pass removed it, or one since its last step.",
      entry.line !== entry.dump.line &&
        `The log has no dump after this pass, so this is the next one, on line ${entry.dump.line}.`,
      isLoop && "LLVM printed only a loop. The other blocks are as they were last seen.",
      changed &&
        showsMore &&
        unseen.length > 0 &&
        `Some changes may be the work of ${listOf(unseen)}, not shown so far.`,
      changed &&
        !hasOtherCode &&
        `No instruction changed, but only ${after.code.kind === "ir" ? "the signature or its attributes" : "the function's properties, frame or live registers"}.`,
      foreignLines.length > 0 && `Other output is left out: line ${listOf(foreignLines)}.`,
    ];
    dump.notes.push(...notes.filter((note): note is string => typeof note === "string" && note !== ""));
    if (!isLoop) {
      this.#unseen.clear();
    } else if (changed) {
      this.#unseen.add(entry.name);
    }
  }

  #addStep({ name, line, beforeLine }: Entry, frame: Frame, changed: boolean): Step & { dump: StepDump } {
    const {
      dump: { module },
      part,
    } = frame.entry;
    const scope = module ? "module" : part?.form === "loop" ? "loop" : "function";
    const step = {
      index: this.steps.length,
      name,
      kind: this.#known?.code.kind ?? "ir",
      changed,
      instructions: this.#known?.instructions ?? 0,
      blocks: this.#known?.code.blocks.length ?? 0,
      milliseconds: 0,
      remarks: [],
      derivations: [],
      actions: [],
      dump: {
        line,
        ...(beforeLine && { beforeLine }),
        scope,
        isComplete: Boolean(module?.isWhole && part),
        notes: [],
      } satisfies StepDump,
    };
    this.steps.push(step);
    this.frames.push(frame);
    return step;
  }
}

export function buildTimeline(log: string, entries: readonly Entry[], areRelated: boolean): Timeline {
  const builder = new TimelineBuilder(log, areRelated);
  for (const entry of entries) {
    builder.add(entry);
  }
  return { steps: builder.steps, frames: builder.frames };
}
