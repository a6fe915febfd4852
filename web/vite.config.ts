import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { sharedFiles } from "./embed/shared-files.js";

export default defineConfig({
  root: fileURLToPath(new URL("playground", import.meta.url)),
  // Relative addresses let the site live under any path.
  base: "./",
  plugins: [sharedFiles],
  build: { outDir: "../../dist/site", emptyOutDir: true, reportCompressedSize: false, chunkSizeWarningLimit: 4096 },
});
