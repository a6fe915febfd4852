/// <reference types="vite/client" />
// The examples: examples.json says how each file here is shown, and what to watch.
import type { Language } from "passlens";
import { languageOfFile } from "../../wasm/api/languages.js";
import { parsePasses } from "../state/settings.js";
import { readState, type State } from "../state/state.js";
import list from "./examples.json" with { type: "json" };

export interface Example {
  /** The file's name, without its ending. */
  id: string;
  fileName: string;
  language: Language;
  /** Its topic in the gallery. */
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
  /** Those whose assembly is shown besides that one's. */
  targets?: string[];
  hiddenPanes?: string[];
  function?: string;
  registers?: number;
  arguments?: string[];
  grid?: string;
  block?: string;
  /** Whether it runs when it is opened. */
  runs?: boolean;
}

const files = import.meta.glob<string>("./*.{ll,c,cu}", { query: "?raw", import: "default", eager: true });

export const examples: Example[] = list.map((entry) => {
  const fileName =
    ["ll", "c", "cu"].map((ending) => `${entry.id}.${ending}`).find((name) => `./${name}` in files) ?? "";
  return { ...entry, fileName, language: languageOfFile(fileName), source: files[`./${fileName}`] };
});

/** Whether a text still has the function that an example's note speaks of. */
export function growsOutOf(source: string, example: Example): boolean {
  const [name] = /(?<=^define[^@]*)@[^(]*\(|(?<=^\w[^(\n]*)\b\w+\(/m.exec(example.source) ?? [];
  return name !== undefined && source.includes(name);
}

export function stateOfExample(example: Example): State {
  const { id, fileName, language, source, passes, registers, target, step, view, runs, grid, block } = example;
  const { targets = [], hiddenPanes } = example;
  const settings = { passes: passes === undefined ? null : parsePasses(passes), registers };
  const run = { isOn: runs, arguments: example.arguments, grid, block };
  return readState({
    source,
    fileName,
    language,
    example: id,
    function: example.function,
    settings,
    target,
    targets,
    hiddenPanes,
    step,
    view,
    run,
  });
}
