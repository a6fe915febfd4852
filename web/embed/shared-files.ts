// For the builds of the embed's script and of the playground, which name files that earlier builds have made.
import { readdirSync } from "node:fs";
import type { Plugin } from "vite";

const folder = new URL("../../dist/embed/assets", import.meta.url);

function withHash(stem: string, ending: string): string {
  const found = readdirSync(folder).find((name) => new RegExp(`^${stem}-[-\\w]{8}\\.${ending}$`).test(name));
  if (!found) {
    throw new Error(`${stem}.${ending} has not been built; build the package first`);
  }
  return found;
}

/** In a module called files.ts, `assets/passlens-worker.js` becomes that file's name with its hash. */
export const sharedFiles: Plugin = {
  name: "shared-files",
  enforce: "pre",
  transform(code, id) {
    const named = /(?<=assets\/)(passlens[-\w]*)\.(js|wasm)(?=")/g;
    return id.endsWith("/files.ts") ? code.replace(named, (_, stem, ending) => withHash(stem, ending)) : undefined;
  },
};
