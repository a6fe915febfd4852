// Splits C and CUDA C into tokens for colouring. Nothing but a comment reaches from one line to the next.
import { highlight, type Language, markupOf, type Token, type TokenKind } from "./highlight.js";

const words = (list: string) => new RegExp(`(?:${list.replaceAll(" ", "|")})\\b`, "y");

const keywords =
  "if else for while do switch case default break continue return goto sizeof alignof _Alignof alignas _Alignas " +
  "typeof typeof_unqual _Generic static_assert _Static_assert asm __asm__ __attribute__ typedef struct union enum " +
  "static extern inline auto register const constexpr volatile restrict __restrict __restrict__ _Atomic _Noreturn " +
  "thread_local _Thread_local __global__ __device__ __host__ __shared__ __constant__ __forceinline__ __launch_bounds__";
const types =
  "void bool _Bool char short int long float double signed unsigned _Complex _BitInt __int128 FILE va_list dim3 " +
  String.raw`\w+_t (?:u?char|u?short|u?int|u?long|u?longlong|float|double)[2-4]`;

const rules: readonly (readonly [RegExp, TokenKind])[] = [
  [/\/\/.*|\/\*.*?(?:\*\/|$)/sy, "comment"],
  [/#\s*\w+/y, "label"],
  [/(?<=^\s*#\s*include\s*)<[^>]*>/y, "string"],
  [/(?:u8|[LuU])?(?:"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\\w*.??)')/y, "string"],
  [/\.?\d(?:[eEpP][-+]|'?[\w.])*/y, "number"],
  [words("true false NULL nullptr"), "number"],
  [words(keywords), "opcode"],
  [words(types), "type"],
  [words("threadIdx blockIdx blockDim gridDim warpSize"), "local"],
  [/[\p{ID_Start}_$][\p{ID_Continue}$]*(?=\()/uy, "global"],
  [/[\p{ID_Continue}$]+|\s+|->|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|./suy, "plain"],
];

const restOfComment = [[/.*?(?:\*\/|$)/sy, "comment"]] as const;

/** Unlike those of IR, neighbours of one kind stay apart, so that each can be pointed at. */
export function tokenizeC(line: string, startsInComment = false): { tokens: Token[]; endsInComment: boolean } {
  const tokens: Token[] = [];
  let isInComment = startsInComment;
  for (let position = 0; position < line.length; position += tokens[tokens.length - 1].text.length) {
    for (const [pattern, kind] of isInComment ? restOfComment : rules) {
      pattern.lastIndex = position;
      const [text] = pattern.exec(line) ?? [];
      if (text) {
        tokens.push({ kind, text });
        const opens = kind === "comment" && text.startsWith("/*");
        isInComment = isInComment ? !text.endsWith("*/") : opens && !text.slice(2).endsWith("*/");
        break;
      }
    }
  }
  return { tokens, endsInComment: isInComment };
}

/** The tokens of each line. */
export function tokenizeSource(text: string): Token[][] {
  let isInComment = false;
  return text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => {
      const { tokens, endsInComment } = tokenizeC(line, isInComment);
      isInComment = endsInComment;
      return tokens;
    });
}

/** Each line of a whole text as markup. */
export function highlightText(text: string, language: Language | "c"): string[] {
  if (language === "c") {
    return tokenizeSource(text).map((tokens) => markupOf(tokens, "span"));
  }
  const lines = text.trimEnd().split(/\r?\n/);
  return lines.map((line) => highlight(line, language));
}
