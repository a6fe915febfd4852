// What can be drawn on a function: the facts that an analysis finds, or the events of a pass, one at a time.

export interface Topic {
  title: string;
  /** How to read what is drawn. */
  help: string;
  /** For events, the passes that have them. */
  passes?: readonly string[];
}

/** By the names that `--analysis` takes. */
export const topics: Readonly<Record<string, Topic>> = {
  liveness: { title: "Live values", help: "A value is live where some path still leads to a use of it." },
  dominators: { title: "Dominators", help: "Every path from the entry to a block goes through its dominators." },
  "post-dominators": { title: "Post-dominators", help: "Every path from a block to the end goes through these." },
  frontiers: {
    title: "Dominance frontiers",
    help: "A block's frontier is where its dominance ends, and so where its definitions need a phi.",
  },
  loops: { title: "Loops", help: "Each loop is listed at its header, with the blocks of its inner loops too." },
  frequencies: { title: "Frequencies", help: "These are guesses, from the shape of the branches and their weights." },
  ranges: { title: "Ranges", help: "What each integer can be, and what each block learns from the way into it." },
  "known-bits": { title: "Known bits", help: "The bits of each integer that are sure, and those that matter." },
  recurrences: { title: "Recurrences", help: "Each value of a loop as a formula in the number of the trip." },
  memory: { title: "What a load depends on", help: "The last write that each access may have to wait for." },
  dependences: { title: "Dependences in loops", help: "The accesses that meet in different trips of a loop." },
  "phi-placement": {
    title: "Placing phis",
    help: "Each slot gets phis at the frontiers of its stores, and then each load takes the value that reaches it.",
    passes: ["mem2reg", "sroa"],
  },
  lattice: {
    title: "sccp's lattice",
    help: "Blocks are grey until they are found to run. A value goes from unknown to a constant, and then may vary.",
    passes: ["sccp"],
  },
  rewrites: {
    title: "instcombine's rules",
    help: "The marked instruction is rewritten next, and what each rewrite makes has a plus.",
    passes: ["instcombine"],
  },
};
