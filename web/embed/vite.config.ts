// Each of the embed's scripts is built alone, with its name as the mode, so that none imports another. Only the two that
// pages name have no hash.
import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vite";
import { sharedFiles } from "./shared-files.js";

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

const inputs: Record<string, string> = {
  "passlens-embed": "main.ts",
  "passlens-worker": "worker.ts",
  "passlens-editor": "editor-script.ts",
  frame: "frame.ts",
};

/** Monaco's styles travel in its script, since a page's bundler would take a CSS file for one of the page's own. */
const stylesInScript: Plugin = {
  name: "styles-in-script",
  enforce: "post",
  generateBundle(_, bundle) {
    const files = Object.values(bundle);
    const styles = files.find(({ fileName }) => fileName.endsWith(".css"));
    const script = files.find((file) => file.type === "chunk" && file.isEntry);
    if (styles?.type === "asset" && script?.type === "chunk") {
      const text = JSON.stringify(String(styles.source));
      script.code = `document.head.appendChild(document.createElement("style")).append(${text});\n${script.code}`;
      // Monaco names a worker, which the editor never starts.
      for (const { fileName } of files.filter((file) => file === styles || file.fileName.includes("WebWorkerMain"))) {
        delete bundle[fileName];
      }
    }
  },
};

/** Nothing is preloaded, and Vite's helper for that has an import that a page's webpack would warn of. */
const noPreloading: Plugin = {
  name: "no-preloading",
  enforce: "pre",
  load: (id) => (id.includes("vite/preload-helper") ? "export const __vitePreload = (load) => load();" : undefined),
};

export default defineConfig(({ mode }) => ({
  root: path("."),
  base: "./",
  plugins: [sharedFiles, stylesInScript, noPreloading],
  build: {
    outDir: path("../../dist/embed"),
    emptyOutDir: false,
    cssCodeSplit: false,
    modulePreload: false,
    assetsInlineLimit: (file) => file.endsWith(".ttf"),
    reportCompressedSize: false,
    chunkSizeWarningLimit: 4096,
    rolldownOptions: {
      input: path(inputs[mode]),
      preserveEntrySignatures: "allow-extension",
      output: {
        entryFileNames: mode === "passlens-embed" || mode === "frame" ? `${mode}.js` : `assets/${mode}-[hash].js`,
        chunkFileNames: "assets/part-[name]-[hash].js",
        // The embed's script fetches the deeper views when they are first shown.
        codeSplitting: mode === "passlens-embed",
      },
    },
  },
}));
