import assert from "node:assert/strict";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { build } from "vite";
import { triple } from "../hosts/programs.mjs";
import { root } from "../support/tools.mjs";
import { pageTests } from "./page-tests.mjs";
import { phone } from "./site.mjs";

const { site, pageTest } = await pageTests();

pageTest(
  "the views are small, and work in a shadow root on a page that has none of their styles",
  phone,
  async (page) => {
    const [{ output }] = await build({
      configFile: false,
      logLevel: "error",
      build: {
        write: false,
        lib: { entry: join(root, "tests/browser/hosted-views.ts"), formats: ["iife"], name: "hosted" },
        rolldownOptions: {
          external: ["passlens/worker-client"],
          output: { globals: { "passlens/worker-client": "workerClient" } },
        },
      },
    });
    assert.ok(brotliCompressSync(output[0].code).length < 30_000);
    const [worker] = page.workers();
    await page.route("**/blank", (route) =>
      route.fulfill({ contentType: "text/html", body: "<div id=host style='width:900px'></div>" }),
    );
    await page.route("**/api/*", (route) =>
      route.fulfill({ path: join(root, "dist/api", route.request().url().split("/").at(-1)) }),
    );
    const workerUrl = worker.url();
    await page.goto(`${site.address}blank`);
    await page.evaluate(
      async () => Object.assign(window, { workerClient: await import("./api/worker-client.js") }) && undefined,
    );
    await page.addScriptTag({ content: output[0].code });
    await page.evaluate(
      ([source, url]) => hosted.mount(document.querySelector("#host"), source, url),
      [triple, workerUrl],
    );

    const multiplication = page.locator(".cfg .row", { hasText: "mul" });
    await multiplication.dispatchEvent("pointerover");
    assert.match(await page.locator(".listing .lit").first().innerText(), /imul/);
    assert.equal(
      await multiplication.locator(".opcode").evaluate((token) => getComputedStyle(token).fill),
      "rgb(102, 57, 186)",
    );
    await page.locator('[data-step="input"] button').press("ArrowDown");
    await page.locator(".cfg .row", { hasText: "mul i32 %x" }).waitFor();
    assert.equal(await page.locator("[aria-current]:focus").count(), 1);
  },
);
