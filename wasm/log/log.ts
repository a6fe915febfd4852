// A log of LLVM's passes. It is indexed when it is opened, and a function's dumps are read when that function is traced.
import type { DefinedFunction, Diagnostic, LineageSource, Snapshot, Step } from "../schema/results.js";
import { indexDumps, reachOf, signatureOf } from "./dumps.js";
import { Mentions } from "./entries.js";
import { FrameReader } from "./frames.js";
import { findOwners, type OwnedDump, unknownFunction } from "./owners.js";
import { snapshotOf } from "./snapshots.js";
import { buildTimeline, type Timeline } from "./timeline.js";

/** Past this length, only the first dump's lines are tied to their instructions. */
const longestMapped = 4 << 20;

/** LLVM's own report of a crash ends with the pass that was running. */
function crashesIn(text: string, dumps: readonly OwnedDump[]): Diagnostic[] {
  const last = dumps[dumps.length - 1];
  const rest = text.slice(last.end);
  const report = /^Stack dump:(?:\r?\n\d+\.\s.*)*/m.exec(rest);
  if (!report) {
    return [];
  }
  const running = report[0].match(/(?<=^\d+\.\s+)Running pass .*/gm)?.at(-1);
  const line = last.line + rest.slice(0, report.index).split("\n").length - 1;
  return [{ severity: "warning", message: `LLVM crashed here${running ? `: ${running}` : ""}`, line, column: 0 }];
}

export class Log {
  /** Each has the lines of its first dump. */
  readonly functions: DefinedFunction[];
  /** Those that some pass was seen to run on. A filter leaves the others in the dumps of the module alone. */
  readonly followed: DefinedFunction[];
  readonly diagnostics: Diagnostic[];
  readonly #dumps: OwnedDump[];
  readonly #mentions: Mentions;
  readonly #reader: FrameReader;
  #traced?: Timeline & { name: string };

  /** The text has a banner. */
  constructor(readonly text: string) {
    this.#dumps = findOwners(text, indexDumps(text));
    this.#mentions = new Mentions(this.#dumps);
    this.#reader = new FrameReader(text);
    const functions = new Map<string, DefinedFunction>();
    const followed = new Set<string>();
    for (const { parts, owners, line, outcome } of this.#dumps) {
      for (const part of parts) {
        const { name = unknownFunction, line, lastLine } = part;
        if (!functions.has(name)) {
          const signature = signatureOf(text, part);
          const reach = name === unknownFunction ? "borrowed" : reachOf(signature);
          functions.set(name, { name, line, lastLine, reach, isKernel: false });
        }
      }
      if (owners[0] === unknownFunction && !functions.has(unknownFunction)) {
        functions.set(unknownFunction, {
          name: unknownFunction,
          line,
          lastLine: line,
          reach: "borrowed",
          isKernel: false,
        });
      }
      for (const name of outcome === "printed" || outcome === "unchanged" ? owners : []) {
        followed.add(name);
      }
    }
    this.functions = [...functions.values()];
    this.followed = this.functions.filter(({ name }) => followed.has(name));
    this.diagnostics = crashesIn(text, this.#dumps);
  }

  get dumpCount(): number {
    return this.#dumps.length;
  }

  stepsOf(name: string): Step[] {
    return this.#timelineOf(name).steps;
  }

  snapshot(name: string, step: number): Snapshot | undefined {
    const frame = this.#timelineOf(name).frames[step];
    return frame && snapshotOf(name, frame, this.#reader);
  }

  /** Each line that has one of the function's blocks or instructions. The earliest of a serial's lines comes last. */
  linesOf(name: string): LineageSource[] {
    const readable = [...new Set(this.#timelineOf(name).frames)].filter(({ serials }) => serials);
    return readable
      .slice(0, this.text.length > longestMapped ? 1 : undefined)
      .reverse()
      .flatMap((frame) => this.#reader.readAlone(frame).nodes)
      .filter(({ role }) => role === "block" || role === "instruction")
      .map(({ serial, line }) => ({ serial, line }));
  }

  #timelineOf(name: string): Timeline {
    if (this.#traced?.name !== name) {
      this.#traced = { ...buildTimeline(this.text, this.#mentions.entriesOf(name), name !== unknownFunction), name };
    }
    return this.#traced;
  }
}
