// The IR editor. Monaco is large, so pages load this module on demand, and it imports only the features that it uses.
import { KeyCode, KeyMod, MarkerSeverity, editor as monaco, Range } from "monaco-editor/editor.js";
import "monaco-editor/features/clipboard/register.js";
import "monaco-editor/features/codicon/register.js";
import "monaco-editor/features/comment/register.js";
import "monaco-editor/features/find/register.js";
import "monaco-editor/features/folding/register.js";
import "monaco-editor/features/gotoSymbol/register.js";
import "monaco-editor/editor/contrib/gotoSymbol/browser/goToCommands.js";
import "monaco-editor/features/hover/register.js";
import "monaco-editor/features/linesOperations/register.js";
import "monaco-editor/editor/contrib/suggest/browser/suggestController.js";
import "monaco-editor/features/toggleTabFocusMode/register.js";
import "monaco-editor/features/wordOperations/register.js";
import { type Diagnostic, textBeforeColumn } from "passlens";
import { languageId, registerLanguage, registerServices } from "./editor-language.js";
import { foldingRanges } from "./folding.js";
import type { EditorHost, SourceEditor } from "./plain-editor.js";

globalThis.MonacoEnvironment = {
  getWorker: () => new Worker(new URL("./editor-worker.ts", import.meta.url), { type: "module" }),
};
registerLanguage();

const severities = { error: MarkerSeverity.Error, warning: MarkerSeverity.Warning, note: MarkerSeverity.Info };

const mostLitLines = 2000;

/** A window has one, since Monaco's services and theme are its window's. */
export class Editor implements SourceEditor {
  readonly #editor: monaco.IStandaloneCodeEditor;
  readonly #litLines: monaco.IEditorDecorationsCollection;
  #model = monaco.createModel("", languageId);

  constructor(room: HTMLElement, host: EditorHost) {
    const { onEdit, onPoint, onSelect } = host;
    registerServices(host);
    room.replaceChildren();
    this.#editor = monaco.create(room, {
      model: this.#model,
      ariaLabel: "LLVM IR",
      // Pairing brackets parses the whole text at once, which stalls the page on a large module.
      bracketPairColorization: { enabled: false },
      matchBrackets: "never",
      automaticLayout: true,
      fixedOverflowWidgets: true,
      foldingImportsByDefault: true,
      foldingMaximumRegions: 65000,
      acceptSuggestionOnEnter: "off",
      quickSuggestions: { other: true, comments: false, strings: false },
      wordBasedSuggestions: "off",
      // Tab leaves the editor, as it does any other control, unless it takes a suggestion.
      tabFocusMode: true,
      fontFamily: getComputedStyle(room).getPropertyValue("--mono"),
      fontSize: 12.5,
      lineHeight: 19,
      lineNumbersMinChars: 3,
      lineDecorationsWidth: 0,
      minimap: { enabled: false },
      guides: { indentation: false },
      hideCursorInOverviewRuler: true,
      overviewRulerBorder: false,
      padding: { top: 8, bottom: 8 },
      renderFinalNewline: "on",
      renderWhitespace: "none",
      renderLineHighlight: "none",
      scrollBeyondLastLine: false,
      scrollbar: {
        useShadows: false,
        alwaysConsumeMouseWheel: false,
        verticalScrollbarSize: 9,
        horizontalScrollbarSize: 9,
      },
    });
    this.#litLines = this.#editor.createDecorationsCollection();
    this.#editor.onDidChangeModelContent(() => onEdit(this.#model.getValue()));
    this.#editor.onMouseMove(({ target }) => onPoint(target.position?.lineNumber ?? 0));
    // Monaco's own event comes after the next view's `pointerover`, and would put out what that lit.
    room.addEventListener("pointerleave", () => onPoint(0));
    room.addEventListener("pointerover", (event) => event.stopPropagation());
    this.#editor.onDidChangeCursorPosition(({ position, reason, source }) => {
      if (source === "keyboard" && reason === monaco.CursorChangeReason.Explicit) {
        onPoint(position.lineNumber);
      }
    });
    this.#editor.onMouseUp(({ target }) => {
      if (target.type === monaco.MouseTargetType.GUTTER_LINE_NUMBERS) {
        onSelect(target.position.lineNumber);
      }
    });
    this.#editor.onDidPaste(({ range }) => this.#foldNoise(range));
    this.#editor.addAction({
      id: "history",
      label: "Show this line's history",
      keybindings: [KeyMod.CtrlCmd | KeyCode.Enter],
      run: (editor) => onSelect(editor.getPosition()?.lineNumber ?? 0),
    });
  }

  static setTheme(name: "light" | "dark"): void {
    monaco.setTheme(name);
  }

  open(text: string): void {
    const old = this.#model;
    this.#model = monaco.createModel(text, languageId);
    this.#model.updateOptions({
      tabSize: 2,
      bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
    });
    this.#editor.setModel(this.#model);
    old.dispose();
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

  light(lines: Iterable<number>): void {
    const options = { isWholeLine: true, className: "lit-line" };
    this.#litLines.set(
      [...lines].slice(0, mostLitLines).map((line) => ({ range: new Range(line, 1, line, 1), options })),
    );
  }

  reveal(line: number, takesFocus = false): void {
    this.#editor.revealRangeNearTopIfOutsideViewport(new Range(line, 1, line, 1), monaco.ScrollType.Immediate);
    if (takesFocus) {
      this.#editor.setPosition({ lineNumber: line, column: 1 });
      this.#editor.focus();
    }
  }

  /** Monaco folds it by itself only in a text that is opened. */
  #foldNoise({ startLineNumber, endLineNumber }: Range): void {
    const selectionLines = foldingRanges(this.#model.getLinesContent())
      .filter(({ start, end, isNoise }) => isNoise && start >= startLineNumber && end <= endLineNumber)
      .map(({ start }) => start - 1);
    if (selectionLines.length > 0) {
      this.#editor.trigger("paste", "editor.fold", { selectionLines, levels: 1 });
    }
  }
}
