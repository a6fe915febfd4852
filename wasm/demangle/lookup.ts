// Finds a function by its name in C++ or Rust: with or without scopes, template arguments and parameters.
import { standardNames } from "./codes.js";
import { type SourceName, sourceNameOf } from "./source-name.js";

export { demangle } from "./demangle.js";

/**
 * Is asked about a word that is none of the symbols. Gives the index of the one that it names, or an error's message,
 * or the names among which to suggest one. `kind` is "function" or "kernel".
 */
export type NameLookup = (kind: string, word: string, symbols: string[]) => number | string | string[];

const mostListed = 8;

/** In rising order. An ending leaves out scopes. */
const fits = { none: 0, ending: 1, signatureEnding: 2, whole: 3, signature: 4 };

/** `std::ostream` for `std::basic_ostream<char, std::char_traits<char> >`, and likewise. */
const abbreviations = [...standardNames.values()]
  .filter((name) => name.includes("<"))
  .map((name) => [name.replaceAll(" ", ""), name.slice("basic_".length, name.indexOf("<"))]);

/** Demanglers differ in their spaces and their abbreviations. */
function normalized(text: string): string {
  return abbreviations.reduce((shorter, [long, short]) => shorter.replaceAll(long, short), text.replaceAll(" ", ""));
}

function lastPart(name: string): string {
  return name.slice(name.lastIndexOf(":") + 1);
}

function findFit(word: string, symbol: string, { bare, spell }: SourceName): number {
  const ownName = lastPart(normalized(bare)).replace(/\W.*/, "");
  if (bare !== symbol && !word.includes(ownName)) {
    return fits.none;
  }
  const { full, parameters, qualifiers, signature } = spell();
  if (word === normalized(signature) && signature !== full) {
    return fits.signature;
  }
  const ending = word.startsWith("::") ? word : `::${word}`;
  const rest = parameters + qualifiers;
  let fit = fits.none;
  for (const start of [bare, full]) {
    for (const end of ["", parameters, rest]) {
      const form = `::${normalized(start + end)}`;
      const isSignature = end !== "" && end === rest;
      if (form === ending) {
        fit = Math.max(fit, isSignature ? fits.signature : fits.whole);
      } else if (form.endsWith(ending)) {
        fit = Math.max(fit, isSignature ? fits.signatureEnding : fits.ending);
      }
    }
  }
  return fit;
}

/** A mistyped word may be near a symbol, a name, or a name without its scopes. */
function namesToSuggest(word: string, symbols: string[], names: SourceName[]): string[] {
  if (/^_[ZR]/.test(word)) {
    return symbols;
  }
  return [...new Set(names.map(({ bare }) => (word.includes("::") ? bare : lastPart(bare))))];
}

export const lookUpName: NameLookup = (kind, given, symbols) => {
  const word = normalized(given.replace(/^@/, ""));
  const names = symbols.map(sourceNameOf);
  const found = names.map((name, index) => findFit(word, symbols[index], name));
  const bestFit = found.reduce((best, fit) => Math.max(best, fit), fits.ending);
  const best = [...found.keys()].filter((index) => found[index] === bestFit);
  if (best.length <= 1) {
    return best[0] ?? namesToSuggest(word, symbols, names);
  }
  return [
    `'${given}' names ${best.length} ${kind}s; give the signature or the symbol of one:`,
    ...best.slice(0, mostListed).map((index) => `${names[index].spell().signature}  @${symbols[index]}`),
    ...(best.length > mostListed ? [`and ${best.length - mostListed} more`] : []),
  ].join("\n  ");
};
