// The compiler as the command has it: the demangler is a bundle of its own, which is read only if a name needs it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createCompiler } from "../api/compiler.js";
import type { Compiler } from "../api/types.js";

function demangler(): typeof import("../demangle/lookup.js") {
  return createRequire(import.meta.url)("./lookup.js");
}

export function load(): Compiler {
  const wasm = readFileSync(new URL("../api/passlens.wasm", import.meta.url));
  return createCompiler(wasm, (kind, word, symbols) => demangler().lookUpName(kind, word, symbols));
}
