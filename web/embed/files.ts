// The files that the embed's script loads. The build gives each its hash. Each address is spelled as bundlers look for
// it, and no file needs another by name, so a bundler may rename them all.
export const files = {
  wasm: new URL(/* @vite-ignore */ "./assets/passlens.wasm", import.meta.url).href,
  frontEndWasm: new URL(/* @vite-ignore */ "./assets/passlens-c.wasm", import.meta.url).href,
  worker: new URL(/* @vite-ignore */ "./assets/passlens-worker.js", import.meta.url).href,
  editor: new URL(/* @vite-ignore */ "./assets/passlens-editor.js", import.meta.url).href,
};

const shims = new Map<string, string>();

/** A worker's script must be of the page's origin, so one from elsewhere is imported by a line that is. */
export function startWorker(url: string, name: string): Worker {
  if (new URL(url).origin !== window.origin && !shims.has(url)) {
    shims.set(url, URL.createObjectURL(new Blob([`import ${JSON.stringify(url)};`], { type: "text/javascript" })));
  }
  return new Worker(shims.get(url) ?? url, { type: "module", name });
}

/** The playground of the site or the package that this script is in. A bundled copy is in neither. */
export function ownPlayground(): string | undefined {
  const [, folder] = /^(https?:.*\/)embed\/passlens-embed\.js(?:[?#].*)?$/.exec(import.meta.url) ?? [];
  return folder?.endsWith("/dist/") ? `${folder}site/index.html` : folder;
}
