import { readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { findFiles, root } from "../../support/tools.mjs";
import { recordGoal } from "../goals.mjs";

export const title = "Download sizes.";

const kilobytes = (bytes) => `${Math.round(bytes / 1000)} KB`;

function row(name, paths) {
  const contents = paths.map((path) => readFileSync(join(root, path)));
  const total = (buffers) => kilobytes(buffers.reduce((sum, { length }) => sum + length, 0));
  return { files: name, plain: total(contents), brotli: total(contents.map((bytes) => brotliCompressSync(bytes))) };
}

export function measure() {
  const { length } = brotliCompressSync(readFileSync(join(root, "dist/api/passlens.wasm")));
  recordGoal("The wasm file under brotli", [{ value: length }], { limit: 700e3, aim: 450e3, format: kilobytes });
  return [row("the wasm file", ["dist/api/passlens.wasm"]), row("the whole site", findFiles(["dist/site"], /\.\w+$/))];
}
