// Real modules are mostly library code. This guesses which function its author came to see.
import type { DefinedFunction } from "./types.js";

const libraryName =
  /^(?:_ZN?[KRO]*(?:S[tabsiod]|9__gnu_cxx)|_Z[nd][awl]|_ZN(?:3std|4core|5alloc|9hashbrown)|_ZN\d+_?\$LT\$.*(?:std|core|alloc)\.\.|_R\w*?_(?:3std|4core|5alloc|9hashbrown)|__|_GLOBAL__)/;

/** Higher is likelier. */
function ownership({ name, reach }: DefinedFunction, isRustProgram: boolean): number {
  if (libraryName.test(name) || reach === "borrowed" || (name === "main" && isRustProgram)) {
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

/** Empty if there is none. */
export function chooseFunction(functions: readonly DefinedFunction[]): string {
  const isRustProgram = functions.some(({ name }) => name.includes("lang_start"));
  const scores = functions.map((defined) => ownership(defined, isRustProgram));
  return functions[scores.indexOf(scores.reduce((best, score) => Math.max(best, score), 0))]?.name ?? "";
}
