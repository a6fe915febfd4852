// The flags about logs of LLVM's passes. They stand apart so that the help can list them without loading the reader.
import type { Flag } from "./flags.js";

export interface LogSettings {
  /** Whether the user's own compiler is to write the log. */
  usesLlvm?: boolean;
  records?: string;
  step?: string;
}

export const logSourceFlags: readonly Flag<LogSettings>[] = [
  {
    names: ["--llvm"],
    help: "show what your own clang or rustc does to the file, and not what Passlens does",
    apply: (settings) => Object.assign(settings, { usesLlvm: true }),
  },
  {
    names: ["--records"],
    value: "FILE",
    help: "take a log's remarks from the FILE that -fsave-optimization-record wrote",
    apply: (settings, records) => Object.assign(settings, { records }),
  },
];

export const logFlags: readonly Flag<LogSettings>[] = [
  ...logSourceFlags,
  {
    names: ["--step"],
    value: "STEP",
    help: "emit this step of a log, by its number or its name (default: the last)",
    apply: (settings, step) => Object.assign(settings, { step }),
  },
];
