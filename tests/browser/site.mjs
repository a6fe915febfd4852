// Opens the built site in Chromium, from a sub-path of a plain file server that knows no MIME type for wasm.
import { mkdirSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { chromium } from "playwright-core";
import { serveFolder } from "../support/file-server.mjs";
import { findTool, root, scratchPath } from "../support/tools.mjs";

/** Every test runs under this, so none of the page can come to need `unsafe-eval` or another origin. */
const policy =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src data:";

export const phone = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

/** A link's fragment, made without the page's own encoder. */
export function linkTo(state) {
  return `#v1=${deflateSync(JSON.stringify(state)).toString("base64url")}`;
}

export function stateOfLink(link) {
  return JSON.parse(inflateSync(Buffer.from(link.split("#v1=")[1], "base64url")));
}

function isFault(message) {
  // The browser asks for an icon by itself where a page, such as plain text, names none.
  const isOurs = !message.text().includes("blocked by Playwright") && !message.location().url.endsWith("/favicon.ico");
  return isOurs && ["error", "warning"].includes(message.type());
}

/** A list that gathers errors, failed requests and requests to elsewhere than `address`. */
export function watchForFaults(context, address) {
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on("console", (message) => isFault(message) && faults.push(message.text()));
  context.on(
    "request",
    (request) => /^http/.test(request.url()) && !request.url().startsWith(address) && faults.push(request.url()),
  );
  return faults;
}

export function launchChromium() {
  return chromium.launch({
    executablePath: process.env.PASSLENS_CHROMIUM ?? findTool("chromium"),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

export async function startSite() {
  const server = await serveFolder(join(root, "dist/site"), { "content-security-policy": policy });
  const { address } = server;
  const browser = await launchChromium();
  return {
    address,
    /**
     * A page with storage of its own that has shown its first result. `prepare` runs in it before its own scripts,
     * and `beforeOpening` gets it while it is still blank.
     */
    async open({ fragment = "", prepare, beforeOpening, ...options } = {}) {
      const context = await browser.newContext({
        viewport: { width: 1280, height: 800 },
        reducedMotion: "reduce",
        serviceWorkers: "block",
        permissions: ["clipboard-read", "clipboard-write"],
        ...options,
      });
      context.setDefaultTimeout(Number(process.env.PASSLENS_PATIENCE ?? 30_000));
      const faults = watchForFaults(context, address);
      if (prepare) {
        await context.addInitScript(prepare);
      }
      const page = await context.newPage();
      await beforeOpening?.(page);
      await page.goto(address + fragment);
      await settled(page);
      return { page, faults };
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

export async function settled(page) {
  await page.locator('main[aria-busy="false"]').waitFor({ state: "attached" });
}

export function waitForFrames(page, count) {
  return page.evaluate(async (frames) => {
    for (let frame = 0; frame < frames; frame++) {
      await new Promise(requestAnimationFrame);
    }
  }, count);
}

/** Does something that makes the page work, and waits for that to end. */
export async function act(page, action) {
  await action;
  await settled(page);
}

export function press(page, name, scope = page) {
  return act(page, scope.getByRole("button", { name, exact: true }).click());
}

/** An example or a draft, from the gallery. */
export async function openExample(page, id) {
  await act(page, page.locator("#examples").dispatchEvent("click"));
  await act(page, page.locator(`.card[value="${id}"]`).dispatchEvent("click"));
}

/** Does something in the menu of this title, and closes that. */
export async function inMenu(page, title, action) {
  const panel = page.getByRole("group", { name: title });
  await page.getByTitle(title, { exact: true }).filter({ visible: true }).click();
  const result = await action(panel);
  await page.evaluate(() => document.querySelector(":popover-open")?.hidePopover());
  await settled(page);
  return result;
}

/** By its tab, or from the menu of those that have no room. */
export async function chooseView(page, name) {
  const tab = page.locator(".tabs").getByRole("button", { name, exact: true });
  await ((await tab.count())
    ? act(page, tab.click())
    : inMenu(page, "More views and options", (menu) => menu.getByRole("button", { name, exact: true }).click()));
}

const optionMenus = { Tidy: "More views and options", "Fold loops": "Options of the graph" };

/** A checkbox in one of the panes' menus. */
export function setOption(page, label, isOn) {
  const title = optionMenus[label] ?? "Targets and syntax";
  return inMenu(page, title, (menu) => menu.getByLabel(label, { exact: true }).setChecked(isOn));
}

export function downloadedGraph(page, label) {
  return inMenu(page, "Options of the graph", () => downloaded(page, label));
}

/** A row of the pipeline. If it is folded away, the idle passes are shown. */
export async function unfolded(page, key) {
  const row = page.locator(`[data-step="${key}"]`);
  if (await row.isHidden()) {
    await page
      .locator(".pipeline > div", { has: row })
      .getByRole("button", { name: /\d idle/ })
      .click();
  }
  return row;
}

export async function openLink(page, fragment) {
  await page.evaluate(async (hash) => {
    history.replaceState(null, "", "#");
    const changed = new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
    location.hash = hash;
    await changed;
  }, fragment);
  await settled(page);
}

/** Gives the file's folder. */
export async function openFile(page, name, content) {
  const folder = scratchPath("opened");
  mkdirSync(folder);
  writeFileSync(join(folder, name), content);
  await act(page, page.locator("#file").setInputFiles(join(folder, name)));
  return folder;
}

export async function chooseStep(page, key) {
  await act(page, (await unfolded(page, key)).getByRole("button").click());
}

export async function pasteSource(page, source) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), source);
  await page
    .locator(".monaco-editor .view-lines")
    .first()
    .click({ position: { x: 2, y: 2 } });
  await page.keyboard.press("ControlOrMeta+a");
  await act(page, page.keyboard.press("ControlOrMeta+v"));
}

export async function downloaded(page, name) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name, exact: true }).click(),
  ]);
  return { name: download.suggestedFilename(), text: await readFile(await download.path(), "utf8") };
}

export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
export const graph = (page) => page.getByRole("group", { name: "Graph", exact: true });
export const assembly = (page, target = "x86-64") => page.getByRole("group", { name: `${target} assembly` });
export const editorLine = (page, text) => page.locator("#editor .view-line", { hasText: text }).first();
