// A function's code at one step. A frame keeps only where its text is and the serials that were inferred for it, and is
// read again when someone looks at it.

import { type Part, sideOf } from "./dumps.js";
import type { Entry } from "./entries.js";
import { type Code, emptyCode, settle, Unreadable } from "./graph/code.js";
import { overlay } from "./graph/overlay.js";
import { scanIr } from "./scan-ir.js";
import { scanMachine, type WordMemory } from "./scan-machine.js";

export interface Frame {
  entry: Entry;
  signature: string;
  /** In the order of the code's nodes. Absent if the text is no code. */
  serials?: Int32Array;
  /** For a loop, the frame that has the rest of the function. */
  under?: Frame;
}

/** `own` is what the dump has, and `whole` the function with it. */
export interface FrameCode {
  own: Code;
  whole: Code;
}

export function textOf(log: string, { part, dump, isOldSide, absence }: Entry): string {
  if (!part) {
    return absence === "unreadable" ? log.slice(dump.end, dump.bodyEnd).replace(/^\r?\n/, "") : "";
  }
  const text = log.slice(part.start, part.end);
  return part.form === "difference" ? sideOf(text, isOldSide ? "-" : "+") : text;
}

const closings: Partial<Record<Part["form"], string>> = { function: "}", machine: "# End machine code" };

/** Throws `Unreadable`. */
export function scan(text: string, part: Part | undefined, signature: string, memory: WordMemory = new Map()): Code {
  if (!part) {
    return emptyCode("ir");
  }
  const { form, line } = part;
  if (!text.startsWith(closings[form] ?? "", text.lastIndexOf("\n") + 1)) {
    throw new Unreadable("the dump breaks off before the function's end");
  }
  const isMachine = form === "machine" || (form === "difference" && /^\s*# Machine code/.test(text));
  const code = isMachine ? scanMachine(text, line, memory) : scanIr(text, line, form === "loop", signature);
  if (code.blocks.length === 0 && code.kind === "ir" && form !== "difference") {
    throw new Unreadable("the dump has no block");
  }
  return code;
}

export function lay(own: Code, under: Code | undefined): FrameCode {
  const isOnIr = under?.kind === "ir" && under.blocks.length > 0;
  return { own, whole: own.loop ? overlay(isOnIr ? under : { ...emptyCode("ir"), hasEntry: false }, own) : own };
}

/** A loop's frame takes a replay from the last dump of the whole function, or from the last frame that was read. */
export class FrameReader {
  #last?: FrameCode & { frame: Frame };

  constructor(readonly log: string) {}

  read(frame: Frame): FrameCode {
    const unread: Frame[] = [];
    let next: Frame | undefined = frame;
    for (; next && next !== this.#last?.frame; next = next.under) {
      unread.push(next);
    }
    let known = next && this.#last;
    for (const each of unread.reverse()) {
      known = { ...lay(this.readAlone(each), known?.whole), frame: each };
    }
    this.#last = known;
    return known as FrameCode;
  }

  readAlone({ entry, signature, serials = new Int32Array() }: Frame): Code {
    const code = scan(textOf(this.log, entry), entry.part, signature);
    let index = 0;
    settle(code, () => serials[index++]);
    return code;
  }
}
