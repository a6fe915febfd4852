// The compiler's worker and the editor are the embed's, so that the site holds each once. The build gives these
// addresses the files' hashes.
import { Client } from "../../wasm/api/client.js";

const addressOf = (path: string) => new URL(path, document.baseURI).href;

/** Its worker starts with its first call. */
export function startClient(): Client {
  const address = addressOf("embed/assets/passlens-worker.js");
  return new Client(() => new Worker(address, { type: "module" }));
}

export function loadMonaco(): Promise<typeof import("../views/editor/editor.js")> {
  return import(/* @vite-ignore */ addressOf("embed/assets/passlens-editor.js"));
}
