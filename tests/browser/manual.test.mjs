import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { serveFolder } from "../support/file-server.mjs";
import { root } from "../support/tools.mjs";
import { launchChromium, settled, watchForFaults } from "./site.mjs";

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

manualTest("an edit to an example is there after a link and Back", "tour.html", {}, async (page) => {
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

manualTest("the tour reads without JavaScript", "tour.html", { javaScriptEnabled: false }, async (page) => {
  assert.match(await page.locator("passlens-view svg").first().textContent(), /phi/);
  assert.match(await page.locator("passlens-view").last().innerText(), /ld\.global\.f32/);
});

for (const [way, path] of [
  ["opened", "tour.html"],
  ["reached by a link", ""],
]) {
  manualTest(`the tour's examples are live when it is ${way}, and show what it says`, path, {}, async (page) => {
    await page.waitForFunction(() => document.querySelector("#app").__vue_app__);
    await page.locator(".VPSidebar").getByRole("link", { name: "A tour" }).click();
    await page.locator("passlens-view").first().waitFor();
    const results = await page
      .locator("passlens-view")
      .evaluateAll((views) => Promise.all(views.map((view) => view.load())));
    assert.deepEqual(new Set(results.map(({ status }) => status)), new Set(["ok"]));
    const code = Object.fromEntries(results.map((result) => [result.function, result.assembly]));
    assert.match(code.differ, /xor/);
    assert.match(code.mix, /adds.*\n\s*adc/);
    assert.match(code.churn, /\[rsp/);
    assert.doesNotMatch(/(\.LBB\w+):.*\1/s.exec(code.churn)[0], /\[/);
    assert.match(code.twice, /ld\.global.*st\.global/s);
  });
}
