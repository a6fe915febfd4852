// Runs a JavaScript sample of the manual, in Node or, where it needs one, in a page.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { launchChromium, watchForFaults } from "../browser/site.mjs";
import { serveFolder } from "../support/file-server.mjs";
import { runTool } from "../support/tools.mjs";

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

async function runInPage(context, script, folder) {
  writeFileSync(join(folder, "sample.js"), script);
  writeFileSync(join(folder, "index.html"), '<!doctype html><script type="module" src="./sample.js"></script>');
  await build({ root: folder, base: "./", logLevel: "warn", build: { outDir: "bundled" } });
  const [server, browser] = await Promise.all([serveFolder(join(folder, "bundled")), launchChromium()]);
  context.after(() => browser.close().finally(server.close));
  const page = await browser.newPage();
  const faults = watchForFaults(page.context(), server.address);
  await page.goto(server.address);
  await page.waitForFunction(() => globalThis.hasEnded).catch((error) => faults.push(error.message));
  assert.deepEqual(faults, []);
}

/** Runs the last of a page's blocks, after the others. */
export async function runScript(context, blocks, folder) {
  const script = moduleOf(blocks);
  if (/worker-client|\bdocument\./.test(script)) {
    await runInPage(context, script, folder);
  } else {
    runTool(process.execPath, ["--input-type=module"], { input: script, cwd: folder });
  }
}
