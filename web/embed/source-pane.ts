// An embed's IR: a listing until someone edits, and then an editor. Monaco's styles, theme and keys are page-wide, so
// it gets a blank frame to itself. A phone, or a page that refuses Monaco, gets a text area.
import type { Diagnostic } from "passlens";
import { palettes } from "passlens/render";
import { button, element, toolbar } from "../views/common/dom.js";
import { type EditorHost, isPhone, PlainEditor, type SourceEditor } from "../views/editor/plain-editor.js";
import { Listing } from "../views/listing/listing.js";
import type { EditorClass } from "./editor-frame.js";
import { files, startWorker } from "./files.js";
import type { Theme } from "./theme.js";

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

export class SourcePane {
  readonly element: HTMLElement;
  readonly #listing = new Listing("LLVM IR");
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
    const heading = toolbar(element("h3", { className: "spacer" }, "LLVM IR"), this.#reset, this.#edit);
    this.element = element("div", { className: "view" }, heading, this.#listing.element, this.#room);
    // The page cannot see that these come from a text area, and would take them for its shortcuts.
    for (const name of ["keydown", "keypress", "keyup"]) {
      this.#room.addEventListener(name, (event) => event.stopPropagation());
    }
  }

  show(text: string, isEdited: boolean): void {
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

  light(lines: Iterable<number>): void {
    this.#editor?.light(lines);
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

  #list(): void {
    const lines = (this.#text ?? "").trimEnd().split(/\r?\n/);
    this.#listing.show(
      lines.map((text, index) => ({ text, line: index + 1 })),
      { language: "ir" },
    );
  }

  async #openEditor(): Promise<void> {
    this.#edit.disabled = true;
    const frame = element("iframe", { title: "LLVM IR editor" });
    const loading = isPhone() ? undefined : loadMonaco(frame);
    this.#room.replaceChildren(loading ? frame : "");
    const Monaco = await loading;
    this.#room.hidden = false;
    this.#listing.element.hidden = this.#edit.hidden = true;
    this.#editor = Monaco ? this.#startMonaco(Monaco, frame) : new PlainEditor(this.#room, this.#host);
    this.#editor.open(this.#text ?? "");
    this.#editor.showDiagnostics(this.#diagnostics);
    this.#editor.reveal(this.#line, true);
  }

  #startMonaco(Monaco: EditorClass, frame: HTMLIFrameElement): SourceEditor {
    const inside = frame.contentWindow as Window & typeof globalThis;
    const { body, head, documentElement } = inside.document;
    const room = body.appendChild(inside.document.createElement("div"));
    inside.MonacoEnvironment = { getWorker: () => startWorker(files.editorWorker) };
    room.style.cssText = `position:fixed;inset:0;--mono:${getComputedStyle(frame).getPropertyValue("--mono")}`;
    head.append(element("style", {}, ".lit-line{background:#ffc40033}"));
    this.#applyTheme = () => {
      documentElement.style.cssText = `color-scheme:${this.#theme};background:${palettes[this.#theme].surface}`;
      Monaco.setTheme(this.#theme);
    };
    this.#applyTheme();
    return new Monaco(room, this.#host);
  }
}
