// What the compiler gives, for the API and the renderer alike. Most of it is made from core/schema.
import type { Report, Step } from "./generated/types.js";

export type * from "./generated/types.js";
export type * from "./logs.js";

export interface CompileResult<Output = string> extends Report {
  /** What `emit` names. When the back end refuses a function, this holds the others. */
  output: Output;
}

/** Its output is the traced function's assembly. */
export interface Trace extends CompileResult {
  /** The symbol of the function that was traced. */
  function: string;
  /** After a failure, the steps that came before it. */
  steps: Step[];
}
