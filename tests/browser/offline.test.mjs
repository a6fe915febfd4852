// "Offline" here is a server that has stopped and a browser cache that has been emptied.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { writeServiceWorker } from "../../build-scripts/service-worker.mjs";
import { serveFolder } from "../support/file-server.mjs";
import { root, scratchPath } from "../support/tools.mjs";
import { assembly, launchChromium, linkTo, openExample, openLink, settled } from "./site.mjs";

const browser = await launchChromium();
after(() => browser.close());
const limit = { timeout: 180_000 };

/** Visits a copy of the site once. */
async function visit(testContext) {
  const folder = scratchPath("site");
  cpSync(join(root, "dist/site"), folder, { recursive: true });
  const server = await serveFolder(folder);
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
  testContext.after(() => context.close().finally(server.close));
  const page = await context.newPage();
  await page.goto(server.address);
  await page.waitForFunction(() => navigator.serviceWorker.controller, undefined, { timeout: 90_000 });
  const goOffline = async () => {
    server.close();
    await (await context.newCDPSession(page)).send("Network.clearBrowserCache");
  };
  return { folder, page, goOffline, address: server.address };
}

async function reloadAndCompile(page, value) {
  await page.reload();
  await settled(page);
  await openLink(page, linkTo({ source: `define i32 @f() {\n  %x = add i32 ${value - 1}, 1\n  ret i32 %x\n}` }));
  assert.match(await assembly(page).textContent(), new RegExp(String(value)));
}

/** Changes the page, and gives the scripts new names, as a new build would. Gives one script's old path. */
function deploy(folder) {
  const scripts = readdirSync(join(folder, "assets")).filter((name) => name.endsWith(".js"));
  const rename = (text) => scripts.reduce((result, name) => result.replaceAll(name, name.replace(/js$/, "2.js")), text);
  for (const path of ["index.html", ...scripts.map((name) => `assets/${name}`)]) {
    const text = readFileSync(join(folder, path), "utf8");
    rmSync(join(folder, path));
    writeFileSync(join(folder, rename(path)), rename(text).replace("<title>Passlens", "<title>New Passlens"));
  }
  writeServiceWorker(folder);
  return `assets/${scripts[0]}`;
}

/** Has the browser look for a new service worker, and gives the state in which that ends. */
function update(page) {
  return page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    while (!["activated", "redundant"].includes(installing.state)) {
      await new Promise((resolve) => installing.addEventListener("statechange", resolve));
    }
    return installing.state;
  });
}

const cacheNames = (page) => page.evaluate(() => caches.keys());

test("after one visit all works offline, parts that the visit did not load too", limit, async (context) => {
  const { page, goOffline, address } = await visit(context);
  const { usage } = await page.evaluate(() => navigator.storage.estimate());
  assert.ok(usage > 1e6 && usage <= 9e6, `one visit stores ${usage} bytes`);
  await goOffline();
  await reloadAndCompile(page, 4242);
  await page.locator(".monaco-editor").first().waitFor();
  await openExample(page, "rustc");
  assert.match(await page.locator("#function").inputValue(), /::/);
  await page.getByRole("link", { name: "Manual" }).click();
  await page.getByRole("link", { name: "Command line" }).first().click();
  await page.getByRole("heading", { name: "Exit status" }).waitFor();
  for (const [path, title] of [
    ["manual/api", "JavaScript API"],
    ["manual", "Getting started"],
  ]) {
    await page.goto(address + path);
    await page.waitForFunction(() => document.querySelector("#app").__vue_app__);
    await page.getByRole("heading", { level: 1, name: title }).waitFor();
  }
});

const keepsFrontEnd = (page) =>
  page.evaluate(async () => {
    const newest = await caches.open((await caches.keys()).at(-1));
    return (await newest.keys()).some(({ url }) => url.includes("assets/passlens-c-"));
  });

test("the C front end is kept only once it has been used, and then in later versions too", limit, async (context) => {
  const { folder, page, goOffline } = await visit(context);
  await settled(page);
  assert.ok(!(await keepsFrontEnd(page)));
  await openExample(page, "gcd");
  while (!(await keepsFrontEnd(page))) {
    await setTimeout(50, undefined, { signal: context.signal });
  }
  await reloadAndCompile(page, 2121);
  deploy(folder);
  assert.equal(await update(page), "activated");
  assert.ok(await keepsFrontEnd(page));
  await goOffline();
  await reloadAndCompile(page, 3131);
  await openLink(page, linkTo({ source: "int f(void) { return 9190 + 1; }", language: "c" }));
  assert.match(await assembly(page).textContent(), /9191/);
});

test("a new version replaces the old, which lasts as long as a tab may need it", limit, async (context) => {
  const { folder, page, goOffline } = await visit(context);
  const [oldCache] = await cacheNames(page);
  await page.evaluate(() => caches.open("another site's"));
  const oldScript = deploy(folder);
  assert.equal(await update(page), "activated");
  await goOffline();
  assert.equal(await page.evaluate(async (path) => (await fetch(path)).status, oldScript), 200);
  await reloadAndCompile(page, 5151);
  assert.match(await page.title(), /^New /);
  while ((await cacheNames(page)).includes(oldCache)) {
    await setTimeout(50, undefined, { signal: context.signal });
  }
  assert.equal((await cacheNames(page)).length, 2);
  await reloadAndCompile(page, 6161);
});

test("a reload shows a new version at once, and one that arrives in part is not kept", limit, async (context) => {
  const { folder, page, goOffline } = await visit(context);
  writeFileSync(join(folder, "late.txt"), "late");
  deploy(folder);
  rmSync(join(folder, "late.txt"));
  assert.equal(await update(page), "redundant");
  await reloadAndCompile(page, 7171);
  assert.match(await page.title(), /^New /);
  await goOffline();
  await reloadAndCompile(page, 8181);
  assert.match(await page.title(), /^Passlens/);
});
