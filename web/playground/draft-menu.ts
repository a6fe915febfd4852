// The list of drafts and examples, and the words that say what becomes of the open text.
import type { Standing, TabDocument } from "../documents/tab-document.js";
import { examples } from "../examples/index.js";
import { element } from "../views/common/dom.js";
import { byId } from "./page.js";

const draftNotes: Record<Standing, string> = {
  kept: "Your draft stays in this browser, under Your work. Nothing is sent to any server.",
  shared: "This draft may be open in another tab, so editing it here starts a new one. Both stay under Your work.",
  outdated: "Another tab has changed this draft, and Your work has its text. Editing this one starts a new draft.",
  deleted: "This draft has been deleted, and only this tab still shows it. Editing it saves it again.",
  unsaved: "This draft is not saved. It lasts until this page closes.",
};

const time = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

function noteFor({ state, origin, draft }: TabDocument, isExample: boolean): string {
  const example = examples.find(({ id }) => id === state.example);
  // An example's note serves its drafts too, until they no longer have its function.
  const [name] = /(?<=^define[^@]*)@[^(]*\(/m.exec(example?.source ?? "") ?? [];
  if (example && (isExample || (draft?.standing === "kept" && name && state.source.includes(name)))) {
    return example.note;
  }
  if (draft) {
    return draftNotes[draft.standing];
  }
  return origin === "disk"
    ? "This follows the file on disk. Editing it here starts a draft, and leaves the file alone."
    : "This came from a link. Your own work is untouched, and editing this starts a new draft.";
}

export function showDraftMenu(menu: HTMLSelectElement, tab: TabDocument): void {
  const { state, draft, drafts, unsaved } = tab;
  const isExample = !draft && examples.some(({ id, source }) => id === state.example && source === state.source);
  const isListed = draft && draft.standing !== "outdated" && draft.standing !== "deleted";
  const draftOptions = drafts.map(({ id, fileName, savedAt }) => {
    const when = unsaved.some((other) => other.id === id) ? "not saved" : time.format(Math.min(savedAt, Date.now()));
    return new Option(`${fileName}, ${when}`, id);
  });
  const groups = new Map([["Your work", draftOptions]]);
  for (const { group, title, id } of examples) {
    groups.set(group, [...(groups.get(group) ?? []), new Option(title, id)]);
  }
  const content = [
    ...(isExample || isListed ? [] : [new Option(state.fileName, "")]),
    ...[...groups]
      .filter(([, options]) => options.length > 0)
      .map(([label, options]) => element("optgroup", { label }, ...options)),
  ];
  // Replacing the options would close a menu that the user has just opened.
  if (content.map(({ outerHTML }) => outerHTML).join("") !== menu.innerHTML) {
    menu.replaceChildren(...content);
  }
  menu.value = isExample ? state.example : isListed ? draft.id : "";
  const note = noteFor(tab, isExample);
  if (byId("note").textContent !== note) {
    byId("note").textContent = note;
  }
  byId("file-name").textContent = state.fileName;
}
