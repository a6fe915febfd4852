// The manual: docs/*.md as they read in the repository, published in one flat folder beside the playground.
import { fileURLToPath } from "node:url";
import passlens from "passlens/markdown-it";
import { defineConfig } from "vitepress";
import { placeholderBase, relocate } from "./relocate.js";
import { sidebar } from "./sidebar.js";
import { linkToSources, publishSources } from "./source-links.js";
import { labelCells } from "./table-labels.js";

const playground = { text: "Playground", link: "../", target: "_self", noIcon: true };

export default defineConfig({
  title: "Passlens",
  description: "The manual of Passlens, a compiler for LLVM IR that you watch at work",
  base: placeholderBase,
  outDir: fileURLToPath(new URL("../../dist/site/manual", import.meta.url)),
  cacheDir: fileURLToPath(new URL("../../build/manual-cache", import.meta.url)),
  metaChunk: true,
  // A test follows every link of the built pages, anchors too.
  ignoreDeadLinks: true,
  head: [
    ["link", { rel: "icon", href: "./icon.svg" }],
    ["script", { type: "module", src: "../embed/passlens-embed.js" }],
  ],
  markdown: {
    // Braces in these pages are IR and JavaScript, never attributes or Vue's.
    attrs: { disable: true },
    config(markdown) {
      markdown.renderer.rules.code_inline = (tokens, index) =>
        `<code v-pre>${markdown.utils.escapeHtml(tokens[index].content)}</code>`;
      markdown.use(linkToSources).use(labelCells).use(passlens, { playground: "../" });
    },
  },
  vite: { logLevel: "warn" },
  themeConfig: {
    logo: "/icon.svg",
    nav: [playground],
    sidebar: sidebar(),
    outline: [2, 3],
    search: { provider: "local" },
  },
  transformPageData({ relativePath, frontmatter }) {
    // A lesson is short, and its examples need the outline's room.
    frontmatter.aside = !relativePath.startsWith("course-");
  },
  buildEnd({ outDir }) {
    relocate(outDir);
    publishSources(outDir);
  },
});
