// Which text is open, where it is saved, and the ways to open another: examples, drafts, files and links.
import { sourceBytes } from "passlens";
import { examples } from "../examples/index.js";
import { button, download, element } from "../views/dom.js";
import { byId, showHelp, warn, whileBusy } from "./page.js";
import { decodeState, isShareLink } from "./share-link.js";
import { defaultState, type State, stateOfExample } from "./state.js";
import { exampleSlot, isDraft, linkSlot, newDraftSlot, Shelf } from "./storage.js";

const saveDelay = 300;
const largestFile = 200 << 20;

export interface DocumentEvents {
  onOpen(state: State): void;
  /** What the compiler says of a file that is no text. */
  describeBinary(bytes: Uint8Array): Promise<string | undefined>;
}

export class Documents {
  state = defaultState();
  readonly #shelf = new Shelf();
  readonly #events: DocumentEvents;
  readonly #menu = byId<HTMLSelectElement>("example");
  #slot = exampleSlot;
  /** The file on disk that was last shown. */
  #followed?: { name: string; source: string };
  #saveTimer?: ReturnType<typeof setTimeout>;

  constructor(events: DocumentEvents) {
    this.#events = events;
    this.#menu.onchange = () => this.#choose(this.#menu.value);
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
    addEventListener("hashchange", () => whileBusy(() => this.#openLink()));
    addEventListener("pagehide", () => this.#flush());
    document.addEventListener("visibilitychange", () => this.#flush());
    addEventListener("beforeunload", (event) => {
      this.#flush();
      if (this.#shelf.hasUnsavedWork) {
        event.preventDefault();
      }
    });
  }

  /** Opens the address's link, or else what this tab had open, or else the latest work, or else the first example. */
  async start(): Promise<void> {
    if (await this.#openLink()) {
      return;
    }
    const latest = this.#shelf.list().filter(({ slot }) => slot !== linkSlot);
    for (const slot of [history.state?.slot, ...latest.map(({ slot }) => slot)].filter(Boolean)) {
      const state = this.#shelf.load(slot);
      if (state) {
        this.#open(slot, state);
        return;
      }
    }
    this.#open(exampleSlot, stateOfExample(examples[0]));
  }

  change(patch: Partial<State>): void {
    this.state = { ...this.state, ...patch };
    if (patch.source !== undefined && !isDraft(this.#slot)) {
      this.#slot = newDraftSlot();
    }
    this.#saveSoon();
  }

  /** Shows a file on disk, with the settings that it had. It makes no draft until it is edited here. */
  follow(name: string, source: string): void {
    if (this.#followed?.name !== name || this.#followed.source !== source) {
      this.#followed = { name, source };
      this.#switchTo(linkSlot, {
        ...(this.state.fileName === name ? this.state : defaultState()),
        source,
        fileName: name,
        example: "",
      });
    }
  }

  downloadSource(): void {
    download(this.state.fileName, this.state.source);
  }

  #saveSoon(): void {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = setTimeout(() => this.#flush(), saveDelay);
  }

  #flush(): void {
    if (this.#saveTimer === undefined) {
      return;
    }
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    this.#slot = this.#shelf.save(this.#slot, this.state);
    history.replaceState({ slot: this.#slot }, "", location.pathname + location.search);
    const text =
      "Your work is not saved, since the browser's storage is full or turned off. It lasts until this page closes.";
    warn("storage", this.#shelf.hasUnsavedWork ? text : undefined, {
      label: "Download this text",
      run: () => this.downloadSource(),
    });
    this.#showMenu();
  }

  #open(slot: string, state: State): void {
    this.#slot = slot;
    this.state = state;
    this.#showMenu();
    this.#events.onOpen(state);
  }

  #switchTo(slot: string, state: State): void {
    this.#flush();
    warn("file");
    warn("link");
    this.#open(slot, state);
    this.#saveSoon();
  }

  #choose(value: string): void {
    this.#flush();
    const example = examples.find(({ id }) => id === value);
    const state = example ? stateOfExample(example) : this.#shelf.load(value);
    if (state) {
      this.#switchTo(example ? exampleSlot : value, state);
    } else {
      warn("file", "That draft cannot be read. Another tab may have deleted it.");
      this.#showMenu();
    }
  }

  async #openLink(): Promise<boolean> {
    const { hash } = location;
    if (!isShareLink(hash)) {
      return false;
    }
    // Saving what is open takes the link out of the address.
    this.#flush();
    history.replaceState(null, "", hash);
    try {
      this.#open(linkSlot, await decodeState(hash));
      warn("link");
      return true;
    } catch (error) {
      warn("link", `This link cannot be opened: ${(error as Error).message}.`);
      return false;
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
    whileBusy(async () => {
      const bytes = sourceBytes(new Uint8Array(await file.arrayBuffer()));
      if (bytes.subarray(0, 4096).includes(0)) {
        const reason = (await this.#events.describeBinary(bytes.slice(0, 4096))) ?? "it is not text";
        warn("file", `${file.name} was not opened: ${reason}.`, { label: "How to make IR", run: showHelp });
        return;
      }
      const source = new TextDecoder().decode(bytes);
      const { targets, showsDirectives, isTidy } = this.state;
      this.#switchTo(newDraftSlot(), {
        ...defaultState(),
        source,
        fileName: file.name,
        targets,
        showsDirectives,
        isTidy,
      });
      const isMangled = source.includes("\ufffd") && new TextEncoder().encode(source).length !== bytes.length;
      warn("file", isMangled ? `${file.name} has bytes that are not UTF-8. They now read \ufffd.` : remark);
    });
  }

  #deleteDraft(): void {
    if (confirm(`Delete your draft of ${this.state.fileName}?`)) {
      this.#flush();
      this.#shelf.remove(this.#slot);
      this.#switchTo(exampleSlot, stateOfExample(examples.find(({ id }) => id === this.state.example) ?? examples[0]));
    }
  }

  #showMenu(): void {
    const example = examples.find(({ id }) => id === this.state.example);
    const isExample = !isDraft(this.#slot) && example?.source === this.state.source;
    const drafts = this.#shelf.list().filter(({ slot }) => isDraft(slot));
    if (isDraft(this.#slot) && !drafts.some(({ slot }) => slot === this.#slot)) {
      drafts.unshift({ slot: this.#slot, title: this.state.fileName, savedAt: Date.now() });
    }
    const time = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
    const groups = new Map([
      [
        "Your work",
        drafts.map(
          ({ slot, title, savedAt }) => new Option(`${title}, ${time.format(Math.min(savedAt, Date.now()))}`, slot),
        ),
      ],
    ]);
    for (const { group, title, id } of examples) {
      groups.set(group, [...(groups.get(group) ?? []), new Option(title, id)]);
    }
    const isLink = !isExample && !isDraft(this.#slot);
    const content = [
      ...(isLink ? [new Option(this.state.fileName, this.#slot)] : []),
      ...[...groups]
        .filter(([, options]) => options.length > 0)
        .map(([label, options]) => element("optgroup", { label }, ...options)),
    ];
    // Replacing the options would close a menu that the user has just opened.
    if (content.map(({ outerHTML }) => outerHTML).join("") !== this.#menu.innerHTML) {
      this.#menu.replaceChildren(...content);
    }
    this.#menu.value = isExample ? this.state.example : this.#slot;
    const own = isDraft(this.#slot)
      ? "Your draft stays in this browser, under Your work. Nothing is sent to any server."
      : this.state.source === this.#followed?.source
        ? "This follows the file on disk. Editing it here starts a draft, and leaves the file alone."
        : "This came from a link. Your own work is untouched, and editing this starts a new draft.";
    // An example's note serves its drafts too, until they no longer have its function.
    const [name] = /(?<=^define[^@]*)@[^(]*\(/m.exec(example?.source ?? "") ?? [];
    const isLikeExample = isExample || (isDraft(this.#slot) && name && this.state.source.includes(name));
    byId("note").textContent = example && isLikeExample ? example.note : own;
    byId("file-name").textContent = this.state.fileName;
    byId("draft-tools").replaceChildren(
      isDraft(this.#slot) ? button("Delete draft", () => this.#deleteDraft(), { className: "plain" }) : "",
    );
  }
}
