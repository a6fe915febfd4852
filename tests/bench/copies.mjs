// Large modules, made of copies of the programs.
import { runTool, scratchFile } from "../support/index.mjs";
import { programsWithIr } from "./measure.mjs";

function definedNames(ir) {
  const names = [...ir.matchAll(/^define (?!available_externally)[^@]*(@\w+)|^(@\w+) = (?!external)/gm)];
  return new RegExp(`(${names.map((match) => match[1] ?? match[2]).join("|")})(?![\\w.])`, "g");
}

/** Takes the number of copies by the program's name. The definitions of each but the first get names of their own. */
export function linkCopies(counts) {
  const paths = Object.entries(counts)
    .flatMap(([name, count]) => Array(count).fill(programsWithIr().find((program) => program.name === name).ir))
    .map((ir, index) => scratchFile("copy.ll", index === 0 ? ir : ir.replaceAll(definedNames(ir), `$&.${index}`)));
  return runTool("llvm-link-22", ["-S", ...paths]);
}
