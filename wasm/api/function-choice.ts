// Real modules are mostly library code. This guesses which function its author came to see.
import type { DefinedFunction } from "./types.js";

const libraryName =
  /^(?:_ZN?[KRO]*(?:S[tabsiod]|9__gnu_cxx)|_Z[nd][awl]|_ZN(?:3std|4core|5alloc|9hashbrown)|_ZN\d+_?\$LT\$.*(?:std|core|alloc)\.\.|_R\w*?_(?:3std|4core|5alloc|9hashbrown)|__|_GLOBAL__)/;

const leastOwn = 2;

/** Higher is likelier, and from `leastOwn` on it is no library's. */
function ownership({ name, reach, span }: DefinedFunction, isRustProgram: boolean): number {
  if (span?.file || libraryName.test(name) || reach === "borrowed" || (name === "main" && isRustProgram)) {
    return 0;
  }
  if (reach === "shared") {
    return 1;
  }
  // What is local is often a helper of another function, except Rust's `main`.
  if (reach === "local") {
    return isRustProgram && /4main(?:17h|$)/.test(name) ? 3 : 2;
  }
  return name === "main" ? 3 : 4;
}

function ownerships(functions: readonly DefinedFunction[]): number[] {
  const isRustProgram = functions.some(({ name }) => name.includes("lang_start"));
  return functions.map((defined) => ownership(defined, isRustProgram));
}

/** The author's own come first, and otherwise the order stays. */
export function ownFirst(functions: readonly DefinedFunction[]): DefinedFunction[] {
  const scores = ownerships(functions);
  const rank = (index: number) => Math.min(scores[index], leastOwn);
  return [...functions.keys()].sort((left, right) => rank(right) - rank(left)).map((index) => functions[index]);
}

/** Empty if there is none. One that is small beside another of the author's own is taken for a helper. */
export function chooseFunction(functions: readonly DefinedFunction[]): string {
  const owned = ownerships(functions);
  const lengths = functions.map(({ line, lastLine }) => Math.max(lastLine - line, 0) + 1);
  const isCandidate = (index: number) => owned[index] >= leastOwn && functions[index].name !== "main";
  const longest = lengths.reduce((most, length, index) => (isCandidate(index) ? Math.max(most, length) : most), 0);
  const scores = owned.map((score, index) => (score >= leastOwn && 4 * lengths[index] > longest ? score + 3 : score));
  return functions[scores.indexOf(scores.reduce((best, score) => Math.max(best, score), 0))]?.name ?? "";
}
