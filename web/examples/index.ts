/// <reference types="vite/client" />
// The examples: examples.json says how each .ll file here is shown, and what to watch.
import { parsePasses } from "../state/settings.js";
import { readState, type State } from "../state/state.js";
import list from "./examples.json" with { type: "json" };

export interface Example {
  /** The file's name, without `.ll`. */
  id: string;
  group: string;
  title: string;
  /** Two sentences, whose claims tests/playground/examples.test.mjs checks. */
  note: string;
  source: string;
  /** Where a claim depends on the passes, the example names its own. */
  passes?: string;
  step?: string;
  view?: string;
  target?: string;
  targets?: string[];
  registers?: number;
  arguments?: string[];
  grid?: string;
  block?: string;
  /** Whether it runs when it is opened. */
  runs?: boolean;
}

const files = import.meta.glob<string>("./*.ll", { query: "?raw", import: "default", eager: true });

export const examples: Example[] = list.map((entry) => ({ ...entry, source: files[`./${entry.id}.ll`] }));

export function stateOfExample(example: Example): State {
  const { id, source, passes, registers, target, targets, step, view, runs, grid, block } = example;
  const settings = { passes: passes === undefined ? null : parsePasses(passes), registers };
  const run = { isOn: runs, arguments: example.arguments, grid, block };
  return readState({ source, fileName: `${id}.ll`, example: id, settings, target, targets, step, view, run });
}
