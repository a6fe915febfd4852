// What can be pointed at, and what lights up with it.

/** An instruction or a block if `serial` is not 0, and else an input line. */
export interface Subject {
  serial: number;
  line: number;
}

export interface Lit {
  serials: ReadonlySet<number>;
  lines: ReadonlySet<number>;
  /** The line that is itself pointed at, or 0. */
  ownLine: number;
}
