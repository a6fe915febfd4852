import type { Source } from "./types.js";

/** Windows PowerShell's `>` writes UTF-16. Without a byte order mark, it shows as a zero beside each ASCII byte. */
function utf16Encoding([first, second, third, fourth]: Uint8Array): string | undefined {
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0 && third > 0 && fourth === 0)) {
    return "utf-16le";
  }
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0 && third === 0 && fourth > 0)) {
    return "utf-16be";
  }
  return undefined;
}

/** The compiler refuses more, so a host need not read or copy much past this. */
export const largestInput = 64 << 20;

const [lineFeed, carriageReturn] = [10, 13];

/** The source as the compiler reads it, and as diagnostics count it: UTF-8 lines with no byte order mark. */
export function sourceBytes(source: Source): Uint8Array {
  if (typeof source === "string") {
    return sourceBytes(new TextEncoder().encode(source.slice(0, largestInput + 1)));
  }
  if (source.length > largestInput) {
    return source.subarray(0, largestInput + 1);
  }
  const encoding = utf16Encoding(source);
  if (encoding) {
    return new TextEncoder().encode(new TextDecoder(encoding).decode(source));
  }
  if (!source.includes(lineFeed) && source.includes(carriageReturn)) {
    return sourceBytes(source.map((byte) => (byte === carriageReturn ? lineFeed : byte)));
  }
  return source[0] === 0xef && source[1] === 0xbb && source[2] === 0xbf ? source.subarray(3) : source;
}

/** The part of a line that comes before a diagnostic's column, which counts characters and not UTF-16 units. */
export function textBeforeColumn(line: string, column: number): string {
  return [...line.slice(0, 2 * column)].slice(0, Math.max(column - 1, 0)).join("");
}
