import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { serveFolder } from "../support/file-server.mjs";
import { root } from "../support/tools.mjs";
import { cutOff } from "./sight.mjs";
import { launchChromium, phone, settled, waitForFrames, watchForFaults } from "./site.mjs";

const manual = join(root, "dist/site/manual");
const server = await serveFolder(join(root, "dist/site"));
const browser = await launchChromium();
after(() => browser.close().finally(server.close));

function manualTest(name, path, options, body) {
  test(name, async () => {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      serviceWorkers: "block",
      ...options,
    });
    const faults = watchForFaults(context, server.address);
    const page = await context.newPage();
    await page.goto(`${server.address}manual/${path}`);
    await body(page).finally(() => context.close());
    assert.deepEqual(faults, []);
  });
}

test("every page is published, and every link in it leads to a file and its anchor", () => {
  const dead = [];
  for (const name of readdirSync(join(root, "docs")).filter((path) => path.endsWith(".md"))) {
    const page = join(manual, name.replace(/md$/, "html"));
    for (const [, link] of readFileSync(page, "utf8").matchAll(/<[^>]+ (?:href|src)="(?!https?:|data:)([^"]+)"/g)) {
      const url = new URL(link, pathToFileURL(page));
      const file = fileURLToPath(url).replace(/\/$/, "/index.html");
      const anchor = url.hash.includes("=") ? "" : decodeURIComponent(url.hash.slice(1));
      if (!existsSync(file) || (anchor && !readFileSync(file, "utf8").includes(` id="${anchor}"`))) {
        dead.push(`${name}: ${link}`);
      }
    }
  }
  assert.deepEqual(dead, []);
});

manualTest("search, the sidebar and the playground's link work under a sub-path", "", {}, async (page) => {
  await page.waitForFunction(() => document.querySelector("#app").__vue_app__);
  await page.getByRole("button", { name: "Search" }).click();
  await page.getByRole("searchbox").fill("exit status");
  await page.locator('.result[href$="/sub-path/manual/cli.html#exit-status"]').click();
  await page.getByRole("heading", { name: "Exit status" }).waitFor();
  await page.locator(".VPSidebar").getByRole("link", { name: "JavaScript API" }).click();
  await page.getByRole("link", { name: "types.ts", exact: true }).click();
  await page.getByText("export interface Compiler ").waitFor();
  await page.goBack();
  await page.locator(".VPNavBar").getByRole("link", { name: "Playground" }).click();
  await settled(page);
});

manualTest("an edit to an example is there after a link and Back", "course-legalization.html", {}, async (page) => {
  const embed = page.locator("passlens-view").nth(2);
  const source = () => embed.evaluate((view) => view.load().then(() => view.source));
  await page.waitForFunction(() => document.querySelector("#app").__vue_app__);
  const original = await source();
  await embed.getByRole("button", { name: "Edit" }).click();
  await embed.frameLocator("iframe").locator(".view-line").first().waitFor();
  await page.keyboard.type("  ");
  await page.locator(".VPSidebar").getByRole("link", { name: "JavaScript API" }).click();
  await page.getByRole("heading", { name: "Tracing" }).waitFor();
  // VitePress's outline throws if its page is left within a tenth of a second of scrolling.
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 400))));
  await page.goBack();
  assert.equal(await source(), `  ${original}`);
});

manualTest(
  "a lesson reads without JavaScript, and a table on a phone",
  "course-ssa.html",
  { ...phone, javaScriptEnabled: false },
  async (page) => {
    assert.match(await page.locator("passlens-view svg").first().textContent(), /phi/);
    await page.goto(`${server.address}manual/embedding.html`);
    assert.deepEqual(await cutOff(page.locator("td:not(:empty)")), []);
  },
);

test("the tour's old addresses lead to the course", () => {
  const page = readFileSync(join(manual, "tour.html"), "utf8");
  const anchors =
    "from-memory-to-values rules passes-that-copy-code types-that-the-machine-lacks running-out-of-registers on-a-gpu";
  for (const anchor of anchors.split(" ")) {
    assert.match(page, RegExp(`<a id="${anchor}"></a><a href="./course-`));
  }
});

manualTest(
  "every lesson is live in a column of 700 pixels, and clips no code",
  "tour.html",
  { viewport: { width: 764, height: 900 } },
  async (page) => {
    await page.waitForFunction(() => document.querySelector("#app").__vue_app__);
    for (const name of await page.locator("main table").first().getByRole("link").allInnerTexts()) {
      await page.locator(".pager-link.next").click();
      await page.getByRole("heading", { level: 1, name }).waitFor();
      const results = await page.$$eval("passlens-view", (views) => Promise.all(views.map((view) => view.load())));
      assert.deepEqual(new Set(results.map(({ status }) => status)), new Set(["ok"]), name);
      // The live ranges fit themselves to their pane in the frame after it gets its width.
      await waitForFrames(page, 3);
      assert.deepEqual(await cutOff(page.locator(".listing code :is(.opcode, .local, .type), .block")), [], name);
    }
  },
);

test("the manual works under a path with a space and an accent, in the playground's theme", async (t) => {
  const odd = await serveFolder(join(root, "dist/site"), {}, "/my docs/pläy/");
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  t.after(() => context.close().finally(odd.close));
  await context.addInitScript(() => localStorage.setItem("passlens:theme", "dark"));
  const page = await context.newPage();
  await page.goto(`${odd.address}manual/cli.html`);
  await page.waitForFunction(() => document.querySelector("#app").__vue_app__);
  assert.match(await page.locator("h1").innerText(), /^Command line/);
  await page.locator(".VPSidebar").getByRole("link", { name: "JavaScript API" }).click();
  await page.getByRole("heading", { name: "Tracing" }).waitFor();
  assert.match(await page.locator("html").getAttribute("class"), /dark/);
});
