// Gives each entry of the tab's history a document of its own, which a reload, Back and Forward bring back.
import { readState, type State } from "../state/state.js";
import { recall, remember } from "./tab-memory.js";

/** The text of a draft that a tab shows, which the draft may since have left behind. */
export interface Holding {
  id: string;
  savedAt: number;
  isEdited: boolean;
  /** Whether it was typed or opened here, and not by another tab. */
  isAuthor: boolean;
  /** Whether storage refused it, so that a reload must try again. */
  isUnsaved?: boolean;
}

export interface OpenDocument {
  state: State;
  origin: "example" | "link" | "disk" | "draft";
  draft?: Holding;
  /** The fragment that it came from. */
  link?: string;
}

/** What an entry was showing. */
export interface Visit {
  document?: OpenDocument;
  /** Whether the document's text was too long to remember, and so is empty. */
  lacksText: boolean;
  /** Where to find the text then: under an id in the store, or in a link. */
  slot?: string;
  link?: string;
}

/** What `history.state` holds. */
interface Entry {
  key?: string;
  slot?: string;
  link?: string;
}

/** A longer text takes too long to copy at each keystroke. */
const longestRemembered = 1 << 18;

function recallVisit({ key, slot, link }: Entry): Visit {
  try {
    const { state, origin, draft, lacksText = false } = recall(`${key}`) as OpenDocument & Partial<Visit>;
    return { document: { state: readState(state), origin, draft, link }, lacksText, slot, link };
  } catch {
    return { lacksText: true, slot, link };
  }
}

export class Visits {
  #key = "";
  #arrivalCount = 0;
  #isMoving = false;

  /** What the tab showed last, at whichever entry. */
  get last(): Visit | undefined {
    const entry = recall("last");
    return entry ? recallVisit(entry) : undefined;
  }

  /**
   * To be called as soon as the tab is at another entry. Until `settle`, what is noted goes to the entry before.
   * `visit` is absent at an entry that is new.
   */
  arrive(): { visit?: Visit; settle(): void } {
    const count = ++this.#arrivalCount;
    const entry: Entry = history.state ?? {};
    this.#isMoving = true;
    return {
      visit: entry.key || entry.slot ? recallVisit(entry) : undefined,
      settle: () => {
        this.#key = entry.key ?? crypto.getRandomValues(new Uint32Array(2)).join(" ");
        this.#isMoving = count !== this.#arrivalCount;
      },
    };
  }

  /** With `isChanged`, a link in the address no longer says what is shown, and goes. */
  note(document: OpenDocument, isChanged: boolean): void {
    const { state, origin, draft } = document;
    const whole = { state, origin, draft };
    const brief = { ...whole, state: { ...state, source: "" }, lacksText: true };
    remember(this.#key, whole, state.source.length > longestRemembered ? [brief] : [whole, brief]);
    const entry: Entry = { key: this.#key, slot: draft?.id, link: document.link };
    remember("last", entry, [{ ...entry, link: undefined }]);
    const now: Entry = history.state ?? {};
    const isNoted = now.key === entry.key && now.slot === entry.slot && now.link === entry.link;
    // Browsers allow only so many of these calls in a while.
    if (!this.#isMoving && !(isNoted && !(isChanged && location.hash))) {
      history.replaceState(entry, "", isChanged ? location.pathname + location.search : location.href);
    }
  }
}
