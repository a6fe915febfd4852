// The page's ways to open a text, and to be rid of one: examples, drafts, files and links.
import { sourceText } from "passlens";
import { TabDocument } from "../documents/tab-document.js";
import { examples, stateOfExample } from "../examples/index.js";
import { defaultState, type State } from "../state/state.js";
import { button, download } from "../views/common/dom.js";
import { showDraftMenu } from "./draft-menu.js";
import { fileNameFor, fileNameForRules } from "./file-name.js";
import { byId, showHelp, warn, work } from "./page.js";

const largestFile = 200 << 20;

export interface DocumentEvents {
  onOpen(state: State): void;
  /** What the compiler says of a file that is no text. */
  describeBinary(bytes: Uint8Array): Promise<string | undefined>;
}

/** To a file that is called plain text, a browser may add an ending of its own. */
const anyBytes = "application/octet-stream";

function downloadText(state: State, isEdited: boolean): void {
  download(fileNameFor(state, isEdited), state.source, anyBytes);
}

export function downloadRules({ rules }: Pick<State, "rules">): void {
  download(fileNameForRules(rules), rules, anyBytes);
}

export class Documents {
  readonly #tab: TabDocument;
  readonly #events: DocumentEvents;
  readonly #menu = byId<HTMLSelectElement>("example");
  readonly #delete = button("Delete draft", () => this.#deleteDraft(), { className: "plain", hidden: true });
  /** The file on disk that was last shown. */
  #followed?: { name: string; source: string };

  constructor(events: DocumentEvents) {
    this.#events = events;
    this.#tab = new TabDocument(stateOfExample(examples[0]), {
      onOpen(state) {
        warn("file");
        warn("link");
        events.onOpen(state);
      },
      onStatus: () => this.#showStatus(),
    });
    this.#menu.onchange = () => work.start(() => this.#choose(this.#menu.value));
    byId("draft-tools").append(this.#delete);
    const picker = byId<HTMLInputElement>("file");
    byId("open").onclick = () => picker.click();
    picker.onchange = () => {
      this.#openFile(picker.files?.[0]);
      picker.value = "";
    };
    // These come before the editor's own, which would take the file's name for text.
    for (const name of ["dragover", "drop"] as const) {
      addEventListener(name, (event) => this.#onDrag(event), { capture: true });
    }
    addEventListener("popstate", () => work.start(() => this.followAddress()));
  }

  get state(): State {
    return this.#tab.state;
  }

  /** The name under which the text is downloaded. */
  get fileName(): string {
    return fileNameFor(this.state, this.#tab.isEdited);
  }

  /** The state for a link. Whoever opens it may have the unedited file too, so an edited text has its own name. */
  get sharedState(): State {
    return this.#tab.isEdited ? { ...this.state, fileName: this.fileName } : this.state;
  }

  async followAddress(): Promise<void> {
    await this.#tab.followAddress().catch(({ message }) => warn("link", `This link cannot be opened: ${message}.`));
  }

  change(patch: Partial<State>): void {
    this.#tab.change(patch);
  }

  /** Shows a file on disk, with the settings that it had. It makes no draft until it is edited here. */
  async follow(name: string, source: string): Promise<void> {
    if (this.#followed?.name !== name || this.#followed.source !== source) {
      this.#followed = { name, source };
      const settings = this.state.fileName === name ? this.state : defaultState();
      await this.#tab.open({ ...settings, source, fileName: name, example: "" }, "disk");
    }
  }

  downloadSource(): void {
    downloadText(this.state, this.#tab.isEdited);
  }

  async #choose(value: string): Promise<void> {
    const example = examples.find(({ id }) => id === value);
    if (example) {
      await this.#tab.open(stateOfExample(example), "example");
    } else if (value) {
      await this.#tab.openDraft(value).catch(({ message }) => warn("file", `That draft cannot be opened: ${message}.`));
    }
  }

  #onDrag(event: DragEvent): void {
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
      event.stopPropagation();
      const { files } = event.dataTransfer;
      if (event.type === "drop") {
        this.#openFile(
          files[0],
          files.length > 1 ? `Only ${files[0].name} was opened; drop one file at a time.` : undefined,
        );
      }
    }
  }

  #openFile(file: File | undefined, remark?: string): void {
    if (!file) {
      return;
    }
    if (file.size > largestFile) {
      warn("file", `${file.name} was not opened: it is larger than ${largestFile >> 20} MB.`);
      return;
    }
    work.start(async () => {
      const bytes = new Uint8Array(await file.arrayBuffer());
      const source = sourceText(bytes);
      if (source.slice(0, 4096).includes("\0")) {
        const reason = (await this.#events.describeBinary(bytes.slice(0, 4096))) ?? "it is not text";
        warn("file", `${file.name} was not opened: ${reason}.`, { label: "How to make IR", run: showHelp });
        return;
      }

      const { targets, showsDirectives, isTidy } = this.state;
      const isMangled = source.includes("\ufffd");
      const state = { ...defaultState(), source, fileName: file.name, targets, showsDirectives, isTidy };
      await this.#tab.openFile(state, isMangled);
      warn("file", isMangled ? `${file.name} has bytes that are not UTF-8. They now read \ufffd.` : remark);
    });
  }

  #deleteDraft(): void {
    const { fileName, example } = this.state;
    if (!confirm(`Delete your draft of ${fileName}?`)) {
      return;
    }
    work.start(async () => {
      const isGone = await this.#tab.deleteDraft();
      await this.#tab.open(stateOfExample(examples.find(({ id }) => id === example) ?? examples[0]), "example");
      this.#menu.focus();
      warn(
        "file",
        isGone ? undefined : `Another tab has changed ${fileName}, so its newer text stays under Your work.`,
      );
    });
  }

  #showStatus(): void {
    const { draft, unsaved } = this.#tab;
    showDraftMenu(this.#menu, this.#tab);
    this.#delete.hidden = !draft;
    const text =
      "Your work is not saved, since the browser's storage is full or turned off. It lasts until this page closes.";
    warn("storage", unsaved.length > 0 ? text : undefined, { label: "Download this text", run: () => this.#rescue() });
  }

  /** Downloads the open text if that is among the unsaved, and else the last of those. */
  #rescue(): void {
    const { draft, unsaved } = this.#tab;
    const chosen = unsaved.find(({ id }) => id === draft?.id) ?? unsaved.at(-1);
    if (chosen) {
      downloadText(chosen.state, chosen.isEdited);
    }
    if (chosen?.state.rules) {
      downloadRules(chosen.state);
    }
  }
}
