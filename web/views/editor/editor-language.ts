// Teaches Monaco LLVM IR, with the tokens and colours of the other views.
import { editor, languages, type Position, Range } from "monaco-editor/editor.js";
import { palettes, type Token, tokenize } from "passlens/render";
import { foldingRanges } from "./folding.js";
import { instructionHelp, keywordHelp } from "./ir-help.js";
import { NameIndex, namePattern } from "./name-index.js";
import type { EditorHost } from "./source-editor.js";

export const languageId = "llvm";
const wordPattern = new RegExp(`[%@]${namePattern}|[!#]?[-\\w$.]+`, "g");

export function monacoTokens(tokens: readonly Token[]): languages.IToken[] {
  let end = 0;
  return tokens.map(({ kind, text }) => {
    end += text.length;
    return { startIndex: end - text.length, scopes: kind };
  });
}

export function registerLanguage(): void {
  languages.register({ id: languageId });
  languages.setLanguageConfiguration(languageId, {
    comments: { lineComment: ";" },
    wordPattern: /[%@!#]?[-\w$.]+/,
    // A label and a function's closing brace stand at the margin.
    indentationRules: {
      increaseIndentPattern: /(?:\{|^\s*[-\w$.]+:)\s*(?:;.*)?$/,
      decreaseIndentPattern: /^\s*(?:\}|[-\w$.]+:)/,
    },
  });
  const stateless: languages.IState = { clone: () => stateless, equals: () => true };
  languages.setTokensProvider(languageId, {
    getInitialState: () => stateless,
    tokenize: (line) => ({ tokens: monacoTokens(tokenize(line, "ir")), endState: stateless }),
  });
  for (const [name, palette] of Object.entries(palettes)) {
    editor.defineTheme(name, {
      base: name === "dark" ? "vs-dark" : "vs",
      inherit: true,
      rules: Object.entries(palette).map(([token, foreground]) => ({ token, foreground })),
      colors: {
        "editor.background": palette.surface,
        "editor.foreground": palette.plain,
        "editorLineNumber.foreground": palette.comment,
        "editor.foldBackground": palette.heading,
        "editorLineNumber.activeForeground": palette.plain,
        "scrollbarSlider.background": `${palette.border}90`,
        "scrollbarSlider.hoverBackground": palette.border,
      },
    });
  }
}

const indices = new WeakMap<editor.ITextModel, { version: number; index: NameIndex }>();

function indexOf(model: editor.ITextModel): NameIndex {
  const version = model.getVersionId();
  const known = indices.get(model);
  const index = known?.version === version ? known.index : new NameIndex(model.getLinesContent());
  indices.set(model, { version, index });
  return index;
}

function wordAt(model: editor.ITextModel, { lineNumber, column }: Position) {
  for (const { 0: word, index } of model.getLineContent(lineNumber).matchAll(wordPattern)) {
    if (index < column && column <= index + word.length + 1) {
      return { word, range: new Range(lineNumber, index + 1, lineNumber, index + word.length + 1) };
    }
  }
  return undefined;
}

/** Hovers are Markdown, in which only a fence longer than any in the text keeps it inert. */
function asCode(text: string) {
  const shown = text.trim().slice(0, 400);
  const fence = "`".repeat(Math.max(2, ...(shown.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return { value: `${fence}${languageId}\n${shown}\n${fence}` };
}

function explain(index: NameIndex, word: string, line: number, { originOf, demangle }: EditorHost) {
  const help =
    instructionHelp.get(word) ??
    keywordHelp.get(word) ??
    (/^i\d+$/.test(word) && `An integer of ${word.slice(1)} bits.`);
  if (help) {
    return [{ value: `**${word}**: ${help}` }];
  }
  const definition = index.definitionOf(word, line);
  const name = word.slice(1).replaceAll('"', "");
  const origin = index.text(line).includes(`!dbg ${word}`) && originOf(line);
  const texts = [
    origin && `; ${origin}`,
    demangle(name) !== name && `; ${demangle(name)}`,
    definition && index.text(definition),
  ];
  return texts.flatMap((text) => (text ? asCode(text) : []));
}

/** Hover help, completion, go to definition and folding. */
export function registerServices(host: EditorHost): void {
  languages.registerHoverProvider(languageId, {
    provideHover(model, position) {
      const found = wordAt(model, position);
      return found && { range: found.range, contents: explain(indexOf(model), found.word, position.lineNumber, host) };
    },
  });
  languages.registerDefinitionProvider(languageId, {
    provideDefinition(model, position) {
      const word = wordAt(model, position)?.word ?? "";
      const line = indexOf(model).definitionOf(word, position.lineNumber);
      const column = line ? Math.max(model.getLineContent(line).indexOf(word), 0) + 1 : 1;
      return line ? { uri: model.uri, range: new Range(line, column, line, column) } : undefined;
    },
  });
  languages.registerCompletionItemProvider(languageId, {
    triggerCharacters: ["%", "@"],
    provideCompletionItems(model, { lineNumber, column }) {
      const [typed = ""] =
        /[%@]?[-\w$.]*$/.exec(model.getLineContent(lineNumber).slice(Math.max(column - 200, 0), column - 1)) ?? [];
      const range = new Range(lineNumber, column - typed.length, lineNumber, column);
      const { Keyword, Variable } = languages.CompletionItemKind;
      if (!/^[%@]/.test(typed)) {
        const words = [...instructionHelp, ...keywordHelp, ...[1, 8, 16, 32, 64].map((bits) => [`i${bits}`, ""])];
        return {
          suggestions: words.map(([label, detail]) => ({ label, detail, insertText: label, kind: Keyword, range })),
        };
      }
      const index = indexOf(model);
      const names = [...index.localsAt(lineNumber), ...index.globals].filter(([name]) => name[0] === typed[0]);
      return {
        suggestions: names.map(([label, line]) => ({
          label,
          detail: `line ${line}`,
          insertText: label,
          kind: Variable,
          range,
        })),
      };
    },
  });
  // Monaco folds ranges of the kind "imports" when it first shows a text.
  languages.registerFoldingRangeProvider(languageId, {
    provideFoldingRanges: (model) =>
      foldingRanges(model.getLinesContent()).map(({ start, end, isNoise }) => ({
        start,
        end,
        kind: isNoise ? languages.FoldingRangeKind.Imports : undefined,
      })),
  });
}
