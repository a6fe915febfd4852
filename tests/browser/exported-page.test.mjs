import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { load } from "passlens";
import { renderPipelinePage } from "passlens/render";
import { example, hostile, scale } from "../markdown/samples.mjs";
import { cliPath, scratchFile, tryTool } from "../support/index.mjs";
import { downloaded, launchChromium, linkTo, press, startSite, watchForFaults } from "./site.mjs";

const [browser, compiler] = await Promise.all([launchChromium(), load()]);
after(() => browser.close());
const context = await browser.newContext({ offline: true });
const faults = watchForFaults(context, "file:");
const page = await context.newPage();

const emit = (input, ...flags) => tryTool(process.execPath, [cliPath, "-", "--emit", "html", ...flags], { input });

/** Reads a page from the disk by what version 1 promises. */
async function read(html) {
  await page.goto(pathToFileURL(scratchFile("exported.html", html)).href);
  assert.deepEqual(faults, []);
  return page.evaluate(() => ({
    version: document.querySelector('meta[name="passlens-format"]').content,
    steps: [...document.querySelectorAll('section[id^="step-"]')].map((section) => section.dataset.name),
    assembly: document.querySelector("#assembly pre").textContent,
    source: document.querySelector("#source pre").textContent,
  }));
}

test("the page opens from a disk, with every step, the assembly and the source", async () => {
  const source = example("peel");
  const trace = compiler.trace(source, { target: "aarch64", passes: "loop-peel,sroa" });
  assert.deepEqual(await read(emit(source, "--target", "aarch64", "--passes", "loop-peel,sroa").stdout), {
    version: "1",
    steps: trace.steps.map(({ name }) => name),
    assembly: `${trace.output.trimEnd()}\n`,
    source,
  });
  assert.equal(await page.locator("svg").count(), trace.steps.filter(({ changed, index }) => changed || !index).length);
  assert.match(await page.locator("#step-1 svg").textContent(), /commamerged/);
  const margin = await page
    .locator("#source pre > *")
    .first()
    .evaluate((line) => getComputedStyle(line, "::before").content);
  assert.equal(margin, "counter(line)");
});

test("users' text stays text", async () => {
  assert.equal((await read(emit(hostile).stdout)).source, hostile);
  assert.match(await page.title(), /^@f<\/script><\/pre><\/svg><img .*\{\{ 6\*7 \}\}'&amp;"/);
  assert.equal(await page.locator("img, script").count(), 0);
});

test("a large function's steps list what changed, and count the rest", async () => {
  const calls = "  call void @g(i32 %x)\n".repeat(600);
  const source = `define void @f(i32 %x) {\n${calls}  %dead = add i32 %x, 1\n${calls}  ret void\n}\ndeclare void @g(i32)\n`;
  await read(emit(source, "--passes", "dce").stdout);
  const lines = await page.locator("#step-1 pre > *").allTextContents();
  assert.deepEqual(
    [lines[0], lines[4], lines[8]],
    ["; 598 unchanged\n", "  %dead = add i32 %x, 1\n", "; 598 unchanged\n"],
  );
});

test("a huge step is cut short, and a huge source stays whole as text", async () => {
  const calls = "  call void @g(i32 %x)\n".repeat(6000);
  const comment = `; <b>${"x".repeat(80)}\n`.repeat(50_000);
  const source = `define void @f(i32 %x) {\n${calls}  ret void\n}\ndeclare void @g(i32)\n${comment}`;
  const trace = { ...compiler.trace(source, { function: "f", optLevel: 0 }), output: "" };
  const html = await renderPipelinePage(source, { ...trace, steps: trace.steps.slice(0, 1) }, (step) =>
    compiler.snapshot(source, { function: "f", optLevel: 0 }, step),
  );
  // With the label and the return, the function has 6,002 lines.
  assert.match(html, /; 1002 more lines are left out/);
  assert.equal(html.split("; &#60;b&#62;x").length - 1, 50_000);
});

test("a page past the limit is refused by name", async () => {
  const source = scale(3);
  const trace = compiler.trace(source, { function: "scale" });
  const remarks = [{ kind: "missed", message: "x".repeat(1 << 20), line: 0 }];
  const steps = Array.from({ length: 300 }, (_, index) => ({ index: index + 1, name: "dce", changed: false, remarks }));
  await assert.rejects(
    renderPipelinePage(source, { ...trace, steps }, assert.fail),
    /@scale would pass the limit of 256 MB/,
  );
});

test("bad input gives an error and no page", () => {
  for (const [result, status, message] of [
    [emit(scale("%missing")), 1, /<stdin>:2:.*%missing/],
    [emit("declare void @f()\n"), 1, /no function/],
    [emit(scale(3), "--function", "other"), 2, /other/],
  ]) {
    assert.deepEqual([result.status, result.stdout], [status, ""]);
    assert.match(result.stderr, message);
  }
});

test("the playground exports the same bytes", async (t) => {
  const site = await startSite();
  t.after(() => site.close());
  const source = example("clang");
  const opened = await site.open({ fragment: linkTo({ source, target: "armv7" }) });
  await press(opened.page, "Share");
  assert.equal((await downloaded(opened.page, "Download the page")).text, emit(source, "--target", "armv7").stdout);
});

test("a stored page of version 1 and a new one read alike", async () => {
  const stored = await read(readFileSync(new URL("exported-v1.html.txt", import.meta.url)));
  const fresh = await read(emit(stored.source, "-O0").stdout);
  assert.deepEqual([fresh.version, fresh.steps[0], fresh.source], [stored.version, stored.steps[0], stored.source]);
});
