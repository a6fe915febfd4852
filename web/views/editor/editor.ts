// The editor. Monaco is large, so pages load this module on demand, and it imports only the features that it uses. None
// of those needs Monaco's worker, so there is none.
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
import type { Diagnostic, Language } from "passlens";
import { languageNames } from "../../../wasm/api/languages.js";
import type { SourceNote } from "../../steps/source-notes.js";
import type { Lit } from "../../steps/subject.js";
import { cLanguageId, registerC } from "./c-language.js";
import { languageId, registerLanguage, registerServices } from "./editor-language.js";
import { foldingRanges } from "./folding.js";
import { type EditorHost, placeholders, type SourceEditor, stretchOf } from "./source-editor.js";
import { columnOf, decorationsFor, rangeOf } from "./source-marks.js";

registerLanguage();
registerC();

const severities = { error: MarkerSeverity.Error, warning: MarkerSeverity.Warning, note: MarkerSeverity.Info };

const mostLitLines = 2000;
const type = { fontSize: 12, lineHeight: 18 };

/** A window has one, since Monaco's services and theme are its window's. */
export class Editor implements SourceEditor {
  readonly #editor: monaco.IStandaloneCodeEditor;
  readonly #litLines: monaco.IEditorDecorationsCollection;
  readonly #notes: monaco.IEditorDecorationsCollection;
  #model = monaco.createModel("", languageId);
  /** The words of the notes, as they were last shown. */
  #noteWords = "";

  constructor(room: HTMLElement, host: EditorHost) {
    const { onEdit, onPoint, onSelect, onCaret } = host;
    registerServices(host);
    room.replaceChildren();
    this.#editor = monaco.create(room, {
      model: this.#model,
      ariaLabel: languageNames.ir,
      // Pairing brackets parses the whole text at once, which stalls the page on a large module.
      ...{ "bracketPairColorization.enabled": false },
      matchBrackets: "never",
      // What is typed line by line gives just that text.
      autoClosingBrackets: "never",
      autoIndent: "full",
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
      ...type,
      lineNumbersMinChars: 3,
      lineDecorationsWidth: 0,
      // C is wrapped, so that the notes on its lines can be read in a narrow pane.
      wrappingIndent: "indent",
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
        verticalScrollbarSize: 7,
        horizontalScrollbarSize: 7,
      },
    });
    this.#litLines = this.#editor.createDecorationsCollection();
    this.#notes = this.#editor.createDecorationsCollection();
    this.#editor.onDidChangeModelContent(() => {
      onEdit(this.#model.getValue());
      this.#showPlaceholder();
    });
    this.#editor.onMouseMove((event) => onPoint(event.target.position?.lineNumber ?? 0, this.#columnUnder(event)));
    // Monaco's own event comes after the next view's `pointerover`, and would put out what that lit.
    room.addEventListener("pointerleave", () => onPoint(0));
    room.addEventListener("pointerover", (event) => event.stopPropagation());
    this.#editor.onDidChangeCursorPosition(({ position, reason, source }) => {
      if (source === "keyboard" && reason === monaco.CursorChangeReason.Explicit) {
        const isOnText =
          this.#isC && /\S/.test(this.#model.getLineContent(position.lineNumber)[position.column - 1] ?? "");
        onPoint(position.lineNumber, isOnText ? columnOf(this.#model, position) : 0);
        this.#tellCaret(onCaret);
      }
    });
    this.#editor.onMouseUp(({ target }) => {
      if (target.type === monaco.MouseTargetType.GUTTER_LINE_NUMBERS) {
        onSelect(target.position.lineNumber);
      } else if ([monaco.MouseTargetType.CONTENT_TEXT, monaco.MouseTargetType.CONTENT_EMPTY].includes(target.type)) {
        this.#tellCaret(onCaret);
      }
    });
    this.#editor.onDidPaste(({ range }) => this.#isC || this.#foldNoise(range));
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
    this.#model = monaco.createModel(text, old.getLanguageId());
    this.#model.updateOptions({
      tabSize: 2,
      bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
    });
    this.#editor.setModel(this.#model);
    this.#noteWords = "";
    this.#showPlaceholder();
    old.dispose();
  }

  setLanguage(language: Language): void {
    monaco.setModelLanguage(this.#model, language === "ir" ? languageId : cLanguageId);
    this.#editor.updateOptions({ ariaLabel: languageNames[language], wordWrap: language === "ir" ? "off" : "on" });
    this.#editor.getContainerDomNode().style.setProperty("--placeholder", JSON.stringify(placeholders[language] ?? ""));
  }

  enlarge(factor: number): void {
    this.#editor.updateOptions({ fontSize: type.fontSize * factor, lineHeight: Math.round(type.lineHeight * factor) });
  }

  showDiagnostics(diagnostics: readonly Diagnostic[]): void {
    const markers = diagnostics
      .filter(({ line }) => line > 0)
      .map(({ severity, message, line, column, span }) => {
        if (span && !span.file) {
          return { ...rangeOf(this.#model, span), message, severity: severities[severity] };
        }
        const lineNumber = Math.min(line, this.#model.getLineCount());
        const [start, end] = stretchOf(this.#model.getLineContent(lineNumber), { column });
        return { ...new Range(lineNumber, start + 1, lineNumber, end + 1), message, severity: severities[severity] };
      });
    monaco.setModelMarkers(this.#model, languageId, markers);
  }

  /** Notes that have only moved with their lines are left alone, since new ones have the whole editor drawn again. */
  showNotes(notes: readonly SourceNote[]): void {
    const decorations = decorationsFor(this.#model, notes, this.#isC);
    const words = JSON.stringify(decorations.map(({ options }) => options));
    const ranges = this.#notes.getRanges();
    if (words !== this.#noteWords || decorations.some(({ range }, index) => !ranges[index]?.equalsRange(range))) {
      this.#noteWords = words;
      this.#notes.set(decorations);
    }
  }

  light(lit: Lit | undefined): void {
    const spans = this.#isC ? (lit?.spans ?? []) : [];
    const ranges = spans.slice(0, mostLitLines).map((span) => rangeOf(this.#model, span));
    // Their colour lets the background through, so none may lie on another.
    const outermost = ranges.filter((range, index) =>
      ranges.every((other, at) => !other.containsRange(range) || (at >= index && other.equalsRange(range))),
    );
    const lines = this.#isC ? [lit?.ownLine].flatMap((line) => line || []) : [...(lit?.lines ?? [])];
    const wholeLine = { isWholeLine: true, className: "lit-line" };
    this.#litLines.set([
      ...lines.slice(0, mostLitLines).map((line) => ({ range: new Range(line, 1, line, 1), options: wholeLine })),
      ...outermost.map((range) => ({ range, options: { className: "lit-span" } })),
    ]);
  }

  reveal(line: number, takesFocus = false): void {
    // It may just have come into sight, and not yet know its size.
    this.#editor.layout();
    this.#editor.revealRangeNearTopIfOutsideViewport(new Range(line, 1, line, 1), monaco.ScrollType.Immediate);
    if (takesFocus) {
      this.#editor.setPosition({ lineNumber: line, column: 1 });
      this.#editor.focus();
    }
  }

  get #isC(): boolean {
    return this.#model.getLanguageId() === cLanguageId;
  }

  #showPlaceholder(): void {
    this.#editor.getContainerDomNode().classList.toggle("blank", this.#model.getValueLength() === 0);
  }

  #tellCaret(onCaret: EditorHost["onCaret"]): void {
    const selection = this.#editor.getSelection();
    if (selection?.isEmpty()) {
      onCaret?.(selection.startLineNumber);
    }
  }

  /** 0 unless the pointer is on a character of C. Monaco gives the nearest gap, which may be the one after it. */
  #columnUnder({ target, event }: monaco.IEditorMouseEvent): number {
    if (!this.#isC || target.type !== monaco.MouseTargetType.CONTENT_TEXT) {
      return 0;
    }
    const edge = this.#editor.getDomNode()?.getBoundingClientRect().left ?? 0;
    const gap = edge + (this.#editor.getScrolledVisiblePosition(target.position)?.left ?? 0);
    const position = target.position.delta(0, event.browserEvent.clientX < gap ? -1 : 0);
    const { lineNumber, column } = position;
    const isInCode =
      column >= this.#model.getLineFirstNonWhitespaceColumn(lineNumber) &&
      column < this.#model.getLineMaxColumn(lineNumber);
    return isInCode ? columnOf(this.#model, position) : 0;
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
