// The drafts of all tabs. A draft is in the database, or else loose in localStorage, or else only in this page's memory;
// of several, the later in that list is the newer. No method fails because storage does.
import { type Draft, type DraftSummary, isOwnWork, summaryOf } from "./draft.js";
import { DraftDatabase } from "./draft-database.js";
import { looseDrafts, removeLooseDraft, writeLooseDraft } from "./loose-drafts.js";

/** Writing a text of this length competes with compiling it, so each new write waits for so many milliseconds. */
const longText = 2 ** 20;
const headStart = 120;

export class DraftStore {
  readonly #database = new DraftDatabase();
  readonly #news = new BroadcastChannel("passlens drafts");
  readonly #onChange: () => void;
  /** What is stored nowhere yet. */
  readonly #waiting = new Map<string, Draft>();
  readonly #writing = new Set<string>();
  /** Those of the waiting that storage has refused. */
  readonly #refused = new Set<string>();
  #stored = new Map<string, DraftSummary>();
  #hasAskedToPersist = false;

  /** `onChange` hears when the list, or what is safe, may have changed. */
  constructor(onChange: () => void) {
    this.#onChange = onChange;
    this.#news.onmessage = () => this.refresh();
  }

  /** The latest first. */
  get summaries(): DraftSummary[] {
    const all = new Map(this.#stored);
    for (const draft of this.#waiting.values()) {
      all.set(draft.id, summaryOf(draft));
    }
    return [...all.values()].sort((first, second) => second.savedAt - first.savedAt);
  }

  /** The drafts that will be lost when the page closes. */
  get unsaved(): Draft[] {
    return [...this.#refused].filter(isOwnWork).flatMap((id) => this.#waiting.get(id) ?? []);
  }

  /** Moves loose drafts to the database, and reads the list again. */
  async refresh(): Promise<void> {
    for (const { draft, isSuccessor, discard } of looseDrafts().filter(({ draft }) => !this.#waiting.has(draft.id))) {
      await this.#database.merge(draft, isSuccessor || !isOwnWork(draft.id)).then(discard, () => {});
    }
    const stored = await this.#database.list().catch(() => []);
    const all = [...stored, ...looseDrafts().map(({ draft }) => summaryOf(draft))];
    this.#stored = new Map(all.sort((a, b) => a.savedAt - b.savedAt).map((summary) => [summary.id, summary]));
    this.#onChange();
  }

  /** Rejects, with the reason, if the draft is there and cannot be read. */
  async load(id: string): Promise<Draft | undefined> {
    await this.refresh();
    const loose = looseDrafts().findLast(({ draft }) => draft.id === id)?.draft;
    const isLoose = loose && loose.savedAt >= (this.#stored.get(id)?.savedAt ?? 0);
    const stored = isLoose || this.#waiting.has(id) || !this.#stored.has(id) ? loose : await this.#database.get(id);
    return this.#waiting.get(id) ?? stored;
  }

  /** The id of a draft that has this name and this text. */
  async find(fileName: string, source: string): Promise<string | undefined> {
    await this.refresh();
    const isAlike = (summary: DraftSummary) => summary.fileName === fileName && summary.length === source.length;
    for (const { id } of this.summaries.filter((summary) => isOwnWork(summary.id) && isAlike(summary))) {
      if ((await this.load(id).catch(() => undefined))?.state.source === source) {
        return id;
      }
    }
    return undefined;
  }

  /** Only one tab may save under an id. What comes while a write is under way is written together after it. */
  save(draft: Draft): void {
    this.#waiting.set(draft.id, draft);
    if (!this.#writing.has(draft.id)) {
      this.#write(draft.id);
    }
    if (isOwnWork(draft.id) && !this.#hasAskedToPersist) {
      this.#hasAskedToPersist = true;
      // Otherwise the browser may clear the drafts when its disk runs low.
      navigator.storage?.persist?.().catch(() => {});
    }
  }

  /** For a draft whose text is as it was. It brings back none that has been deleted or changed. */
  saveSettings(draft: Draft): void {
    const isLoose = looseDrafts().some((loose) => loose.draft.id === draft.id && loose.draft.savedAt === draft.savedAt);
    if (this.#waiting.has(draft.id) || isLoose) {
      this.save(draft);
    } else {
      this.#database.putSettings(draft).catch(() => {});
    }
  }

  /** Deletes a draft, unless it has changed since `savedAt`. Says whether it is gone. */
  async delete(id: string, savedAt: number): Promise<boolean> {
    if ((this.#waiting.get(id)?.savedAt ?? 0) <= savedAt) {
      this.#waiting.delete(id);
    }
    for (const { draft, discard } of looseDrafts()) {
      if (draft.id === id && draft.savedAt <= savedAt) {
        discard();
      }
    }
    await this.#database.delete(id, savedAt).catch(() => {});
    this.#news.postMessage(id);
    await this.refresh();
    return !this.summaries.some((summary) => summary.id === id);
  }

  /** For a page that may be about to close: stores at once what is waiting. Says whether all typed text is now safe. */
  secure(): boolean {
    return [...this.#waiting.values()].filter((draft) => !writeLooseDraft(draft) && isOwnWork(draft.id)).length === 0;
  }

  async #write(id: string): Promise<void> {
    this.#writing.add(id);
    if (this.#stored.has(id) && (this.#waiting.get(id)?.state.source.length ?? 0) >= longText) {
      await new Promise((resolve) => setTimeout(resolve, headStart));
    }
    let tried: Draft | undefined;
    for (let draft = this.#waiting.get(id); draft && draft !== tried; draft = this.#waiting.get(id)) {
      tried = draft;
      const isInDatabase = await this.#database.put(draft).then(
        () => true,
        () => false,
      );
      if (this.#waiting.get(id) !== draft) {
        continue;
      }
      if (isInDatabase) {
        removeLooseDraft(id);
      } else if (!writeLooseDraft(draft)) {
        this.#refused.add(id);
        continue;
      }
      this.#refused.delete(id);
      this.#waiting.delete(id);
      this.#stored.set(id, summaryOf(draft));
      this.#news.postMessage(id);
    }
    this.#writing.delete(id);
    this.#onChange();
  }
}
