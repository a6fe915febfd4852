// The static checks. Each says whether it passed.
import { runClangTidy } from "./clang-tidy.mjs";
import { checkLayers } from "./layers.mjs";
import { generateTypeScript } from "./schema/generate.mjs";
import { findFiles, succeeds } from "./shell.mjs";
import { nodeTool } from "./toolchain.mjs";

const cppFolders = ["build-scripts", "core", "targets", "wasm", "tests"];

/**
 * @param {{ fix?: boolean, under?: string[] }} options `under` limits the C++ checks to paths that start so.
 * @returns {Record<string, () => boolean | Promise<boolean>>}
 */
export function staticChecks({ fix = false, under = [] } = {}) {
  /** @param {RegExp} pattern */
  const cppFiles = (pattern) =>
    findFiles(cppFolders, pattern).filter((path) => under.length === 0 || under.some((at) => path.startsWith(at)));
  const formatted = cppFiles(/\.(cpp|h|c)$/);
  return {
    layers: checkLayers,
    biome: () => succeeds(nodeTool("biome"), ["check", "--error-on-warnings", ...(fix ? ["--write"] : [])]),
    tsc: () => {
      generateTypeScript();
      return succeeds(nodeTool("tsc"), ["-p", "."]);
    },
    "clang-format": () =>
      formatted.length === 0 ||
      succeeds("clang-format-22", [...(fix ? ["-i"] : ["--dry-run", "--Werror"]), ...formatted]),
    "clang-tidy": () => runClangTidy(cppFiles(/\.cpp$/)),
  };
}
