// The command line ships as one CommonJS file, which Node starts sooner than it does a graph of modules.
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

export default defineConfig({
  resolve: { alias: { "./passlens.mjs": path("../../dist/api/passlens.mjs") } },
  ssr: { noExternal: true },
  build: {
    ssr: true,
    outDir: path("../../dist/cli"),
    emptyOutDir: true,
    minify: true,
    rolldownOptions: {
      input: [path("main.ts"), path("../demangle/lookup.ts")],
      output: { format: "cjs", entryFileNames: "[name].js", chunkFileNames: "[name].js" },
    },
  },
});
