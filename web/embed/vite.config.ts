// Each of the embed's scripts is built alone, with its name as the mode, so that none imports another.
import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vite";

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

const inputs: Record<string, string> = {
  "passlens-embed": "main.ts",
  "passlens-worker": "worker.ts",
  "passlens-editor": "editor-frame.ts",
  frame: "frame.ts",
};

/** Monaco's styles travel in its script, since a page's bundler would take a CSS file for one of the page's own. */
const stylesInScript: Plugin = {
  name: "styles-in-script",
  enforce: "post",
  generateBundle(_, bundle) {
    const [styles, script] = [bundle["style.css"], bundle["passlens-editor.js"]];
    if (styles?.type === "asset" && script?.type === "chunk") {
      const text = JSON.stringify(String(styles.source));
      script.code = `document.head.appendChild(document.createElement("style")).append(${text});\n${script.code}`;
      delete bundle["style.css"];
      // Monaco names a default worker, in whose place the embed gives its own.
      delete bundle["editorWebWorkerMain.js"];
    }
  },
};

export default defineConfig(({ mode }) => ({
  root: path("."),
  base: "./",
  plugins: [stylesInScript],
  worker: { format: "es", rolldownOptions: { output: { entryFileNames: "passlens-[name].js" } } },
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
      output: { entryFileNames: `${mode}.js`, assetFileNames: "[name][extname]", codeSplitting: false },
    },
  },
}));
