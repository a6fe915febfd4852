// A frame in the form that the views take.
import type { Snapshot, SnapshotBlock, SnapshotInstruction } from "../schema/results.js";
import { textOfModule } from "./dumps.js";
import { type Frame, type FrameReader, textOf } from "./frames.js";
import type { Code, Node } from "./graph/code.js";

function edgeLabels({ members, successors }: Node): string[] {
  const text = members.at(-1)?.text ?? "";
  if (text.startsWith("switch ")) {
    return ["default", ...Array.from(text.matchAll(/^\s+\S+ (\S+), label /gm), ([, value]) => value)];
  }
  if (successors.length === 2 && text.startsWith("br ")) {
    return ["true", "false"];
  }
  return /^\s+to label .* unwind label /m.test(text) ? ["normal", "unwind"] : [];
}

function blocksOf({ kind, blocks }: Code): SnapshotBlock[] {
  const indices = new Map(blocks.map(({ serial }, index) => [serial, index]));
  const isValue = ({ role }: Node) => role === "instruction" || role === "argument";
  const instructionOf = ({ serial, line, text, gist, operands }: Node): SnapshotInstruction =>
    kind === "ir"
      ? { serial, line, text, gist, operands: operands.filter(isValue).map(({ serial }) => serial) }
      : { serial, line, text, gist };
  return blocks.map((block) => {
    const labels = kind === "ir" ? edgeLabels(block) : [];
    const edges = block.successors.flatMap(({ serial }, index) => {
      const to = indices.get(serial);
      return to === undefined ? [] : { to, label: labels[index] ?? "" };
    });
    const { serial, text: name, line, members } = block;
    return { serial, name, line, instructions: members.map(instructionOf), edges };
  });
}

export function snapshotOf(name: string, frame: Frame, reader: FrameReader): Snapshot {
  const { dump, part } = frame.entry;
  const printed = textOf(reader.log, frame.entry).replaceAll("\r\n", "\n").trimEnd();
  // The other side of a difference has left empty lines.
  const text = part?.form === "difference" ? printed.replace(/^\n+|(?<=\n)\n+(?=\s)|(?<=\n\n)\n+/g, "") : printed;
  if (!frame.serials) {
    return { function: name, kind: "ir", blocks: [], arguments: [], text };
  }
  const { own, whole } = reader.read(frame);
  const dumped = new Set(own.blocks.map(({ serial }) => serial));
  const markUnseen = (block: SnapshotBlock) => (dumped.has(block.serial) ? block : { ...block, isUnseen: true });
  return {
    function: name,
    kind: own.kind,
    blocks: blocksOf(own),
    arguments: own.arguments.map(({ serial, line, text }) => ({ serial, line, text })),
    text,
    ...(part && dump.module?.isWhole && { module: textOfModule(reader.log, dump.module, dump.parts) }),
    ...(own.loop && { surroundings: blocksOf(whole).map(markUnseen) }),
  };
}
