import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

export default defineConfig({
  root: fileURLToPath(new URL("playground", import.meta.url)),
  // Relative addresses let the site live under any path.
  base: "./",
  worker: { format: "es" },
  build: { outDir: "../../dist/site", emptyOutDir: true, reportCompressedSize: false, chunkSizeWarningLimit: 4096 },
});
