// What a banner says, in the spellings of both pass managers since LLVM 12.
import { type FoundBanner, findBanners } from "./recognize.js";

export type Outcome = "printed" | "unchanged" | "filtered" | "ignored" | "invalidated";

/** What a pass ran on. A bare name is a function's, or in LLVM 15 to 17 a loop's. */
export type Subject =
  | { kind: "unnamed" | "module" }
  | { kind: "name" | "function"; name: string }
  | { kind: "cycle"; list: string }
  | { kind: "loop"; name?: string; header?: string };

export interface Banner {
  /** Where its line starts, and where what follows it does. */
  start: number;
  end: number;
  moment: "start" | "before" | "after";
  pass: string;
  subject: Subject;
  outcome: Outcome;
  /** From LLVM 17 on, those of -print-after are comments, and those of -print-changed are not. */
  isComment: boolean;
}

const endings: [RegExp, Outcome][] = [
  [/ omitted because no change$/, "unchanged"],
  [/ filtered out$/i, "filtered"],
  [/ ignored$/, "ignored"],
  [/ (?:invalidated|\(invalidated\))$/, "invalidated"],
];

/** LLVM 12, and the older pass manager with -print-module-scope, name the subject in parentheses, often after the stars. */
const aside = String.raw`\((?:(module)|(function|loop|scc): (.*))\)`;
const asideWithin = new RegExp(` ${aside}$`);
const asideAfter = new RegExp(`:?( invalidated:)?(?: +${aside}(?=\\r?$))?`, "my");

function readAside(module?: string, kind?: string, name = ""): Subject {
  if (kind === "scc") {
    return { kind: "cycle", list: name.replace(/^\((.*)\)$/, "$1") };
  }
  if (kind === "loop") {
    return { kind, header: name.slice(1) };
  }
  return kind ? { kind: "function", name } : { kind: module ? "module" : "unnamed" };
}

function readSubject(words: string): Subject {
  if (words === "[module]") {
    return { kind: "module" };
  }
  if (words.startsWith("(") && words.endsWith(")")) {
    return { kind: "cycle", list: words.slice(1, -1) };
  }
  const inFunction = words.startsWith("loop %") ? words.indexOf(" in function ") : -1;
  if (inFunction >= 0) {
    return { kind: "loop", name: words.slice(inFunction + " in function ".length) };
  }
  return /^(?:(?:Parallel )?Loop at depth \d|<unnamed loop>$)/.test(words)
    ? { kind: "loop", header: /%([^%]*)<header>/.exec(words)?.[1] }
    : { kind: "name", name: words };
}

function splitWords(words: string, prefix: string): Pick<Banner, "pass" | "subject"> {
  const within = words.endsWith(")") && asideWithin.exec(words);
  if (within) {
    return { pass: words.slice(0, within.index), subject: readAside(within[1], within[2], within[3]) };
  }
  // The older pass manager's names are phrases, which may hold an "on", and end in the pass's flag.
  const flag = /(?<! on) \([-\w]+\)(?= on |$)/.exec(words);
  const on = prefix.endsWith("# ") ? -1 : words.indexOf(" on ", flag?.index);
  return on < 0
    ? { pass: words, subject: { kind: "unnamed" } }
    : { pass: words.slice(0, on), subject: readSubject(words.slice(on + " on ".length)) };
}

function readBanner(text: string, { prefix, start, end, opening, words: all }: FoundBanner): Banner {
  const [ending, said = "printed"] = endings.find(([pattern]) => pattern.test(all)) ?? [];
  const words = ending ? all.replace(ending, "") : all;
  const isCrash = opening.startsWith("Dump of");
  const { pass, subject } = splitWords(isCrash ? words.replace(/ Started$/, "") : words, prefix);
  asideAfter.lastIndex = end;
  const [after = "", invalidated, ...named] = asideAfter.exec(text) ?? [];
  return {
    start: start - prefix.length,
    end: end + after.length,
    moment: opening.endsWith("Start") ? "start" : isCrash || opening.endsWith("Before") ? "before" : "after",
    // With -print-after-pass-number, the pass's number comes first.
    pass: pass.replace(/^\d+-(?=\w)/, ""),
    subject: opening.endsWith("Start")
      ? { kind: "module" }
      : subject.kind === "unnamed"
        ? readAside(...named)
        : subject,
    outcome: invalidated ? "invalidated" : said,
    isComment: prefix.endsWith("; "),
  };
}

export function readBanners(text: string): Banner[] {
  return Array.from(findBanners(text), (found) => readBanner(text, found));
}
