// The editor, and the list of what the compiler has to say of its text.
import { effect } from "@preact/signals-core";
import type { Diagnostic, Language } from "passlens";
import { languageMeant, languageNames } from "../../wasm/api/languages.js";
import type { SourceNote } from "../steps/source-notes.js";
import { button, element } from "../views/common/dom.js";
import { isPhone, PlainEditor } from "../views/editor/plain-editor.js";
import type { EditorHost, SourceEditor } from "../views/editor/source-editor.js";
import { loadMonaco } from "./files.js";
import { byId, showHelp } from "./page.js";
import { isInSight, nameSourcePane } from "./panes.js";
import { enlargement } from "./presentation.js";
import { currentTheme } from "./theme.js";

const mostProblems = 50;

/** It takes text before its editor has loaded, so that the first result need not wait for Monaco. */
export class SourcePane {
  editor?: SourceEditor;
  applyTheme = () => {};
  #text = "";
  #language: Language = "ir";
  /** The line to scroll to once the editor is there and in sight. */
  #wanted?: number;
  #diagnostics: readonly Diagnostic[] = [];
  #notes: readonly SourceNote[] = [];
  readonly #menu = byId<HTMLSelectElement>("language");
  readonly #onLanguage: (language: Language) => void;

  constructor(onLanguage: (language: Language) => void) {
    this.#onLanguage = onLanguage;
    this.#menu.append(...Object.entries(languageNames).map(([language, name]) => new Option(name, language)));
    this.#menu.onchange = () => onLanguage(this.#menu.value as Language);
  }

  async load(host: EditorHost): Promise<void> {
    // The list may scroll, which the keyboard must be able to do.
    byId("problems").tabIndex = 0;
    const monaco = isPhone() ? undefined : await loadMonaco().catch(() => undefined);
    if (monaco) {
      this.applyTheme = () => monaco.Editor.setTheme(currentTheme());
      this.applyTheme();
    }
    this.editor = new (monaco?.Editor ?? PlainEditor)(byId("editor"), host);
    this.editor.setLanguage(this.#language);
    this.editor.open(this.#text);
    this.editor.showNotes(this.#notes);
    this.editor.showDiagnostics(this.#diagnostics);
    effect(() => this.editor?.enlarge(enlargement.value));
    effect(() => {
      if (isInSight("source")) {
        // By then the pane is shown, and has its size.
        queueMicrotask(() => this.#wanted && this.reveal(this.#wanted));
      }
    });
  }

  open(text: string): void {
    this.#text = text;
    this.editor?.open(text);
    this.showProblems([]);
  }

  setLanguage(language: Language): void {
    this.#menu.value = this.#language = language;
    this.editor?.setLanguage(language);
    nameSourcePane(language === "ir" ? "IR" : languageNames[language]);
  }

  showNotes(notes: readonly SourceNote[]): void {
    this.#notes = notes;
    this.editor?.showNotes(notes);
  }

  reveal(line: number): void {
    const editor = byId("source").hidden ? undefined : this.editor;
    this.#wanted = editor ? undefined : line;
    editor?.reveal(line);
  }

  showProblems(diagnostics: readonly Diagnostic[]): void {
    if (diagnostics.length + this.#diagnostics.length === 0) {
      return;
    }
    this.#diagnostics = diagnostics;
    this.editor?.showDiagnostics(diagnostics);
    const items = diagnostics.slice(0, mostProblems).map((diagnostic) => this.#itemFor(diagnostic));
    const rest = diagnostics.length - items.length;
    byId("problems").replaceChildren(...items, ...(rest > 0 ? [element("li", {}, `and ${rest} more`)] : []));
  }

  #itemFor({ severity, message, line, span }: Diagnostic): HTMLElement {
    const link = (label: string, run: () => void) => button(label, run, { className: "link" });
    const meant = languageMeant(message);
    const needsIr = /not (?:LLVM )?IR\b|defines no function/.test(message) && this.#language === "ir";
    return element(
      "li",
      { className: severity },
      element("b", {}, severity),
      " ",
      line > 0 ? link(`line ${line}`, () => this.editor?.reveal(line, true)) : "",
      span?.file ? ` in ${span.file}:${span.line}:` : "",
      ` ${meant ? `${message.split(";")[0]}.` : message} `,
      meant ? link(`Compile it as ${languageNames[meant]}`, () => this.#onLanguage(meant)) : "",
      needsIr && !meant ? link("How to make IR", showHelp) : "",
    );
  }
}
