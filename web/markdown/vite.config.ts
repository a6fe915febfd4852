// The plugins are bundled, since they share code with the views, which the package does not hold as modules.
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

export default defineConfig({
  resolve: { alias: { "./passlens.mjs": path("../../dist/api/passlens.mjs") } },
  ssr: { noExternal: true },
  build: {
    ssr: true,
    outDir: path("../../dist/markdown"),
    emptyOutDir: true,
    rolldownOptions: { input: [path("markdown-it.ts"), path("remark.ts")], output: { chunkFileNames: "[name].js" } },
  },
});
