// Tells a log of LLVM's passes from IR. Hosts hold this alone until they meet one.

/** The longest string of any JavaScript engine is a little longer. */
export const largestLog = 500 << 20;

/** Other output may stand before a banner on its line. */
const longestPrefix = 200;
const banner =
  /\*\*\* (IR Dump At Start|IR Dump (?:Before|After|At)|IR Pass|IR Deleted After|Dump of (?:Module )?IR Before Last Pass):?( .*?)? \*\*\*/y;

export interface FoundBanner {
  /** What stands before it on its line. */
  prefix: string;
  start: number;
  end: number;
  /** Such as "IR Dump After", and the rest of its words. */
  opening: string;
  words: string;
}

export function endOfLine(text: string, position: number): number {
  const end = text.indexOf("\n", position);
  return end < 0 ? text.length : end;
}

export function* findBanners(text: string): Generator<FoundBanner> {
  for (let start = text.indexOf("*** "); start >= 0; start = text.indexOf("*** ", endOfLine(text, start))) {
    banner.lastIndex = start;
    const [whole, opening, words = ""] = banner.exec(text) ?? [];
    const near = text.slice(Math.max(start - longestPrefix, 0), start);
    const prefix = near.slice(near.lastIndexOf("\n") + 1);
    // A quotation mark opens a program's own string, and MLIR's banners are comments of its own kind.
    if (whole && prefix.length < longestPrefix && !/"|^\s*\/\//.test(prefix)) {
      yield { prefix, start, end: start + whole.length, opening, words: words.slice(1) };
    }
  }
}

/** Whether a text is what -fsave-optimization-record writes. */
export function areRecords(text: string): boolean {
  return /^\s*--- !\w+\r?\nPass:/.test(text.slice(0, 200));
}

/** A log has two banners or more, or one before what is never a module: machine code, a loop or a difference. */
export function isLog(text: string): boolean {
  const [first, second] = findBanners(text);
  const start = first ? text.slice(first.end, first.end + 1000) : "";
  return second !== undefined || /^(?:[-+ ]?# Machine code for|; Preheader:|; Exit blocks|[-+] {2}\S)/m.test(start);
}
