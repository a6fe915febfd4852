// Keeps a reader's edits for as long as the tab lasts, so that a reload, or a link and Back, shows them again.
import { forget, recall, remember } from "../documents/tab-memory.js";
import { inlineSource } from "./content.js";

export interface Edit {
  source: string;
  /** The function that was on show, which the edited text might not open on. */
  function: string;
}

/** The edits for which storage had no room. */
const unsaved = new Set<string>();

function askBeforeLeaving(event: Event): void {
  event.preventDefault();
}

function noteSaved(key: string, isSaved: boolean): void {
  isSaved ? unsaved.delete(key) : unsaved.add(key);
  (unsaved.size > 0 ? addEventListener : removeEventListener)("beforeunload", askBeforeLeaving);
}

function exampleOf(host: HTMLElement): string {
  return (!host.hasAttribute("source") && host.getAttribute("src")) || inlineSource(host);
}

/** Tells an embed by its page, its IR, and its place among those there with the same. */
export function editKeyOf(host: HTMLElement): string {
  const example = exampleOf(host);
  const all = (host.getRootNode() as ParentNode).querySelectorAll<HTMLElement>(host.localName);
  const place = [...all].filter((other) => exampleOf(other) === example).indexOf(host);
  return JSON.stringify(["embed", location.pathname, location.search, place, example]);
}

/** No edit forgets the last. */
export function keepEdit(key: string, edit: Edit | undefined): void {
  if (edit) {
    noteSaved(key, remember(key, edit));
  } else {
    forget(key);
    noteSaved(key, true);
  }
}

export function keptEdit(key: string): Edit | undefined {
  const edit = recall(key) as Partial<Edit> | undefined;
  return typeof edit?.source === "string" ? { source: edit.source, function: String(edit.function ?? "") } : undefined;
}
