import type { Snapshot, SurroundingBlock } from "passlens";
import type { ListingLine } from "../listing/listing.js";

/** A snapshot's blocks, with the serials that light them up if they are the traced function's. */
export function linesOfBlocks({ blocks }: Snapshot, areLinked: boolean): ListingLine[] {
  const rows = blocks.flatMap(({ serial, name, instructions }) => [
    { serial, text: `${name}:` },
    ...instructions.map(({ serial, text }) => ({ serial, text: `  ${text}` })),
  ]);
  return rows.map(({ serial, text }) => ({ text, line: 0, ...(areLinked && { serial }) }));
}

/** A step's text, in which each line that opens a block or an instruction has its serial. */
export function linesOfDump({ text = "", blocks }: Snapshot): ListingLine[] {
  const dumped = blocks.filter(({ isUnseen }: SurroundingBlock) => !isUnseen);
  const labels = new Map(dumped.map(({ name, serial }) => [name, serial]));
  // The text has the instructions in the order of their lines.
  const pending = dumped.flatMap(({ instructions }) => instructions).sort((left, right) => right.line - left.line);
  return text.split("\n").map((whole) => {
    const words = whole.replace(/^\d+B\t/, "").trim();
    const isInstruction = pending.at(-1)?.text.split("\n", 1)[0] === words;
    const serial = isInstruction ? pending.pop()?.serial : labels.get(words.replace(/:(?:\s+;.*)?$/, ""));
    return { text: whole, line: 0, serial };
  });
}
