import { readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { findFiles, root } from "../../support/tools.mjs";

export const title = "Download sizes.";

function row(name, paths) {
  const contents = paths.map((path) => readFileSync(join(root, path)));
  const total = (buffers) => `${Math.round(buffers.reduce((sum, { length }) => sum + length, 0) / 1000)} KB`;
  return { files: name, plain: total(contents), brotli: total(contents.map((bytes) => brotliCompressSync(bytes))) };
}

export function measure() {
  return [row("the wasm file", ["dist/api/passlens.wasm"]), row("the whole site", findFiles(["dist/site"], /\.\w+$/))];
}
