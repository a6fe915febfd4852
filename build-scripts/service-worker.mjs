// Writes a built site's service worker. It changes whenever any file does, and that is what makes browsers update.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { root } from "./shell.mjs";

const name = "service-worker.js";

/** @param {string} folder */
export function writeServiceWorker(folder) {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path !== name && statSync(join(folder, path)).isFile())
    .map((path) => path.replaceAll(sep, "/"))
    .sort();
  const hash = createHash("sha256");
  for (const path of files) {
    hash.update(`${path}\0`).update(readFileSync(join(folder, path)));
  }
  const site = JSON.stringify({ version: hash.digest("hex").slice(0, 16), files });
  writeFileSync(join(folder, name), `self.site = ${site};\n${readFileSync(join(root, "web/offline", name), "utf8")}`);
}
