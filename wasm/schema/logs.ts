// What results have besides, where the source is a log of LLVM's passes. The compiler itself knows nothing of these.
import type { SnapshotBlock } from "./generated/types.js";

/** Where a step stands in the log. */
export interface StepDump {
  /** The line of the pass's banner. */
  line: number;
  /** That of the same pass's "Before" banner, if it has one too. */
  beforeLine?: number;
  /** What LLVM printed. A step for which it printed nothing has the scope of the code that it left alone. */
  scope: "module" | "function" | "loop";
  /** Whether the code comes with its types, attributes and metadata, and so can be compiled. */
  isComplete: boolean;
  /** What a reader must know in order not to be misled by the step. */
  notes: string[];
  /** Why the step has no blocks. Its snapshot still has the text, if there is any. */
  problem?: string;
}

export interface LogSummary {
  /** How many banners the log has. */
  dumps: number;
  /** The function that is traced if none is named. */
  likeliest: string;
}

/** A block that a loop's dump leaves out is as it was last seen, and its values have the numbers that they had then. */
export interface SurroundingBlock extends SnapshotBlock {
  isUnseen?: boolean;
}

declare module "./generated/types.js" {
  interface Outline {
    log?: LogSummary;
  }
  interface Step {
    dump?: StepDump;
  }
  interface Remark {
    /** For a record of LLVM's that tells of neither a change nor a missed one. Its kind is `"declined"`. */
    isAnalysis?: boolean;
  }
  interface SnapshotInstruction {
    /** In a log: it stays the same while nothing changes but the numbers of values, blocks, attributes and metadata. */
    gist?: number;
  }
  interface Snapshot {
    /** In a log: the function, or its loop, as LLVM printed it. */
    text?: string;
    /** In a log: the whole module, if the dump is complete IR. */
    module?: string;
    /** Where `blocks` are only a loop's: the whole function around them. */
    surroundings?: SurroundingBlock[];
  }
}
