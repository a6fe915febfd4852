// The editor, and the list of what the compiler has to say of its text.
import type { Diagnostic } from "passlens";
import { button, element } from "../views/common/dom.js";
import { type EditorHost, isPhone, PlainEditor, type SourceEditor } from "../views/editor/plain-editor.js";
import { byId, showHelp } from "./page.js";
import { currentTheme } from "./theme.js";

const mostProblems = 50;

/** It takes text before its editor has loaded, so that the first result need not wait for Monaco. */
export class SourcePane {
  editor?: SourceEditor;
  applyTheme = () => {};
  #text = "";
  #line = 1;
  #diagnostics: readonly Diagnostic[] = [];

  async load(host: EditorHost): Promise<void> {
    // The list may scroll, which the keyboard must be able to do.
    byId("problems").tabIndex = 0;
    const monaco = isPhone() ? undefined : await import("../views/editor/editor.js").catch(() => undefined);
    if (monaco) {
      this.applyTheme = () => monaco.Editor.setTheme(currentTheme());
      this.applyTheme();
    }
    this.editor = new (monaco?.Editor ?? PlainEditor)(byId("editor"), host);
    this.editor.open(this.#text);
    this.editor.showDiagnostics(this.#diagnostics);
    this.editor.reveal(this.#line);
  }

  open(text: string): void {
    this.#text = text;
    this.editor?.open(text);
    this.showProblems([]);
  }

  reveal(line: number): void {
    this.#line = line;
    this.editor?.reveal(line);
  }

  showProblems(diagnostics: readonly Diagnostic[]): void {
    this.#diagnostics = diagnostics;
    this.editor?.showDiagnostics(diagnostics);
    const items = diagnostics
      .slice(0, mostProblems)
      .map(({ severity, message, line }) =>
        element(
          "li",
          { className: severity },
          element("b", {}, severity),
          " ",
          line > 0 ? button(`line ${line}`, () => this.editor?.reveal(line, true), { className: "link" }) : "",
          ` ${message} `,
          /not (?:LLVM )?IR\b|defines no function/.test(message)
            ? button("How to make IR", showHelp, { className: "link" })
            : "",
        ),
      );
    const rest = diagnostics.length - items.length;
    byId("problems").replaceChildren(...items, ...(rest > 0 ? [element("li", {}, `and ${rest} more`)] : []));
  }
}
