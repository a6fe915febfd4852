// Sorts the files that are opened together: one is the document, and others may stand beside it.
import { languageOfFile } from "../../wasm/api/languages.js";
import { isInC, type Reading } from "../state/reading.js";

const header = /\.(?:h|cuh|inc|def)$/i;
const forOtherCompilers = /\.(?:cpp|cc|cxx|hpp|rs)$/i;

export function needsOtherCompiler(name: string): boolean {
  return forOtherCompilers.test(name);
}

function isSourceFile(name: string): boolean {
  return header.test(name) || needsOtherCompiler(name) || languageOfFile(name) !== "ir";
}

/** C takes headers, and IR the source that it was made from. */
function standsBeside(document: Pick<Reading, "language">, name: string): boolean {
  return isInC(document) ? header.test(name) : isSourceFile(name);
}

/** With no document among them, they are for the one that is open. `wanted` is the source that its IR names, if any. */
export function sortFiles(files: readonly File[], open: Reading, wanted: string | undefined) {
  const isAsked = ({ name }: File) => (isInC(open) ? header.test(name) : name === wanted && needsOtherCompiler(name));
  if (files.every(isAsked)) {
    return { beside: files, leftOut: [] };
  }
  const rank = ({ name }: File) => (!isSourceFile(name) ? 0 : header.test(name) || needsOtherCompiler(name) ? 2 : 1);
  const [main, ...others] = files.toSorted((left, right) => rank(left) - rank(right));
  const beside = others.filter(({ name }) => standsBeside({ language: languageOfFile(main.name) }, name));
  return { main, beside, leftOut: others.filter((file) => !beside.includes(file)) };
}
