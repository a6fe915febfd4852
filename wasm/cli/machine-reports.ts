// What --frames and --cycles show.
import type { FrameLayout, LoopEstimate } from "../api/types.js";
import { describeBound, describeSlot, frameNotes, loopNotes } from "../render/machine-words.js";
import { formatColumns } from "./flags.js";

const asComments = (notes: readonly string[]) => notes.map((note) => `; ${note}\n`).join("");

export function formatFrame(frame: FrameLayout): string {
  const places = frame.places.map(
    ({ name, isResult, location }) => [location, `${isResult ? "gives" : "takes"} ${name}`] as const,
  );
  const slots = frame.slots.map(
    (slot) => [`[${slot.address}]`, `${String(slot.size).padStart(4)} bytes  ${describeSlot(slot)}`] as const,
  );
  const heading = `; *** The frame of @${frame.function}: ${frame.size} bytes ***\n`;
  return heading + formatColumns([...places, ...slots]) + asComments(frameNotes(frame));
}

export function formatLoop(loop: LoopEstimate): string {
  const heading = `; *** The loop at ${loop.block} in @${loop.function}: an estimated ${loop.cycles} cycles a trip on a ${loop.processor} ***\n`;
  const rows = loop.instructions.map(({ text, latency, isCarried, isOnLongestChain }) => {
    const chains = [isCarried && "carried", isOnLongestChain && "longest"].filter(Boolean).join(", ");
    return [text, `${String(latency).padStart(2)}  ${chains}`.trimEnd()] as const;
  });
  return heading + formatColumns(rows) + asComments([describeBound(loop), ...loopNotes(loop)]);
}
