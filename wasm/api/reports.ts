import type { Report, Status } from "./types.js";

/** A report that has nothing but one error. */
export function failure(status: Status, message: string, badOptions = false): Report {
  const diagnostics = [{ severity: "error" as const, message, line: 0, column: 0 }];
  const empty = {
    target: "",
    functions: [],
    remarks: [],
    stats: [],
    timings: [],
    dumps: [],
    analyses: [],
    outputLines: [],
  };
  return { status, badOptions, diagnostics, ...empty };
}
