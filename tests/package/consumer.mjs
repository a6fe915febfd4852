// A user's project outside the checkout, and all that must work in it once the package is installed.
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import MarkdownIt from "markdown-it";
import rehypeStringify from "rehype-stringify";
import remarkParse from "remark-parse";
import remarkRehype from "remark-rehype";
import { unified } from "unified";
import { build, createServer } from "vite";
import webpack from "webpack";
import { nodeTool } from "../../build-scripts/toolchain.mjs";
import { launchChromium, watchForFaults } from "../browser/site.mjs";
import { serveFolder } from "../support/file-server.mjs";
import { link, runExecutable } from "../support/machines.mjs";
import { startServing } from "../support/serve.mjs";
import { root, runTool, scratchFile } from "../support/tools.mjs";
import { source } from "./project/source.js";

/** Links the assembly with a C caller, and runs it. */
function assertWorks(assembly) {
  const caller = '#include <stdio.h>\nint scale(int);\nint main(void) { printf("%d", scale(3)); }\n';
  assert.equal(runExecutable(link(assembly, "x86-64", [scratchFile("caller.c", caller)]), "x86-64"), "37035");
}

async function assertPageWorks(context, address) {
  const browser = await launchChromium();
  context.after(() => browser.close());
  const page = await browser.newPage();
  const faults = watchForFaults(page.context(), address);
  await page.goto(address);
  await page
    .locator("#done")
    .waitFor({ state: "attached", timeout: 60_000 })
    .catch((error) => faults.push(error.message));
  assert.deepEqual(faults, []);
  assertWorks(await page.locator("#direct").textContent());
  assertWorks(await page.locator("#worker").textContent());
  assert.match(await page.locator("#graph svg").textContent(), /12345/);
  await page.locator("passlens-view").getByText("imul").first().waitFor();
  assert.deepEqual(faults, []);
}

async function assertBundleWorks(context, folder) {
  const server = await serveFolder(folder);
  context.after(server.close);
  await assertPageWorks(context, server.address);
}

/** Adds the tests for the project in `folder`, which has the package installed. */
export function testConsumer(folder) {
  cpSync(join(root, "tests/package/project"), folder, { recursive: true });
  const installed = join(folder, "node_modules/passlens");
  const command = join(folder, "node_modules/.bin/passlens");

  test("every export, the licence and the manual are there", () => {
    const { exports } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
    const paths = Object.values(exports).flatMap((entry) => (typeof entry === "string" ? entry : Object.values(entry)));
    for (const path of [...paths, "include/passlens.cuh", "LICENSE", "dist/site/manual/index.html"]) {
      assert.ok(existsSync(join(installed, path)), path);
    }
  });

  test("the command compiles and serves", async (context) => {
    assertWorks(runTool(command, ["-"], { input: source, cwd: folder }));
    const address = await startServing(context, command, ["serve", "--port", "0"], { cwd: folder });
    assert.match(await (await fetch(address)).text(), /<title>Passlens/);
  });

  test("the API compiles in Node", () => {
    assertWorks(runTool(process.execPath, ["node.js"], { cwd: folder }));
  });

  test("both Markdown plugins compile", async () => {
    const { markdownItPlugin, remarkPlugin } = (await import(pathToFileURL(join(folder, "plugins.js")))).plugins;
    const page = `~~~llvm passlens show=asm\n${source}~~~\n`;
    const remark = unified().use(remarkParse).use(remarkPlugin).use(remarkRehype).use(rehypeStringify);
    assert.match(new MarkdownIt().use(markdownItPlugin).render(page), /<passlens-view.*imul/s);
    assert.match(String(await remark.process(page)), /<passlens-view.*imul/s);
  });

  test("the types hold under Node's resolution and a bundler's", () => {
    for (const module of ["nodenext", "preserve"]) {
      const flags = ["--noEmit", "--strict", "--checkJs", "--target", "es2023", "--module", module];
      runTool(nodeTool("tsc"), [...flags, "node.js", "page.js", "plugins.js"], { cwd: folder });
    }
  });

  test("a page bundled by Vite compiles", async (context) => {
    await build({ root: folder, base: "./", logLevel: "warn", build: { outDir: "by-vite" } });
    await assertBundleWorks(context, join(folder, "by-vite"));
  });

  test("a page on Vite's development server compiles", async (context) => {
    const server = await createServer({ root: folder, logLevel: "warn", server: { host: "127.0.0.1", port: 0 } });
    context.after(() => server.close());
    await server.listen();
    await assertPageWorks(context, server.resolvedUrls.local[0]);
  });

  test("a page bundled by webpack compiles", async (context) => {
    const path = join(folder, "by-webpack");
    const settings = { mode: "production", context: folder, entry: "./page.js", output: { path }, performance: false };
    const stats = await new Promise((resolve, reject) =>
      webpack(settings, (error, result) => (error ? reject(error) : resolve(result))),
    );
    assert.ok(!stats.hasErrors() && !stats.hasWarnings(), stats.toString("errors-warnings"));
    const html = readFileSync(join(folder, "index.html"), "utf8");
    writeFileSync(join(path, "index.html"), html.replace('type="module" src="./page.js"', 'defer src="./main.js"'));
    await assertBundleWorks(context, path);
  });
}
