// Drafts in localStorage, on their way to the database. It can be written while a page is closing, as the database
// cannot, and it is where release 0.1.0 kept all drafts. Even naming it throws where it is turned off.
import { type Draft, draftVersion, readDraft } from "./draft.js";

export interface LooseDraft {
  draft: Draft;
  /** Whether it is known to have grown out of whatever older text the database has under its id. */
  isSuccessor: boolean;
  /** Takes it out of localStorage, unless it has been written again since it was read. */
  discard(): void;
}

const loosePrefix = "passlens:unfinished ";
const unversionedPrefix = "passlens:state ";

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function readLoose(key: string): LooseDraft {
  const text = localStorage.getItem(key) ?? "";
  const discard = () => localStorage.getItem(key) === text && localStorage.removeItem(key);
  return { draft: readDraft(JSON.parse(text)), isSuccessor: true, discard };
}

/** The state is under one key, and its time under another, for which there may have been no room. */
function readUnversioned(key: string): LooseDraft {
  const id = key.slice(unversionedPrefix.length);
  const [text, aboutKey] = [localStorage.getItem(key) ?? "", `passlens:about ${id}`];
  const savedAt = attempt(() => JSON.parse(localStorage.getItem(aboutKey) ?? "").savedAt);
  const discard = () => {
    if (localStorage.getItem(key) === text) {
      localStorage.removeItem(key);
      localStorage.removeItem(aboutKey);
    }
  };
  const draft = readDraft({ version: draftVersion, id, savedAt, state: JSON.parse(text) });
  return { draft, isSuccessor: false, discard };
}

/** The oldest first. What cannot be read is left where it is. */
export function looseDrafts(): LooseDraft[] {
  const found = (attempt(() => Object.keys(localStorage)) ?? []).flatMap((key) => {
    const read = key.startsWith(loosePrefix) ? readLoose : key.startsWith(unversionedPrefix) && readUnversioned;
    return (read && attempt(() => read(key))) || [];
  });
  return found.sort((first, second) => first.draft.savedAt - second.draft.savedAt);
}

/** Says whether there was room. */
export function writeLooseDraft(draft: Draft): boolean {
  const write = () => {
    localStorage.setItem(loosePrefix + draft.id, JSON.stringify({ version: draftVersion, ...draft }));
    return true;
  };
  return attempt(write) ?? false;
}

export function removeLooseDraft(id: string): void {
  attempt(() => localStorage.removeItem(loosePrefix + id));
}
