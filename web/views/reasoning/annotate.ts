// Writes facts and events into a function's blocks, as comments under what they are about.
import type { AnalysisFact, SnapshotBlock } from "passlens";
import type { GraphNode } from "passlens/render";

/** The words, by the serial of the block, argument or instruction that they go with. */
type Notes = Map<number, string[]>;

const longestRow = 56;
const mostRowsOfNote = 6;

function addNote(notes: Notes, serial: number, text: string): void {
  notes.set(serial, [...(notes.get(serial) ?? []), text]);
}

function rowsOf(texts: readonly string[] = [], serial: number, line = 0): GraphNode["instructions"] {
  return texts.flatMap((text) => {
    const parts = text.match(new RegExp(`\\S.{0,${longestRow - 1}}(?= |$)|\\S+`, "g")) ?? [];
    const shown = parts.length > mostRowsOfNote ? [...parts.slice(0, mostRowsOfNote - 1), "…"] : parts;
    return shown.map((part, index) => ({ serial, line, text: `${index === 0 ? ";" : ";  "} ${part}` }));
  });
}

function withNotes(blocks: readonly SnapshotBlock[], above: Notes, below: Notes = new Map()): GraphNode[] {
  return blocks.map((block) => ({
    ...block,
    instructions: [
      ...rowsOf(above.get(block.serial), block.serial),
      ...block.instructions.flatMap((row) => [row, ...rowsOf(above.get(row.serial), row.serial, row.line)]),
      ...rowsOf(below.get(block.serial), block.serial),
    ],
  }));
}

/** A fact about an argument stands at the top of the entry. */
export function annotateFacts(blocks: readonly SnapshotBlock[], facts: readonly AnalysisFact[]): GraphNode[] {
  const drawn = new Set(blocks.flatMap((block) => [block, ...block.instructions].map(({ serial }) => serial)));
  const [above, below]: Notes[] = [new Map(), new Map()];
  for (const { serial, subject, text } of facts) {
    if (drawn.has(serial)) {
      addNote(text.startsWith("live out") ? below : above, serial, text);
    } else {
      addNote(above, blocks[0].serial, `${subject}: ${text}`);
    }
  }
  return withNotes(blocks, above, below);
}

/** The function that a pass was given, once these of its events have happened. */
export function annotateEvents(topic: string, blocks: SnapshotBlock[], done: readonly AnalysisFact[]): GraphNode[] {
  const last = done.at(-1);
  const notes: Notes = new Map();
  if (topic === "rewrites") {
    const made = new Set(last?.code ? last.related : []);
    return (done.findLast(({ code }) => code)?.code ?? blocks).map((block) => ({
      ...block,
      instructions: block.instructions.map((row) => ({ ...row, isChanged: made.has(row.serial) })),
    }));
  }
  if (topic === "lattice") {
    const states = new Map(done.map(({ serial, text }) => [serial, [text]]));
    const reached = new Set(blocks.filter(({ serial }) => states.delete(serial)).map(({ serial }) => serial));
    return withNotes(blocks, states).map((node) => (reached.has(node.serial) ? node : { ...node, mark: "outside" }));
  }
  // All the slots' events together would bury the code.
  for (const { subject, text, related } of done.filter(({ serial }) => serial === last?.serial)) {
    addNote(notes, related[0], `${subject} ${text}`);
  }
  return withNotes(blocks, notes);
}
