// Splits a line of LLVM IR, machine IR or assembly into tokens for colouring. It goes by shape and position, with few
// word lists, so that it suits every target and every version of the IR.

export type Language = "ir" | "assembly";

export type TokenKind =
  | "plain"
  | "comment"
  | "string"
  | "label"
  | "opcode"
  | "directive"
  | "keyword"
  | "type"
  | "local"
  | "global"
  | "metadata"
  | "number";

export interface Token {
  kind: TokenKind;
  text: string;
}

type Rule = readonly [RegExp, TokenKind];

const name = String.raw`(?:[-\w$.]+|"[^"]*")`;
const number = /-?(?:0[xXfFdD][KLMHR]?[\da-fA-F]+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)\b/y;

const rules: Record<Language, readonly Rule[]> = {
  ir: [
    [/;.*/y, "comment"],
    [new RegExp(`^${name}:`, "y"), "label"],
    [/c?"[^"]*"?/y, "string"],
    [new RegExp(`%${name}`, "y"), "local"],
    [new RegExp(`[@$]${name}`, "y"), "global"],
    [/[!#][-\w$.]*/y, "metadata"],
    [/(?:i\d+|void|ptr|half|bfloat|float|double|fp128|x86_fp80|ppc_fp128|label|token|metadata)\b/y, "type"],
    [number, "number"],
    [/(?:true|false|null|undef|poison|zeroinitializer)\b/y, "number"],
    [/[a-zA-Z_][\w.]*/y, "keyword"],
  ],
  assembly: [
    [/(?:\/\/|(?<!\S);|(?<!\S)[#@](?=\s|$)).*/y, "comment"],
    [new RegExp(`^${name}:`, "y"), "label"],
    [/"(?:[^"\\]|\\.)*"?/y, "string"],
    [/(?:\.L|\$L)[\w$.]*/y, "label"],
    [/\.[a-z][\w.]*/y, "directive"],
    [/(?:byte|[dqt]?word|tbyte|xmmword|ptr|offset|lsl|lsr|asr|ror|[su]xt[bhwx])\b/y, "type"],
    [/[#$](?=-?\d)/y, "number"],
    [number, "number"],
    [
      /%(?:"[^"]*"|[-\w$.]+)(?::\d+)?|%:\d+|\$?(?:[re]?(?:[a-d]x|[sd]i|[sbi]p)|[a-d][lh]|[sd]il|[sb]pl|(?:xmm|[rwxbhsdqv])\d+[bwd]?|[wx]zr|lr|pc|fp)\b/y,
      "local",
    ],
    [/@?[a-zA-Z_][\w$.]*/y, "global"],
  ],
};

export function tokenize(line: string, language: Language): Token[] {
  const tokens: Token[] = [];
  // The first bare word of a line, or after `=`, is its operation.
  let expectsOpcode = true;
  for (let position = 0; position < line.length; ) {
    let token: Token = { kind: "plain", text: line[position] };
    for (const [pattern, kind] of token.text === " " ? [] : rules[language]) {
      pattern.lastIndex = position;
      const match = pattern.exec(line);
      if (match) {
        token = { kind, text: match[0] };
        break;
      }
    }
    position += token.text.length;
    if (expectsOpcode && token.kind === (language === "ir" ? "keyword" : "global") && !token.text.startsWith("@")) {
      token.kind = "opcode";
      expectsOpcode = /^(?:(?:must|no)?tail|lock|rep)$/.test(token.text);
    } else if (expectsOpcode && language === "assembly" && /^(?:bl|bx|lsl|lsr|asr|ror|[su]xt[bhw])$/.test(token.text)) {
      token.kind = "opcode";
      expectsOpcode = false;
    } else if (token.kind === "directive") {
      expectsOpcode = false;
    }
    const last = tokens.at(-1);
    if (last?.kind === token.kind) {
      last.text += token.text;
    } else {
      tokens.push(token);
    }
  }
  return tokens;
}

/** Text as it must be written in HTML or XML. Characters that XML forbids become the replacement character. */
export function escapeMarkup(text: string): string {
  return text
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}

/** A line as markup, with each token in an element whose class is its kind. */
export function highlight(line: string, language: Language, element: "span" | "tspan" = "span"): string {
  return markupOf(tokenize(line, language), element);
}

export function markupOf(tokens: readonly Token[], element: string): string {
  return tokens
    .map(({ kind, text }) =>
      kind === "plain" ? escapeMarkup(text) : `<${element} class="${kind}">${escapeMarkup(text)}</${element}>`,
    )
    .join("");
}
