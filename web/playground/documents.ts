// The page's ways to open a text, and to be rid of one: examples, drafts, files and links.
import type { Language } from "passlens";
import { languageOfFile } from "../../wasm/api/languages.js";
import { sourceText } from "../../wasm/api/source.js";
import { TabDocument } from "../documents/tab-document.js";
import { examples, stateOfExample } from "../examples/index.js";
import type { State } from "../state/state.js";
import { isStandIn, readsLog } from "../steps/held-files.js";
import { button, download } from "../views/common/dom.js";
import { showNote } from "./document-note.js";
import { fileNameFor, fileNameForRules, fileNameIn } from "./file-name.js";
import { blankState } from "./fresh-start.js";
import { Gallery } from "./gallery.js";
import { findLogFiles, type LogFiles } from "./log-files.js";
import { needsOtherCompiler, sortFiles } from "./opened-files.js";
import { byId, showHelp, warn, work } from "./page.js";

const largestFile = 200 << 20;

export interface DocumentEvents {
  onOpen(state: State): void;
  /** A change that must reach the open document by way of its views. */
  onChange(patch: Partial<State>): void;
  /** A blank text is open, and waits to be typed in. */
  onBlank(): void;
  /** The file that the debug locations of the IR on show name. */
  wantedSource(): string | undefined;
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
  readonly #gallery: Gallery;
  readonly #name = byId<HTMLInputElement>("file-name");
  readonly #delete = button("Delete", () => this.#deleteDraft(), {
    className: "plain",
    ariaLabel: "Delete draft",
    title: "Delete this draft",
    hidden: true,
  });
  /** A name that is being typed stays until the document's own changes. */
  #shownName = "";
  /** The file on disk that was last shown. */
  #followed?: string;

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
    this.#gallery = new Gallery(this.#tab, (id) => work.start(() => this.#choose(id)));
    byId("examples").onclick = () => {
      this.#gallery.open();
      work.start(() => this.#tab.refreshDrafts());
    };
    byId("new").onclick = () =>
      work.start(async () => {
        await this.#tab.open(blankState(this.state.language, this.state), "example");
        events.onBlank();
      });
    this.#name.onchange = () => {
      const name = this.#name.value.trim();
      this.#name.value = name ? fileNameIn(this.state.language, name) : this.state.fileName;
      events.onChange({ fileName: this.#name.value });
    };
    byId("draft-tools").append(this.#delete);
    const picker = byId<HTMLInputElement>("file");
    byId("open").onclick = () => picker.click();
    picker.onchange = () => {
      this.#openFiles([...(picker.files ?? [])]);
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
  get sharedState(): Partial<State> {
    const { language, files, includeDirectory, define, ...rest } = this.state;
    const beside = Object.keys(files).length > 0 && { files };
    const reading = language === "ir" ? beside : { language, ...beside, includeDirectory, define };
    return { ...rest, ...reading, ...(this.#tab.isEdited && { fileName: this.fileName }) };
  }

  async followAddress(): Promise<void> {
    await this.#tab.followAddress().catch(({ message }) => warn("link", `This link cannot be opened: ${message}.`));
  }

  change(patch: Partial<State>): void {
    this.#tab.change(patch);
  }

  /** Shows a file on disk, with the settings that it had. It makes no draft until it is edited here. */
  async follow(document: Partial<State>): Promise<void> {
    if (this.#followed !== JSON.stringify(document)) {
      const settings = this.state.fileName === document.fileName ? this.state : blankState("ir", this.state);
      // The command's target is only the one to start on.
      const target = (this.#followed && settings.target) || (document.target ?? settings.target);
      this.#followed = JSON.stringify(document);
      await this.#tab.open({ ...settings, ...document, target, example: "" }, "disk");
    }
  }

  /** An example that is untouched gives way to the first of that language. Any other text is read as that language. */
  async switchLanguage(language: Language): Promise<void> {
    const { example: shown, source, fileName } = this.state;
    const isExample = !this.#tab.draft && examples.some((example) => example.id === shown && example.source === source);
    const first = isExample && examples.find((example) => example.language === language);
    if (first) {
      await this.#tab.open(stateOfExample(first), "example");
    } else {
      this.#events.onChange({ language, fileName: fileNameIn(language, fileName) });
    }
  }

  /** Opens IR or a log that is no file as it is. What stands in for a log makes no draft. */
  async openText(fields: Partial<State>): Promise<void> {
    const state = { ...blankState("ir", this.state), ...fields };
    await (isStandIn(state.source) ? this.#tab.open(state, "disk") : this.#tab.openFile(state, false));
  }

  /** Puts files beside the open document. */
  async attach(files: readonly File[]): Promise<void> {
    const texts = await this.#readAll(files);
    if (Object.keys(texts).length > 0) {
      this.#events.onChange({ files: { ...this.state.files, ...texts } });
    }
  }

  downloadSource(): void {
    downloadText(this.state, this.#tab.isEdited);
  }

  async #choose(value: string): Promise<void> {
    const example = examples.find(({ id }) => id === value);
    if (example) {
      await this.#tab.open(stateOfExample(example), "example");
    } else {
      await this.#tab.openDraft(value).catch(({ message }) => warn("file", `That draft cannot be opened: ${message}.`));
    }
  }

  #onDrag(event: DragEvent): void {
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
      event.stopPropagation();
      if (event.type === "drop") {
        this.#openFiles([...event.dataTransfer.files]);
      }
    }
  }

  /** Nothing, and a warning, if it is no text. */
  async #read(file: File): Promise<string | undefined> {
    if (file.size > largestFile) {
      warn("file", `${file.name} was not opened: it is larger than ${largestFile >> 20} MB.`);
      return undefined;
    }
    const bytes = new Uint8Array(await file.arrayBuffer());
    const text = sourceText(bytes);
    if (text.slice(0, 4096).includes("\0")) {
      const reason = (await this.#events.describeBinary(bytes.slice(0, 4096))) ?? "it is not text";
      warn("file", `${file.name} was not opened: ${reason}.`, { label: "How to make IR", run: showHelp });
      return undefined;
    }
    return text;
  }

  async #readAll(files: readonly File[]): Promise<Record<string, string>> {
    const texts = await Promise.all(files.map((file) => this.#read(file)));
    return Object.fromEntries(texts.flatMap((text, index) => (text === undefined ? [] : [[files[index].name, text]])));
  }

  #openFiles(files: readonly File[]): void {
    const { main, beside, leftOut } = sortFiles(files, this.state, this.#events.wantedSource());
    work.start(async () => {
      const logFiles = await findLogFiles(files);
      if (logFiles) {
        await this.#openLog(logFiles);
        return;
      }
      if (main && needsOtherCompiler(main.name)) {
        const text = `${main.name} was not opened: it needs your own compiler, which 'passlens serve ${main.name}' runs.`;
        warn("file", text, { label: "How to make IR", run: showHelp });
        return;
      }
      const source = main && (await this.#read(main));
      if (main && source !== undefined) {
        const isMangled = source.includes("\ufffd");
        const file = { source, fileName: main.name, language: languageOfFile(main.name) };
        await this.#tab.openFile({ ...blankState(file.language, this.state), ...file }, isMangled);
        const remark = leftOut.length > 0 ? `Only ${main.name} was opened; drop one file at a time.` : undefined;
        warn("file", isMangled ? `${main.name} has bytes that are not UTF-8. They now read \ufffd.` : remark);
      }
      if (!main || source !== undefined) {
        await this.attach(beside);
      }
    });
  }

  async #openLog({ log, records, problem }: LogFiles): Promise<void> {
    if (log) {
      await this.openText(log);
    }
    const [name] = Object.keys(records);
    const isAlone = name && !readsLog(this.state);
    if (name && !isAlone) {
      this.#events.onChange({ files: records });
    }
    warn(
      "file",
      isAlone ? `${name} has LLVM's remarks, which need the log of the same compile. Open that first.` : problem,
    );
  }

  #deleteDraft(): void {
    const { fileName, example } = this.state;
    if (!confirm(`Delete your draft of ${fileName}?`)) {
      return;
    }
    work.start(async () => {
      const isGone = await this.#tab.deleteDraft();
      await this.#tab.open(stateOfExample(examples.find(({ id }) => id === example) ?? examples[0]), "example");
      byId("examples").focus();
      warn(
        "file",
        isGone ? undefined : `Another tab has changed ${fileName}, so its newer text stays under Your work.`,
      );
    });
  }

  #showStatus(): void {
    const { draft, unsaved } = this.#tab;
    showNote(this.#tab);
    this.#gallery.draw();
    if (this.#shownName !== this.state.fileName) {
      this.#shownName = this.#name.value = this.state.fileName;
    }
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
