// An embed's text: a listing until someone edits, and then an editor. Monaco's styles, theme and keys are page-wide, so
// it gets a blank frame to itself. A phone, or a page that refuses Monaco, gets a text area.
import type { Diagnostic, Language, Remark } from "passlens";
import { highlight, paletteProperties, palettes } from "passlens/render";
import { languageNames } from "../../wasm/api/languages.js";
import type { SourceNote } from "../steps/source-notes.js";
import type { Lit } from "../steps/subject.js";
import { button, element, toolbar } from "../views/common/dom.js";
import { lineNotes } from "../views/common/remark-places.js";
import { isPhone, PlainEditor } from "../views/editor/plain-editor.js";
import type { EditorHost, SourceEditor } from "../views/editor/source-editor.js";
import { Listing, type ListingLine } from "../views/listing/listing.js";
import { SourceListing } from "../views/listing/source-listing.js";
import sourceMarks from "../views/listing/source-marks.css?inline";
import type { EditorClass } from "./editor-script.js";
import { files } from "./files.js";
import type { Theme } from "./theme.js";

/** In pixels. A few long lines are not worth more. */
const mostWidth = 620;

/** Gives nothing if the script does not load. */
function loadMonaco(frame: HTMLIFrameElement): Promise<EditorClass | undefined> {
  return new Promise((resolve) => {
    const fail = () => resolve(undefined);
    frame.addEventListener("passlens-editor", (event) => resolve((event as CustomEvent).detail));
    frame.onload = () => {
      frame.contentWindow?.addEventListener("error", fail);
      frame.contentDocument?.head.append(element("script", { type: "module", src: files.editor, onerror: fail }));
    };
  });
}

function listingFor(language: Language) {
  return language === "ir" ? new Listing<ListingLine>(languageNames.ir) : new SourceListing(languageNames[language]);
}

export class SourcePane {
  readonly element: HTMLElement;
  readonly #title = element("h3", { className: "spacer" }, languageNames.ir);
  #listing: Listing | SourceListing = listingFor("ir");
  #language: Language = "ir";
  #notes: readonly SourceNote[] = [];
  #remarks: readonly Remark[] = [];
  readonly #room = element("div", { className: "editor", hidden: true });
  readonly #edit = button("Edit", () => this.#openEditor(), { className: "plain" });
  readonly #reset: HTMLButtonElement;
  readonly #host: EditorHost;
  #editor?: SourceEditor;
  #text?: string;
  #line = 1;
  #diagnostics: readonly Diagnostic[] = [];
  #theme: Theme = "light";
  #applyTheme?: () => void;

  constructor(host: EditorHost, onReset: () => void) {
    this.#host = {
      ...host,
      onEdit: (text) => {
        this.#text = text;
        host.onEdit(text);
      },
    };
    this.#reset = button("Reset", onReset, { className: "plain", hidden: true });
    const heading = toolbar(this.#title, this.#reset, this.#edit);
    this.element = element("div", { className: "view source" }, heading, this.#listing.element, this.#room);
    // The page cannot see that these come from a text area, and would take them for its shortcuts.
    for (const name of ["keydown", "keypress", "keyup"]) {
      this.#room.addEventListener(name, (event) => event.stopPropagation());
    }
  }

  get neededWidth(): number {
    return Math.min(this.#listing.neededWidth, mostWidth);
  }

  show(text: string, language: Language, isEdited: boolean): void {
    if (language !== this.#language) {
      this.#setLanguage(language);
    }
    this.#reset.hidden = !isEdited;
    if (text !== this.#text) {
      this.#text = text;
      this.#editor ? this.#editor.open(text) : this.#list();
    }
  }

  showDiagnostics(diagnostics: readonly Diagnostic[]): void {
    this.#diagnostics = diagnostics;
    this.#editor?.showDiagnostics(diagnostics);
  }

  /** C has the notes, and IR the remarks. */
  showNotes(notes: readonly SourceNote[], remarks: readonly Remark[]): void {
    const hasChanged = [notes, remarks, this.#notes, this.#remarks].some(({ length }) => length > 0);
    this.#notes = notes;
    this.#remarks = remarks;
    if (hasChanged) {
      this.#editor ? this.#noteInEditor() : this.#list();
    }
  }

  light(lit: Lit | undefined): void {
    this.#editor?.light(lit);
  }

  reveal(line: number): void {
    this.#line = line;
    this.#editor ? this.#editor.reveal(line) : this.#listing.reveal(line - 1);
  }

  setTheme(theme: Theme): void {
    this.#theme = theme;
    this.#applyTheme?.();
  }

  /** A frame does not outlive its removal from the page. */
  closeEditor(): void {
    this.#editor = this.#applyTheme = undefined;
    this.#room.replaceChildren();
    this.#room.hidden = true;
    this.#listing.element.hidden = this.#edit.hidden = this.#edit.disabled = false;
    this.#list();
  }

  #setLanguage(language: Language): void {
    const name = languageNames[language];
    const old = this.#listing.element;
    this.#language = language;
    this.#title.textContent = name;
    this.#listing = listingFor(language);
    this.#listing.element.hidden = old.hidden;
    old.replaceWith(this.#listing.element);
    this.#editor ? this.#editor.setLanguage(language) : this.#list();
  }

  #noteInEditor(): void {
    this.#editor?.showNotes(this.#language === "ir" ? lineNotes(this.#remarks, (text) => text) : this.#notes);
  }

  #list(): void {
    if (this.#listing instanceof SourceListing) {
      this.#listing.showSource(this.#text ?? "", this.#notes);
      return;
    }
    const texts = (this.#text ?? "").trimEnd().split(/\r?\n/);
    const lines = texts.map((text, index) => ({ text, line: index + 1 }));
    const digits = String(lines.length).length;
    // Messages and remarks name lines by their numbers.
    const markupOf = ({ text, line }: ListingLine) =>
      `<span class="line-number">${String(line).padStart(digits)}</span>${highlight(text.slice(0, 2000), "ir")}`;
    this.#listing.show(lines, { language: "ir", markupOf });
  }

  async #openEditor(): Promise<void> {
    this.#edit.disabled = true;
    const frame = element("iframe", { title: `${languageNames[this.#language]} editor` });
    const loading = isPhone() ? undefined : loadMonaco(frame);
    this.#room.replaceChildren(loading ? frame : "");
    const Monaco = await loading;
    this.#room.style.setProperty("--needed-height", `${this.#listing.element.offsetHeight + 40}px`);
    this.#room.hidden = false;
    this.#listing.element.hidden = this.#edit.hidden = true;
    this.#editor = Monaco ? this.#startMonaco(Monaco, frame) : new PlainEditor(this.#room, this.#host);
    this.#editor.setLanguage(this.#language);
    this.#editor.open(this.#text ?? "");
    this.#noteInEditor();
    this.#editor.showDiagnostics(this.#diagnostics);
    this.#editor.reveal(this.#line, true);
  }

  #startMonaco(Monaco: EditorClass, frame: HTMLIFrameElement): SourceEditor {
    const inside = frame.contentWindow as Window & typeof globalThis;
    const { body, head, documentElement } = inside.document;
    const room = body.appendChild(inside.document.createElement("div"));
    room.style.cssText = `position:fixed;inset:0;--mono:${getComputedStyle(frame).getPropertyValue("--mono")}`;
    head.append(element("style", {}, `.lit-line{background:#ffc40033}${sourceMarks}`));
    this.#applyTheme = () => {
      const palette = palettes[this.#theme];
      documentElement.style.cssText = `${paletteProperties(palette)}color-scheme:${this.#theme};background:${palette.surface}`;
      Monaco.setTheme(this.#theme);
    };
    this.#applyTheme();
    return new Monaco(room, this.#host);
  }
}
