// Keeps work in the browser. Each text of the user's own is a draft with a slot to itself; an example or a link that
// has not been edited has a shared one. So opening something never overwrites anything that was typed.
import { readState, type State } from "./state.js";

const prefix = "passlens:";
export const exampleSlot = "example";
export const linkSlot = "link";

export interface Draft {
  slot: string;
  title: string;
  savedAt: number;
}

export function isDraft(slot: string): boolean {
  return slot.startsWith("draft-");
}

export function newDraftSlot(): string {
  return `draft-${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;
}

/** Even naming `localStorage` throws where it is turned off. */
export function readSetting(name: string): string | null {
  try {
    return localStorage.getItem(prefix + name);
  } catch {
    return null;
  }
}

/** Says whether it worked. Null removes the value. */
export function writeSetting(name: string, value: string | null): boolean {
  try {
    value === null ? localStorage.removeItem(prefix + name) : localStorage.setItem(prefix + name, value);
    return true;
  } catch {
    return false;
  }
}

function storedSlots(): string[] {
  try {
    return Object.keys(localStorage).flatMap((key) => /^passlens:about (.*)/.exec(key)?.[1] ?? []);
  } catch {
    return [];
  }
}

export class Shelf {
  /** What the browser would not store. It lasts as long as the page. */
  readonly #unsaved = new Map<string, { about: Draft; state: State }>();
  /** When each slot was saved, as this page last saw it. */
  readonly #seen = new Map<string, number>();

  get hasUnsavedWork(): boolean {
    return [...this.#unsaved.keys()].some(isDraft);
  }

  /** The latest first. */
  list(): Draft[] {
    const slots = new Set([...storedSlots(), ...this.#unsaved.keys()]);
    return [...slots]
      .flatMap((slot) => this.#unsaved.get(slot)?.about ?? this.#about(slot) ?? [])
      .sort((a, b) => b.savedAt - a.savedAt);
  }

  load(slot: string): State | undefined {
    try {
      this.#seen.set(slot, this.#about(slot)?.savedAt ?? 0);
      return this.#unsaved.get(slot)?.state ?? readState(JSON.parse(readSetting(`state ${slot}`) ?? ""));
    } catch {
      return undefined;
    }
  }

  /** Gives the slot that was used, which is a new one if another tab has written to this draft since. */
  save(wanted: string, state: State): string {
    const stored = this.#about(wanted);
    const slot = isDraft(wanted) && stored && stored.savedAt !== this.#seen.get(wanted) ? newDraftSlot() : wanted;
    const about = { slot, title: state.fileName, savedAt: Date.now() };
    if (writeSetting(`state ${slot}`, JSON.stringify(state)) && writeSetting(`about ${slot}`, JSON.stringify(about))) {
      this.#seen.set(slot, about.savedAt);
      this.#unsaved.delete(slot);
    } else {
      this.#unsaved.set(slot, { about, state });
    }
    return slot;
  }

  remove(slot: string): void {
    this.#unsaved.delete(slot);
    writeSetting(`state ${slot}`, null);
    writeSetting(`about ${slot}`, null);
  }

  #about(slot: string): Draft | undefined {
    try {
      const { title, savedAt } = JSON.parse(readSetting(`about ${slot}`) ?? "");
      return { slot, title: String(title), savedAt: Number(savedAt) || 0 };
    } catch {
      return undefined;
    }
  }
}
