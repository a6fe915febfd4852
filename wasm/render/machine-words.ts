// Frames and estimates of loops, in the words that the command and the page share.
import type { FrameLayout, FrameSlot, LoopEstimate } from "../schema/results.js";

export function describeSlot({ kind, names }: FrameSlot): string {
  const words: Record<FrameSlot["kind"], string> = {
    argument: `argument: ${names}`,
    "return address": names ? `the return address, from ${names}` : "the return address",
    saved: `the caller's ${names}`,
    guard: "the stack guard",
    local: names,
    spill: `spilled: ${names}`,
    outgoing: "arguments of its own calls",
  };
  return words[kind];
}

export function frameNotes({ realignment, grows }: FrameLayout): string[] {
  return [
    ...(realignment > 0
      ? [`Below the saved registers, the stack pointer is rounded down to a multiple of ${realignment}.`]
      : []),
    ...(grows ? ["The stack pointer moves further while the function runs."] : []),
  ];
}

/** Which of the three bounds sets the estimate. */
export function describeBound({ cycles, carriedCycles, issueCycles, instructions, busiestUnit }: LoopEstimate): string {
  if (cycles === carriedCycles) {
    return "Each trip waits for the carried chain of the trip before.";
  }
  return cycles === issueCycles
    ? `Trips overlap, and the limit is how fast ${instructions.length} instructions can start.`
    : `Trips overlap, and the limit is the work for the ${busiestUnit} units.`;
}

export function loopNotes({ longestChain, hasOtherWays, hasUntimedWork }: LoopEstimate): string[] {
  return [
    `The longest chain within one trip takes ${longestChain} ${longestChain === 1 ? "cycle" : "cycles"}.`,
    ...(hasOtherWays ? ["This is the likeliest of several ways round the loop."] : []),
    ...(hasUntimedWork ? ["The work of calls and inline assembly is not counted."] : []),
  ];
}
