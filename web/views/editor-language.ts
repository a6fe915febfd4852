// Teaches Monaco LLVM IR, with the tokens and colours of the other views.
import { editor, languages } from "monaco-editor/editor.js";
import { palettes, tokenize } from "passlens/render";

export const languageId = "llvm";

export function registerLanguage(): void {
  languages.register({ id: languageId });
  languages.setLanguageConfiguration(languageId, {
    comments: { lineComment: ";" },
    brackets: [
      ["{", "}"],
      ["[", "]"],
      ["(", ")"],
    ],
    colorizedBracketPairs: [],
    wordPattern: /[%@!#]?[-\w$.]+/,
  });
  const stateless: languages.IState = { clone: () => stateless, equals: () => true };
  languages.setTokensProvider(languageId, {
    getInitialState: () => stateless,
    tokenize(line) {
      let end = 0;
      const tokens = tokenize(line, "ir").map(({ kind, text }) => {
        end += text.length;
        return { startIndex: end - text.length, scopes: kind };
      });
      return { tokens, endState: stateless };
    },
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
        "editorLineNumber.activeForeground": palette.plain,
      },
    });
  }
}
