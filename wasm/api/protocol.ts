// The messages between the worker and its client. The client sends one call at a time.
import type { Compiler, Step } from "./types.js";

export type Method = keyof Compiler;

export interface Call {
  method: Method;
  args: unknown[];
}

export type Reply =
  | { kind: "ready" }
  | { kind: "step"; step: Step }
  | { kind: "result"; value: unknown }
  | { kind: "failure"; message: string };
