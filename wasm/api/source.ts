import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { Source } from "./types.js";

/** The compiler refuses more, so a host need not read or copy much past this. */
export const largestInput = 64 << 20;

/** The source as the compiler reads it, and as diagnostics count its lines. Bytes are UTF-8 unless a mark says UTF-16. */
export function sourceText(source: Source): string {
  const text = typeof source === "string" ? source.replace(/^\ufeff/, "") : legacyHookDecode(source);
  return text.includes("\n") ? text : text.replaceAll("\r", "\n");
}

/** What is too large is not decoded: the compiler refuses it by its length alone. */
export function sourceBytes(source: Source): Uint8Array {
  if (source.length > largestInput) {
    return new Uint8Array(largestInput + 1);
  }
  // `encode` takes three times as long in Chromium, which is most of the cost of an edit to a large module.
  const text = sourceText(source);
  const room = new Uint8Array(3 * text.length);
  return room.subarray(0, new TextEncoder().encodeInto(text, room).written);
}

/** A string of C holds the file's own bytes, so those that are not UTF-8 stay as they are. */
export function cBytes(source: Source): Uint8Array {
  const isUnmarked = typeof source !== "string" && source.length <= largestInput && !(source[0] >= 0xef);
  return isUnmarked && source.includes(0x0a) ? source : sourceBytes(source);
}
