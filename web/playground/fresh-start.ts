// A text that owes nothing to an example: a blank one, or one that is typed over it.
import type { Language } from "passlens";
import { findEdit } from "../../wasm/api/protocol.js";
import { examples, growsOutOf, stateOfExample } from "../examples/index.js";
import { defaultState, type State } from "../state/state.js";
import { fileNameIn } from "./file-name.js";

/** What an example sets for its own sake. */
const staging = ["settings", "step", "view", "run", "target", "function", "fileName"] as const;

const exampleOf = (state: State) => examples.find(({ id }) => id === state.example);

function isAsStaged(state: State, key: keyof State): boolean {
  const example = exampleOf(state);
  return example !== undefined && JSON.stringify(state[key]) === JSON.stringify(stateOfExample(example)[key]);
}

/** It keeps how the user, and not an example, has arranged the page. */
export function blankState(language: Language, state: State): State {
  const arrangement = {
    showsDirectives: state.showsDirectives,
    isTidy: state.isTidy,
    targets: isAsStaged(state, "targets") ? [] : state.targets,
    hiddenPanes: isAsStaged(state, "hiddenPanes") ? [] : state.hiddenPanes?.filter((pane) => pane !== "source"),
  };
  return { ...defaultState(), ...arrangement, language, fileName: fileNameIn(language, "untitled") };
}

/** For an edit that replaces an example's text, what undoes the example's own settings. Those that the user chose stay. */
export function leaveExample(state: State, source: string): Partial<State> | undefined {
  const example = exampleOf(state);
  if (!example || growsOutOf(source, example) || !growsOutOf(state.source, example)) {
    return undefined;
  }
  const { head, tail } = findEdit(state.source, source);
  if (head + tail > state.source.length / 2) {
    return undefined;
  }
  const blank = blankState(state.language, state);
  const untouched = staging.filter((key) => isAsStaged(state, key));
  return { ...Object.fromEntries(untouched.map((key) => [key, blank[key]])), example: "" };
}
