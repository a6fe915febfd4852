// A saved text, and the form in which it is stored. What a version has stored must open for ever, so a change that would
// misread it needs a new version, and a migration.
import { readState, type State } from "../state/state.js";

export const draftVersion = 1;

export interface Draft {
  id: string;
  /** When its text or its rules last changed. Each change makes it greater, so it also tells a draft's texts apart. */
  savedAt: number;
  /** Whether the text is no longer that of the file whose name it has. */
  isEdited: boolean;
  state: State;
}

/** What a list needs to know of a draft. */
export interface DraftSummary {
  id: string;
  savedAt: number;
  fileName: string;
  length: number;
  /** The one that was on show, or nothing. */
  function: string;
}

/** The id under which the last example is kept, with its settings. It holds no typed text, and any tab may replace it. */
export const lastExampleId = "example";

export function newDraftId(): string {
  return `draft-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
}

export function isOwnWork(id: string): boolean {
  return id.startsWith("draft-");
}

export function summaryOf({ id, savedAt, state }: Draft): DraftSummary {
  return { id, savedAt, fileName: state.fileName, length: state.source.length, function: state.function };
}

/** Checks a stored draft, and throws an error that says what is wrong with it. */
export function readDraft({ version, id, savedAt, isEdited, state }: Record<string, unknown>): Draft {
  if (version !== draftVersion) {
    throw new Error("it was saved by another version of the playground");
  }
  return { id: String(id), savedAt: Number(savedAt) || 0, isEdited: isEdited !== false, state: readState(state) };
}
