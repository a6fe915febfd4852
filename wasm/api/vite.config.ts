// The package has no dependencies, and its modules load without a bundler, so the decoder is bundled into its one user.
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

export default defineConfig({
  build: {
    outDir: path("../../dist/api"),
    emptyOutDir: false,
    lib: { entry: path("source.ts"), formats: ["es"], fileName: () => "source.js" },
  },
});
