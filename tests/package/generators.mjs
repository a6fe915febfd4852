// Real projects of three site generators, set up as the manual says, build a page whose example comes alive.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { assembly, launchChromium, watchForFaults } from "../browser/site.mjs";
import { serveFolder } from "../support/file-server.mjs";
import { runTool } from "../support/tools.mjs";
import { install, pack, userEnvironment } from "./install.mjs";

const script = "/embed/passlens-embed.js";
const lesson = `# A lesson

\`\`\`c passlens passes="mem2reg,instcombine" toggles=instcombine show="source graph asm registers"
#include <stddef.h>
size_t scale(size_t x) {
  return x < 9 ? x * 12345 : x + 0 * x;
}
\`\`\`
`;

const projects = {
  Eleventy: {
    packages: ["@11ty/eleventy@3.1.8"],
    files: {
      "eleventy.config.js": `import passlens from "passlens/markdown-it";
export default (config) => {
  config.amendLibrary("md", (md) => md.use(passlens, { script: "${script}" }));
  config.addPassthroughCopy({ "node_modules/passlens/dist/embed": "embed" });
};`,
      "index.md": lesson,
    },
    command: ["eleventy"],
    output: "_site",
  },
  Astro: {
    packages: ["astro@5.18.2"],
    files: {
      "astro.config.mjs": `import passlens from "passlens/remark";
export default { markdown: { remarkPlugins: [[passlens, { script: "${script}" }]] } };`,
      "src/pages/index.md": lesson,
    },
    embed: "public/embed",
    command: ["astro", "build"],
    output: "dist",
  },
  Docusaurus: {
    packages: ["@docusaurus/core@3.10.2", "@docusaurus/preset-classic@3.10.2", "react@19.3.1", "react-dom@19.3.1"],
    files: {
      // Docusaurus takes its generated files for CommonJS.
      "package.json": '{ "private": true }',
      "docusaurus.config.mjs": `import passlens from "passlens/remark";
export default {
  title: "Lessons",
  url: "https://lessons.example",
  baseUrl: "/",
  scripts: [{ src: "${script}", type: "module" }],
  presets: [["classic", { docs: { routeBasePath: "/", remarkPlugins: [passlens] }, blog: false }]],
};`,
      "docs/index.md": lesson,
    },
    embed: "static/embed",
    command: ["docusaurus", "build"],
    output: "build",
  },
};

const tarball = pack();

for (const [name, { packages, files, embed, command, output }] of Object.entries(projects)) {
  test(`${name} builds a page with a live example`, { timeout: 1_800_000 }, async (context) => {
    const folder = install(tarball, { flags: packages, timeout: 900_000 });
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    if (embed) {
      cpSync(join(folder, "node_modules/passlens/dist/embed"), join(folder, embed), { recursive: true });
    }
    const env = { ...userEnvironment, ASTRO_TELEMETRY_DISABLED: "1", NO_UPDATE_NOTIFIER: "1" };
    runTool(join(folder, "node_modules/.bin", command[0]), command.slice(1), { cwd: folder, env, timeout: 900_000 });

    const [server, browser] = await Promise.all([serveFolder(join(folder, output), {}, "/"), launchChromium()]);
    context.after(() => browser.close().finally(server.close));
    const still = await browser.newPage({ javaScriptEnabled: false });
    await still.goto(server.address);
    assert.match(await still.locator("passlens-view").innerText(), /#include <stddef\.h>.*imul/s);
    const page = await browser.newPage();
    const faults = watchForFaults(page.context(), server.address);
    await page.goto(server.address);
    await assembly(page).getByText("12345").waitFor();
    await page.getByRole("group", { name: "Live ranges" }).getByText("imul").first().waitFor();
    const optimized = await assembly(page).innerText();
    await page.getByRole("checkbox", { name: "instcombine" }).uncheck();
    await page.locator("passlens-view").evaluate((view) => view.load());
    assert.notEqual(await assembly(page).innerText(), optimized);
    assert.deepEqual(faults, []);
  });
}
