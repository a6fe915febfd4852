// The words that say what the open text is, or what becomes of it.
import type { Standing, TabDocument } from "../documents/tab-document.js";
import { examples, growsOutOf } from "../examples/index.js";
import { isStandIn } from "../steps/held-files.js";
import { setText } from "../views/common/dom.js";
import { byId } from "./page.js";

const draftNotes: Record<Standing, string> = {
  kept: "It stays in this browser, under Your work in Examples, and its name is above the text. Nothing is sent to any server.",
  shared: "This draft may be open in another tab, so editing it here starts a new one. Both stay under Your work.",
  outdated: "Another tab has changed this draft, and Your work has its text. Editing this one starts a new draft.",
  deleted: "This draft has been deleted, and only this tab still shows it. Editing it saves it again.",
  unsaved: "This draft is not saved. It lasts until this page closes.",
};

/** Its title and its words. */
function noteFor({ state, origin, draft }: TabDocument): [string, string] {
  const example = examples.find(({ id }) => id === state.example);
  // An example's note serves its drafts too, until they no longer have its function.
  if (
    example &&
    (draft ? draft.standing === "kept" && growsOutOf(state.source, example) : state.source === example.source)
  ) {
    return [example.title, example.note];
  }
  if (isStandIn(state.source)) {
    return [state.fileName, "This log is too large for the editor, a draft or a link. Open it again after a reload."];
  }
  if (draft) {
    return ["Your draft", draftNotes[draft.standing]];
  }
  if (origin === "disk") {
    return [
      state.fileName,
      "This follows the file on disk. Editing it here starts a draft, and leaves the file alone.",
    ];
  }
  return origin === "link"
    ? ["From a link", "Your own work is untouched, and editing this starts a new draft."]
    : [
        "A blank start",
        "Type or paste a function in C, CUDA C or LLVM IR, or drop a file anywhere. It compiles as you type.",
      ];
}

export function showNote(tab: TabDocument): void {
  const [title, words] = noteFor(tab);
  setText(byId("note-title"), title);
  setText(byId("note-words"), words);
}
