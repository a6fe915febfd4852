import { readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { findFiles, root } from "../../support/tools.mjs";
import { recordGoal } from "../goals.mjs";

export const title = "Download sizes.";

const kilobytes = (bytes) => `${Math.round(bytes / 1000)} KB`;

function sizeOf(paths) {
  const contents = paths.map((path) => readFileSync(join(root, path)));
  const total = (buffers) => buffers.reduce((sum, { length }) => sum + length, 0);
  return { plain: total(contents), brotli: total(contents.map((bytes) => brotliCompressSync(bytes))) };
}

export function measure() {
  // The demangler, the C front end and the deeper views wait until they are needed.
  const assets = findFiles(["dist/site/assets", "dist/site/embed/assets"], /\/(?:index|icon|passlens(?!-c-))[-.]/);
  const [worker] = findFiles(["dist/embed/assets"], /passlens-worker/);
  return [
    ["The wasm file", ["dist/api/passlens.wasm"], { limit: 650e3, aim: 500e3 }],
    ["The C front end, with its headers", ["dist/api/passlens-c.wasm"], { limit: 200e3 }],
    ["The embed's script", ["dist/embed/passlens-embed.js"], { limit: 50e3 }],
    ["The embed's script and worker", ["dist/embed/passlens-embed.js", worker]],
    ["The playground's first load", ["dist/site/index.html", ...assets], { aim: 1800e3 }],
  ].map(([files, paths, goal]) => {
    const { plain, brotli } = sizeOf(paths);
    if (goal) {
      recordGoal(`${files} under brotli`, [{ value: brotli }], { ...goal, format: kilobytes });
    }
    return { files, plain: kilobytes(plain), brotli: kilobytes(brotli) };
  });
}
