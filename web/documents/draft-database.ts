// Drafts in IndexedDB. A draft's text is stored apart from the rest, so that listing drafts reads no text. Each method
// is one transaction, and rejects where storage is full or turned off.
import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import type { State } from "../state/state.js";
import { type Draft, type DraftSummary, draftVersion, readDraft } from "./draft.js";

interface DraftRecord extends Omit<Draft, "state"> {
  version: number;
  length: number;
  state: Omit<State, "source">;
}

interface Schema extends DBSchema {
  drafts: { key: string; value: DraftRecord };
  texts: { key: string; value: string };
}

type Writing = IDBPTransaction<Schema, ("drafts" | "texts")[], "readwrite">;

function recordOf({ state: { source, ...state }, ...rest }: Draft): DraftRecord {
  return { version: draftVersion, ...rest, length: source.length, state };
}

function put(transaction: Writing, draft: Draft): Promise<unknown> {
  return Promise.all([
    transaction.objectStore("drafts").put(recordOf(draft)),
    transaction.objectStore("texts").put(draft.state.source, draft.id),
  ]);
}

export class DraftDatabase {
  #connection?: Promise<IDBPDatabase<Schema>>;

  async list(): Promise<DraftSummary[]> {
    const records = await (await this.#connect()).getAll("drafts");
    return records.map(({ id, savedAt, state, length }) => ({
      id,
      savedAt,
      fileName: String(state?.fileName),
      length,
      function: String(state?.function ?? ""),
    }));
  }

  async get(id: string): Promise<Draft | undefined> {
    const transaction = (await this.#connect()).transaction(["drafts", "texts"]);
    const [record, source] = await Promise.all([
      transaction.objectStore("drafts").get(id),
      transaction.objectStore("texts").get(id),
      transaction.done,
    ]);
    return record && readDraft({ ...record, state: { ...record.state, source } });
  }

  /** It reads nothing and commits at once, so that it needs nothing more of a page that then closes. */
  async put(draft: Draft): Promise<void> {
    await this.#write((transaction) => {
      const written = put(transaction, draft);
      transaction.commit();
      return written;
    });
  }

  /** Stores all but the text, and only while the stored text is the draft's. */
  async putSettings(draft: Draft): Promise<void> {
    await this.#write(async (transaction) => {
      const drafts = transaction.objectStore("drafts");
      if ((await drafts.get(draft.id))?.savedAt === draft.savedAt) {
        await drafts.put(recordOf(draft));
      }
    });
  }

  /** Adds a draft without losing a text: another under its id stays, unless this is its successor. */
  async merge(draft: Draft, isSuccessor: boolean): Promise<void> {
    await this.#write(async (transaction) => {
      const stored = await transaction.objectStore("drafts").get(draft.id);
      const source = await transaction.objectStore("texts").get(draft.id);
      const isSameText = source === draft.state.source && (stored?.state.rules ?? "") === draft.state.rules;
      if (!stored || (isSuccessor && stored.savedAt <= draft.savedAt)) {
        await put(transaction, draft);
      } else if (!isSameText) {
        // Two tabs that merge the same draft come to the same id.
        await put(transaction, { ...draft, id: `${draft.id}-${draft.savedAt}` });
      }
    });
  }

  /** Leaves a draft that has changed since `savedAt`. */
  async delete(id: string, savedAt: number): Promise<void> {
    await this.#write(async (transaction) => {
      const drafts = transaction.objectStore("drafts");
      if (((await drafts.get(id))?.savedAt ?? 0) <= savedAt) {
        await Promise.all([drafts.delete(id), transaction.objectStore("texts").delete(id)]);
      }
    });
  }

  async #write(work: (transaction: Writing) => Promise<unknown>): Promise<void> {
    const transaction = (await this.#connect()).transaction(["drafts", "texts"], "readwrite");
    await Promise.all([transaction.done, (async () => work(transaction))()]);
  }

  /** A connection that fails or is taken away is made again when it is next needed. */
  #connect(): Promise<IDBPDatabase<Schema>> {
    const forget = () => {
      this.#connection = undefined;
    };
    this.#connection ??= openDB<Schema>("passlens", 1, {
      upgrade(database) {
        database.createObjectStore("drafts", { keyPath: "id" });
        database.createObjectStore("texts");
      },
      blocking: (_from, _to, { target }) => {
        (target as IDBDatabase).close();
        forget();
      },
      terminated: forget,
    }).catch((error) => {
      forget();
      throw error;
    });
    return this.#connection;
  }
}
