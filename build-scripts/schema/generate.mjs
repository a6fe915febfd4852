// node build-scripts/schema/generate.mjs FOLDER writes the schema's C++ there. CMake runs it.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { optionsHeader, resultsHeader, resultsSource } from "./cpp.mjs";
import { optionsModule, typesModule } from "./typescript.mjs";

/**
 * A file that is up to date is left alone, so that nothing is built again for it.
 * @param {string} folder
 * @param {Record<string, string>} texts
 */
function writeChanged(folder, texts) {
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(texts)) {
    const path = join(folder, name);
    if (!existsSync(path) || readFileSync(path, "utf8") !== text) {
      writeFileSync(path, text);
    }
  }
}

/** @param {string} folder */
export function generateCpp(folder) {
  writeChanged(folder, {
    "schema_options.h": optionsHeader(),
    "schema_results.h": resultsHeader(),
    "schema_results.cpp": resultsSource(),
  });
}

export function generateTypeScript() {
  const folder = fileURLToPath(new URL("../../wasm/schema/generated", import.meta.url));
  writeChanged(folder, { "types.ts": typesModule(), "options.ts": optionsModule() });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  generateCpp(process.argv[2]);
}
