// Opens the built site in Chromium, from a sub-path of a plain file server that knows no MIME type for wasm.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";
import { findTool, root } from "../support/tools.mjs";

const subPath = "/some/sub-path/";
const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export async function startSite() {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const name = pathname.slice(subPath.length) || "index.html";
    const body = pathname.startsWith(subPath) && (await readFile(join(root, "dist/site", name)).catch(() => false));
    response.writeHead(body ? 200 : 404, { "content-type": types[extname(name)] ?? "application/octet-stream" });
    response.end(body || "");
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const address = `http://127.0.0.1:${server.address().port}${subPath}`;
  const browser = await chromium.launch({
    executablePath: process.env.PASSLENS_CHROMIUM ?? findTool("chromium"),
    args: ["--disable-gpu", "--disable-quic"],
  });
  return {
    /** A page that has shown its first result. `faults` gathers errors, failed requests and requests to elsewhere. */
    async open(options = {}) {
      const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
      page.setDefaultTimeout(20_000);
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
      page.on(
        "request",
        (request) => /^http/.test(request.url()) && !request.url().startsWith(address) && faults.push(request.url()),
      );
      await page.goto(address);
      await page.locator(".monaco-editor .view-line").first().waitFor();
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
  await page.locator('main[aria-busy="false"]').waitFor();
}

export async function typeSource(page, source) {
  await page.locator(".monaco-editor").first().click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await page.keyboard.insertText(source);
  await settled(page);
}
