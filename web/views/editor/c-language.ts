// Teaches Monaco C and CUDA C, with the tokens and colours of the other views.
import { languages } from "monaco-editor/editor.js";
import { tokenizeC } from "passlens/render";
import { monacoTokens } from "./editor-language.js";

export const cLanguageId = "c";

function lineState(): languages.IState {
  const state = { clone: () => state, equals: (other: languages.IState) => other === state };
  return state;
}

export function registerC(): void {
  languages.register({ id: cLanguageId });
  languages.setLanguageConfiguration(cLanguageId, {
    comments: { lineComment: "//", blockComment: ["/*", "*/"] },
    brackets: [
      ["{", "}"],
      ["[", "]"],
      ["(", ")"],
    ],
    indentationRules: { increaseIndentPattern: /\{[^}"']*$/, decreaseIndentPattern: /^\s*\}/ },
  });
  const [inCode, inComment] = [lineState(), lineState()];
  languages.setTokensProvider(cLanguageId, {
    getInitialState: () => inCode,
    tokenize(line, state) {
      const { tokens, endsInComment } = tokenizeC(line, state === inComment);
      return { tokens: monacoTokens(tokens), endState: endsInComment ? inComment : inCode };
    },
  });
}
