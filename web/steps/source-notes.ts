// What stands on the lines of a source: how often each ran, what a pass says of it, and what stopped a run.
import type { Check, Diagnostic, MemoryAccess, Remark, Span } from "passlens";
import { describeCost, groupAccesses, isWasteful } from "../../wasm/api/traffic.js";
import type { TracedFunction } from "./traced-function.js";

export interface SourceNote {
  kind: "count" | Remark["kind"] | Diagnostic["severity"];
  span: Span;
  text: string;
}

export interface Findings {
  remarks?: readonly Remark[];
  /** Of a run. */
  checks?: readonly Check[];
  faults?: readonly Diagnostic[];
  /** Of a launch. */
  accesses?: readonly MemoryAccess[];
}

const byWeight: SourceNote["kind"][] = ["error", "warning", "declined", "applied", "note"];

/** A line has run as often as the busiest block that has one of its instructions, before any pass. */
function countNotes(traced: TracedFunction, checks: readonly Check[]): SourceNote[] {
  const counts = new Map(checks.find(({ step }) => step === 0)?.blocks.map(({ serial, count }) => [serial, count]));
  const busiest = new Map<number, { span: Span; count: number }>();
  for (const { serial, instructions } of counts.size > 0 ? (traced.input?.blocks ?? []) : []) {
    const count = counts.get(serial) ?? 0;
    // A slot is made at the function's start, and a jump may close a statement that began lines before.
    for (const instruction of instructions.filter(
      ({ text }) => !/^(?:\S+ = alloca |br label )|@llvm\.lifetime\./.test(text),
    )) {
      const span = traced.sourceSpanOf(instruction);
      if (span && count > (busiest.get(span.line)?.count ?? -1)) {
        busiest.set(span.line, { span, count });
      }
    }
  }
  return [...busiest.values()].map(({ span, count }) => ({
    kind: "count",
    span,
    text: `×${count.toLocaleString("en")}`,
  }));
}

/** None for IR whose source is not at hand. */
export function sourceNotes(
  traced: TracedFunction,
  { remarks = [], checks = [], faults = [], accesses = [] }: Findings,
): SourceNote[] {
  const withoutThread = (message: string) => message.replace(/^PTX line \d+: in thread \(.*?\) of block \(.*?\), /, "");
  const said = [
    ...faults.map((fault) => ({
      kind: fault.severity,
      span: traced.sourceSpanOf(fault),
      text: withoutThread(fault.message),
    })),
    ...groupAccesses(accesses).map((access) => ({
      kind: isWasteful(access) ? ("warning" as const) : ("note" as const),
      span: traced.sourceSpanOf(access),
      text: `${access.kind}: ${describeCost(access)}`,
    })),
    ...remarks.map((remark) => ({ kind: remark.kind, span: traced.sourceSpanOf(remark), text: remark.message })),
  ].sort((left, right) => byWeight.indexOf(left.kind) - byWeight.indexOf(right.kind));
  return [...countNotes(traced, checks), ...said.flatMap(({ span, ...note }) => (span ? { ...note, span } : []))];
}

/** For each line that has notes: its count, and then the first of the others, cut short, with their number. */
export function summarize(notes: readonly SourceNote[], mostCharacters: number): Map<number, SourceNote[]> {
  const byLine = new Map<number, SourceNote[]>();
  for (const note of notes) {
    const known = byLine.get(note.span.line) ?? [];
    byLine.set(note.span.line, known);
    known.push(note);
  }
  for (const [line, all] of byLine) {
    const [first, ...others] = all.filter(({ kind }) => kind !== "count");
    const words = first?.text.replaceAll("`", "").replace(/\s+/g, " ") ?? "";
    const start = words.length > mostCharacters ? `${words.slice(0, mostCharacters - 1)}…` : words;
    const text = others.length > 0 ? `${start} (+${others.length})` : start;
    byLine.set(line, [...all.filter(({ kind }) => kind === "count"), ...(first ? [{ ...first, text }] : [])]);
  }
  return byLine;
}
