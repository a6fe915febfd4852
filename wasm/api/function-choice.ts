// Real modules are mostly library code. This guesses which function its author came to see.
import type { Report } from "passlens";
import { SourceIndex } from "../../web/views/editor/source-index.js";

const libraryName =
  /^(?:_ZN?[KRO]*(?:S[tabsiod]|9__gnu_cxx)|_Z[nd][awl]|_ZN(?:3std|4core|5alloc|9hashbrown)|_ZN\d+_?\$LT\$.*(?:std|core|alloc)\.\.|_R\w*?_(?:3std|4core|5alloc|9hashbrown)|__|_GLOBAL__)/;

/** Higher is likelier. */
function ownership(name: string, definition: string, isRustProgram: boolean): number {
  const [head] = definition.split("@");
  if (libraryName.test(name) || /\bavailable_externally\b/.test(head) || (name === "main" && isRustProgram)) {
    return 0;
  }
  if (/\b(?:linkonce|weak)(?:_odr)?\b/.test(head)) {
    return 1;
  }
  // What is internal is often inlined and deleted, except Rust's `main`, whose address is taken.
  if (/\b(?:internal|private)\b/.test(head)) {
    return isRustProgram && /4main(?:17h|$)/.test(name) ? 3 : 2;
  }
  return name === "main" ? 3 : 4;
}

export function chooseFunction(functions: Report["functions"], source: string): string {
  const index = new SourceIndex(source);
  const isRustProgram = functions.some(({ name }) => name.includes("lang_start"));
  const scores = functions.map(({ name, line }) => ownership(name, index.text(line), isRustProgram));
  return functions[scores.indexOf(scores.reduce((best, score) => Math.max(best, score)))].name;
}
