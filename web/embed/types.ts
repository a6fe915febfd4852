// What scripts see of <passlens-view>. These are the types of `passlens/embed`.
import type { Diagnostic, Status } from "../../wasm/api/types.js";
import type { PlainOptions } from "../state/options.js";

/** Each is an attribute, and a property that reflects it. Null leaves the attribute out. */
export interface PasslensAttributes extends Record<keyof PlainOptions, string | null> {
  version: string | null;
  src: string | null;
  language: string | null;
  includeDirectory: string | null;
  define: string | null;
  target: string | null;
  targets: string | null;
  graph: string | null;
  level: string | null;
  passes: string | null;
  rules: string | null;
  off: string | null;
  toggles: string | null;
  registers: string | null;
  syntax: string | null;
  function: string | null;
  step: string | null;
  show: string | null;
  theme: string | null;
  height: string | null;
  grid: string | null;
  block: string | null;
  arguments: string | null;
  playground: string | null;
}

export interface PasslensResult {
  status: Status;
  diagnostics: Diagnostic[];
  function: string;
  target: string;
  /** The step that is shown, and all that `step` can be set to. */
  step: string;
  steps: string[];
  assembly: string;
}

export interface PasslensViewElement extends HTMLElement, PasslensAttributes {
  /** The text, with the reader's edits. With `src`, it is empty until the file has come. */
  source: string;
  /** What the last `passlens-result` event carried. */
  readonly result: PasslensResult | undefined;
  /** Starts without waiting to come into view, and resolves when the current state is on show. */
  load(): Promise<PasslensResult>;
}

declare global {
  interface HTMLElementTagNameMap {
    "passlens-view": PasslensViewElement;
  }
  interface GlobalEventHandlersEventMap {
    "passlens-result": CustomEvent<PasslensResult>;
    "passlens-change": CustomEvent<{ name: "source" | "step" | "off"; value: string }>;
  }
}
