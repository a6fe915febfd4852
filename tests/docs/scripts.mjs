// Runs a JavaScript or HTML sample of the manual, in Node or, where it needs one, in a page. The worker runs in both.
import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { launchChromium, watchForFaults } from "../browser/site.mjs";
import { serveFolder } from "../support/file-server.mjs";
import { root, runTool, scratchPath } from "../support/tools.mjs";

const imports = /^import .*;$/gm;
const claims = /^(\w[\w.[\]]*); \/\/ ("[^"]*"|[\d.]+)(?=;|$)/gm;

/** One module in which each block sees the names of those before it, and a comment that gives a value is checked. */
function moduleOf(blocks) {
  const bodies = blocks.map((block) =>
    block
      .replace(imports, "")
      .replace(
        claims,
        (_, value, expected) => `if (${value} !== ${expected}) throw new Error("${value} is " + ${value}); //`,
      ),
  );
  const nested = bodies.reduceRight((inner, body) => `${body}\n{\n${inner}\n}`, "globalThis.hasEnded = true;");
  return [...new Set(blocks.flatMap((block) => block.match(imports) ?? [])), nested].join("\n");
}

async function openPage(context, folder) {
  const [server, browser] = await Promise.all([serveFolder(folder), launchChromium()]);
  context.after(() => browser.close().finally(server.close));
  const page = await browser.newPage();
  const faults = watchForFaults(page.context(), server.address);
  await page.goto(server.address);
  return { page, faults };
}

/** Opens the text as a page beside the site's embed folder. It has embeds, in it or its frames, and all compile. */
export async function runHtml(context, html) {
  const folder = scratchPath("page");
  cpSync(join(root, "dist/embed"), join(folder, "embed"), { recursive: true });
  writeFileSync(join(folder, "index.html"), `<!doctype html><meta charset="utf-8">${html}`);
  const { page, faults } = await openPage(context, folder);
  const load = (views) => Promise.all(views.map(async (view) => (await view.load()).status));
  const statuses = await Promise.all(page.frames().map((frame) => frame.locator("passlens-view").evaluateAll(load)));
  assert.deepEqual({ statuses: new Set(statuses.flat()), faults }, { statuses: new Set(["ok"]), faults: [] });
}

async function runInPage(context, script, folder) {
  writeFileSync(join(folder, "sample.js"), script);
  writeFileSync(join(folder, "index.html"), '<!doctype html><script type="module" src="./sample.js"></script>');
  await build({ root: folder, base: "./", logLevel: "warn", build: { outDir: "bundled" } });
  const { page, faults } = await openPage(context, join(folder, "bundled"));
  await page.waitForFunction(() => globalThis.hasEnded).catch((error) => faults.push(error.message));
  assert.deepEqual(faults, []);
}

/** Runs the last of a page's blocks, after the others. */
export async function runScript(context, blocks, folder) {
  const script = moduleOf(blocks);
  const needsPage = /\bdocument\./.test(script);
  if (needsPage || script.includes("worker-client")) {
    await runInPage(context, script, folder);
  }
  if (!needsPage) {
    runTool(process.execPath, ["--input-type=module"], { input: script, cwd: folder });
  }
}
