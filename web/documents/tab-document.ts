// The document that one tab has open, with no DOM. The promise is that typed text, be it IR or rules, goes only when
// its user edits or deletes it while looking at it. So each change is saved at once; a tab changes a draft only while it
// has the claim to it, and else starts another; and a deletion spares a text that is newer than the one on show.
import { decodeState, isShareLink } from "../state/share-link.js";
import type { State } from "../state/state.js";
import { Claims } from "./claims.js";
import { type Draft, type DraftSummary, isOwnWork, lastExampleId, newDraftId } from "./draft.js";
import { DraftStore } from "./draft-store.js";
import { type OpenDocument, type Visit, Visits } from "./visits.js";

export interface TabEvents {
  /** Another document is open. */
  onOpen(state: State): void;
  /** The drafts, or the document's standing, may have changed. */
  onStatus(): void;
}

/**
 * How an open draft relates to the store: it is there and edits go to it; it is there, and another tab has the claim;
 * a newer text has its place; it has been deleted; or storage has refused it.
 */
export type Standing = "kept" | "shared" | "outdated" | "deleted" | "unsaved";

/** How long the page before a reload may take to give up its claim, in milliseconds. */
const handover = 300;

/** Whether an edit is what typing or Backspace does with nothing selected. */
function keepsText(before: string, after: string): boolean {
  const shorter = Math.min(before.length, after.length);
  let kept = 0;
  while (kept < shorter && before[kept] === after[kept]) {
    kept++;
  }
  const rest = shorter - kept;
  return after.length >= before.length - 1 && before.slice(before.length - rest) === after.slice(after.length - rest);
}

function documentOf({ id, savedAt, isEdited, state }: Draft): OpenDocument {
  return isOwnWork(id)
    ? { state, origin: "draft", draft: { id, savedAt, isEdited, isAuthor: false } }
    : { state, origin: id === lastExampleId ? "example" : "link" };
}

export class TabDocument {
  readonly #events: TabEvents;
  readonly #store = new DraftStore(() => this.#onStoreChange());
  readonly #claims = new Claims();
  readonly #visits = new Visits();
  /** The drafts that this page has changed. It keeps their claims, since its history may lead back to them. */
  readonly #written = new Set<string>();
  #document: OpenDocument;
  #hasOpened = false;
  #queue: Promise<unknown> = Promise.resolve();

  /** `firstExample` is for a tab that has nothing else to open. */
  constructor(firstExample: State, events: TabEvents) {
    this.#document = { state: firstExample, origin: "example" };
    this.#events = events;
    addEventListener("beforeunload", (event) => this.#store.secure() || event.preventDefault());
    addEventListener("pagehide", () => this.#store.secure());
    addEventListener("visibilitychange", () => (document.hidden ? this.#store.secure() : this.#store.refresh()));
  }

  get state(): State {
    return this.#document.state;
  }

  get origin(): OpenDocument["origin"] {
    return this.#document.origin;
  }

  /** Whether the text differs from that of the file whose name it has. */
  get isEdited(): boolean {
    return this.#document.draft?.isEdited ?? false;
  }

  /** Absent for a document that is no draft. */
  get draft(): { id: string; standing: Standing } | undefined {
    const { draft } = this.#document;
    if (!draft) {
      return undefined;
    }
    const { id, savedAt } = draft;
    const stored = this.drafts.find((summary) => summary.id === id);
    if (!stored || stored.savedAt > savedAt) {
      return { id, standing: stored ? "outdated" : "deleted" };
    }
    const isUnsaved = this.unsaved.some((unsaved) => unsaved.id === id);
    return { id, standing: isUnsaved ? "unsaved" : this.#claims.has(id) ? "kept" : "shared" };
  }

  /** The latest first. */
  get drafts(): DraftSummary[] {
    return this.#store.summaries.filter(({ id }) => isOwnWork(id));
  }

  get unsaved(): Draft[] {
    return this.#store.unsaved;
  }

  /**
   * Call this at the start, and whenever the tab goes to another entry of its history. It opens what the entry had, or
   * else its link, or else what the tab had last, or else the latest work. It rejects, with the reason, for a bad link.
   */
  followAddress(): Promise<void> {
    const [{ visit, settle }, { hash }] = [this.#visits.arrive(), location];
    return this.#inTurn(async () => {
      let found: OpenDocument | undefined;
      try {
        found = visit && (await this.#resume(visit));
        found ??= isShareLink(hash) ? { state: await decodeState(hash), origin: "link", link: hash } : undefined;
      } finally {
        found ??= this.#hasOpened ? undefined : await this.#findLatest();
        settle();
        found ? this.#show(found, false) : this.#visits.note(this.#document, false);
        this.#store.refresh();
      }
    });
  }

  /** Reads the drafts' names again, since no tab announces a change to one. */
  refreshDrafts(): Promise<void> {
    return this.#store.refresh();
  }

  /** Opens a text that is nobody's work until it is edited. */
  open(state: State, origin: "example" | "disk"): Promise<void> {
    return this.#inTurn(async () => {
      this.#show({ state, origin }, true);
      this.#saveSettings();
    });
  }

  /** Rejects, with the reason, if the draft cannot be read. */
  openDraft(id: string): Promise<void> {
    return this.#inTurn(() => this.#openDraft(id));
  }

  /** A file becomes a draft, unless one has its name and its text already. */
  openFile(state: State, isEdited: boolean): Promise<void> {
    return this.#inTurn(async () => {
      const known = await this.#store.find(state.fileName, state.source);
      if (known) {
        await this.#openDraft(known);
      } else {
        this.#show(this.#saveAs(this.#newDraft(), state, isEdited), true);
      }
    });
  }

  /** Says whether the draft is gone. If it is not, it holds a newer text than this tab's. */
  deleteDraft(): Promise<boolean> {
    const { draft } = this.#document;
    return this.#inTurn(async () => !draft || this.#store.delete(draft.id, draft.savedAt));
  }

  change(patch: Partial<State>): void {
    const { state: old, draft } = this.#document;
    const state = { ...old, ...patch };
    if (state.source === old.source && state.rules === old.rules) {
      this.#document = { ...this.#document, state };
      this.#saveSettings();
    } else {
      const isOurs = draft && this.#claims.has(draft.id) && this.draft?.standing !== "outdated";
      // One who pastes over the text that a tab opens with wants a blank page, and not to lose that text.
      const isInPlace =
        isOurs && (draft.isAuthor || (keepsText(old.source, state.source) && keepsText(old.rules, state.rules)));
      const isEdited = this.isEdited || state.source !== old.source;
      this.#replace(this.#saveAs(isInPlace ? draft : this.#newDraft(), state, isEdited));
    }
    this.#visits.note(this.#document, true);
    this.#events.onStatus();
  }

  /** Opening takes a while, and each must start from where the last one ended. */
  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  #onStoreChange(): void {
    const { draft } = this.#document;
    const isUnsaved = this.draft?.standing === "unsaved";
    if (draft && isUnsaved !== (draft.isUnsaved ?? false)) {
      this.#document = { ...this.#document, draft: { ...draft, isUnsaved } };
      this.#visits.note(this.#document, false);
    }
    if (this.#hasOpened) {
      this.#events.onStatus();
    }
  }

  #newDraft(): { id: string; savedAt: number } {
    const id = newDraftId();
    this.#claims.takeNew(id);
    return { id, savedAt: 0 };
  }

  #saveAs(
    { id, savedAt: last }: { id: string; savedAt: number },
    state: State,
    isEdited: boolean,
    time = Date.now(),
  ): OpenDocument {
    const savedAt = Math.max(time, last + 1);
    const isUnsaved = this.unsaved.some((unsaved) => unsaved.id === id);
    this.#written.add(id);
    this.#store.save({ id, savedAt, isEdited, state });
    return { state, origin: "draft", draft: { id, savedAt, isEdited, isAuthor: true, isUnsaved } };
  }

  #saveSettings(): void {
    const { state, origin, draft } = this.#document;
    if (origin === "example") {
      this.#store.save({ id: lastExampleId, savedAt: Date.now(), isEdited: false, state });
    } else if (draft && this.#claims.has(draft.id)) {
      this.#store.saveSettings({ id: draft.id, savedAt: draft.savedAt, isEdited: draft.isEdited, state });
    }
  }

  #replace(next: OpenDocument): void {
    const id = this.#document.draft?.id;
    if (id && id !== next.draft?.id) {
      this.#leave(id);
    }
    this.#document = next;
  }

  #leave(id: string): void {
    if (!this.#written.has(id)) {
      this.#claims.release(id);
    }
  }

  #show(next: OpenDocument, leavesAddress: boolean): void {
    this.#replace(next);
    this.#hasOpened = true;
    this.#visits.note(next, leavesAddress);
    this.#events.onOpen(next.state);
    this.#events.onStatus();
  }

  /** The claim comes first, since only then does the draft stay as it is read. */
  async #load(id: string, patience = 0): Promise<OpenDocument | undefined> {
    if (isOwnWork(id)) {
      await this.#claims.take(id, patience);
    }
    let found: Draft | undefined;
    try {
      found = await this.#store.load(id);
    } finally {
      if (!found) {
        this.#leave(id);
      }
    }
    const { draft } = this.#document;
    const isOvertaken = found && draft?.id === id && draft.savedAt > found.savedAt;
    return isOvertaken ? this.#document : found && documentOf(found);
  }

  async #openDraft(id: string): Promise<void> {
    const found = await this.#load(id);
    if (!found) {
      throw new Error("another tab has deleted it");
    }
    this.#show(found, true);
  }

  async #findLatest(): Promise<OpenDocument> {
    const { last } = this.#visits;
    let found = last && (await this.#resume(last));
    await this.#store.refresh();
    for (const { id } of this.#store.summaries.filter(({ id }) => isOwnWork(id) || id === lastExampleId)) {
      found ??= await this.#load(id).catch(() => undefined);
    }
    return found ?? this.#document;
  }

  async #resume({ document, lacksText, slot, link }: Visit): Promise<OpenDocument | undefined> {
    const patience = this.#hasOpened ? 0 : handover;
    const stored = slot ? await this.#load(slot, patience).catch(() => undefined) : undefined;
    if (document && (!lacksText || document.origin === "disk")) {
      return this.#reconcile(document, stored);
    }
    const whole = link ? { state: await decodeState(link), origin: "link" as const, link } : stored;
    if (!whole || !document || whole.draft?.savedAt !== document.draft?.savedAt) {
      return whole;
    }
    return this.#reconcile({ ...document, state: { ...document.state, source: whole.state.source } }, stored);
  }

  /** What to open, given what this tab remembers of a draft and what the store now has. */
  #reconcile(remembered: OpenDocument, stored: OpenDocument | undefined): OpenDocument {
    const { draft, state } = remembered;
    if (!draft) {
      return remembered;
    }
    const saveAgain = () => this.#saveAs(this.#newDraft(), state, draft.isEdited, draft.savedAt);
    if (!stored?.draft) {
      return draft.isUnsaved && !this.#written.has(draft.id) ? saveAgain() : remembered;
    }
    if (stored.draft.savedAt === draft.savedAt) {
      // If another tab has the claim, this one is its duplicate.
      return { ...remembered, draft: { ...draft, isAuthor: draft.isAuthor && this.#claims.has(draft.id) } };
    }
    if (this.#written.has(draft.id)) {
      return stored;
    }
    this.#leave(draft.id);
    // Another tab went on with the draft while this one was away, so what was typed here needs a draft of its own.
    return draft.isAuthor ? saveAgain() : remembered;
  }
}
