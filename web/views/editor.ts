// The IR editor. Monaco is large, so pages load this module on demand, and it imports only the features that it uses.
import { MarkerSeverity, editor as monaco, Range } from "monaco-editor/editor.js";
import "monaco-editor/features/bracketMatching/register.js";
import "monaco-editor/features/clipboard/register.js";
import "monaco-editor/features/codicon/register.js";
import "monaco-editor/features/comment/register.js";
import "monaco-editor/features/find/register.js";
import "monaco-editor/features/hover/register.js";
import "monaco-editor/features/linesOperations/register.js";
import "monaco-editor/features/toggleTabFocusMode/register.js";
import "monaco-editor/features/wordOperations/register.js";
import { type Diagnostic, textBeforeColumn } from "passlens";
import { languageId, registerLanguage } from "./editor-language.js";

globalThis.MonacoEnvironment = {
  getWorker: () => new Worker(new URL("./editor-worker.ts", import.meta.url), { type: "module" }),
};
registerLanguage();

const severities = { error: MarkerSeverity.Error, warning: MarkerSeverity.Warning, note: MarkerSeverity.Info };

export interface EditorEvents {
  onEdit(text: string): void;
  /** The line under the pointer or the caret, or 0. */
  onPoint(line: number): void;
}

export class Editor {
  readonly #model: monaco.ITextModel;
  readonly #editor: monaco.IStandaloneCodeEditor;
  readonly #litLine: monaco.IEditorDecorationsCollection;

  constructor(host: HTMLElement, text: string, { onEdit, onPoint }: EditorEvents) {
    this.#model = monaco.createModel(text, languageId);
    this.#model.updateOptions({ tabSize: 2 });
    this.#editor = monaco.create(host, {
      model: this.#model,
      ariaLabel: "LLVM IR",
      autoClosingBrackets: "never",
      automaticLayout: true,
      fixedOverflowWidgets: true,
      fontFamily: getComputedStyle(host).getPropertyValue("--mono"),
      fontSize: 12.5,
      lineHeight: 19,
      lineNumbersMinChars: 4,
      minimap: { enabled: false },
      guides: { indentation: false },
      hideCursorInOverviewRuler: true,
      overviewRulerBorder: false,
      padding: { top: 8, bottom: 8 },
      renderLineHighlight: "none",
      scrollBeyondLastLine: false,
      scrollbar: { useShadows: false, verticalScrollbarSize: 9, horizontalScrollbarSize: 9 },
    });
    this.#litLine = this.#editor.createDecorationsCollection();
    this.#model.onDidChangeContent(() => onEdit(this.#model.getValue()));
    this.#editor.onMouseMove(({ target }) => onPoint(target.position?.lineNumber ?? 0));
    // Monaco's own event comes after the next view's `pointerover`, and would put out what that lit.
    host.addEventListener("pointerleave", () => onPoint(0));
    this.#editor.onDidChangeCursorPosition(
      ({ position }) => this.#editor.hasTextFocus() && onPoint(position.lineNumber),
    );
  }

  static setTheme(name: "light" | "dark"): void {
    monaco.setTheme(name);
  }

  /** Undo brings the old text back. */
  replaceText(text: string): void {
    this.#editor.pushUndoStop();
    this.#editor.executeEdits(null, [{ range: this.#model.getFullModelRange(), text }]);
    this.#editor.pushUndoStop();
    this.#editor.setPosition({ lineNumber: 1, column: 1 });
    this.#editor.setScrollPosition({ scrollTop: 0, scrollLeft: 0 });
  }

  showDiagnostics(diagnostics: readonly Diagnostic[]): void {
    const markers = diagnostics
      .filter(({ line }) => line > 0)
      .map(({ severity, message, line, column }) => {
        const lineNumber = Math.min(line, this.#model.getLineCount());
        const text = this.#model.getLineContent(lineNumber);
        const start = column > 0 ? textBeforeColumn(text, column).length : text.search(/\S|$/);
        const length = column > 0 ? (/^[%@!#]?[-\w$.]+/.exec(text.slice(start))?.[0].length ?? 1) : text.length - start;
        const range = new Range(lineNumber, start + 1, lineNumber, start + 1 + length);
        return { ...range, message, severity: severities[severity] };
      });
    monaco.setModelMarkers(this.#model, languageId, markers);
  }

  light(line: number): void {
    const options = { isWholeLine: true, className: "lit-line" };
    this.#litLine.set(line > 0 ? [{ range: new Range(line, 1, line, 1), options }] : []);
  }

  reveal(line: number): void {
    this.#editor.revealLineInCenterIfOutsideViewport(line);
  }
}
