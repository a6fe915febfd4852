// The compiler as the command has it: the demangler is a bundle of its own, which is read only if a name needs it.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createCompiler } from "../api/compiler.js";
import { frontEndOnDisk } from "../api/disk.node.js";
import type { ReadFile } from "../api/front-end.js";
import type { Compiler } from "../api/types.js";

export function demangler(): typeof import("../demangle/lookup.js") {
  return createRequire(import.meta.url)("./lookup.js");
}

export function load(readDisk?: ReadFile): Compiler {
  const wasm = readFileSync(new URL("../api/passlens.wasm", import.meta.url));
  const frontEnd = frontEndOnDisk(new URL("../api/passlens-c.wasm", import.meta.url), readDisk);
  return createCompiler(wasm, (kind, word, symbols) => demangler().lookUpName(kind, word, symbols), frontEnd);
}
