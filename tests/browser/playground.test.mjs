import assert from "node:assert/strict";
import { after, test } from "node:test";
import { branching, triple, undefinedValue } from "../hosts/programs.mjs";
import { settled, startSite, typeSource } from "./site.mjs";

const site = await startSite();
after(() => site.close());

function pageTest(name, body) {
  test(name, async () => {
    const { page, faults } = await site.open();
    await body(page);
    assert.deepEqual(faults, []);
    await page.close();
  });
}

const graphText = (page) => page.locator(".cfg").textContent();
const assemblyText = (page) => page.getByRole("group", { name: "x86-64 assembly" }).innerText();

pageTest("every example shows a graph and assembly, with no problem", async (page) => {
  const count = await page.locator("#example option:not([hidden])").count();
  assert.ok(count >= 4);
  for (let index = 0; index < count; index++) {
    await page.locator("#example").selectOption({ index });
    await settled(page);
    assert.match(await graphText(page), /ret /);
    assert.match(await assemblyText(page), /ret/);
    assert.equal(await page.locator("#problems").textContent(), "");
  }
});

pageTest("typed IR compiles, and turning a pass off changes the graph and the assembly", async (page) => {
  await page.getByRole("button", { name: "-O0" }).click();
  await page.getByRole("checkbox", { name: "mem2reg" }).check();
  await typeSource(page, triple);
  assert.match(await graphText(page), /mul i32 %x, 12345/);
  assert.match(await assemblyText(page), /12345/);
  assert.doesNotMatch(await assemblyText(page), /\[r[sb]p/);

  await page.getByRole("checkbox", { name: "mem2reg" }).uncheck();
  await settled(page);
  assert.match(await graphText(page), /%slot = alloca i32/);
  assert.match(await assemblyText(page), /\[r[sb]p/);
});

pageTest("broken IR is underlined, and the last result stays", async (page) => {
  await typeSource(page, triple);
  await page.keyboard.type("oops");
  await settled(page);
  await page.locator(".squiggly-error").waitFor();
  assert.ok(await page.getByText("Showing the last valid IR").isVisible());
  assert.match(await graphText(page), /12345/);
  await typeSource(page, undefinedValue);
  assert.match(await page.locator("#problems").textContent(), /error, line 2.*%missing/);
});

pageTest("a function and a step can be chosen, with the step's changes and remarks", async (page) => {
  await typeSource(page, triple + branching);
  await page.locator("#function").selectOption("choose");
  await settled(page);
  await page.locator("#steps").getByRole("option", { name: "input" }).click();
  await page.getByRole("heading", { name: "As written" }).waitFor();
  assert.deepEqual(await page.locator(".cfg .name").allTextContents(), ["entry", "yes", "no"]);
  assert.deepEqual(await page.locator(".cfg .edge").allTextContents(), ["true", "false", ""]);

  await page.locator("#function").selectOption("triple");
  await settled(page);
  await page.getByRole("button", { name: "Changes" }).click();
  await page.locator("#steps").press("ArrowDown");
  await page.locator("del", { hasText: "alloca" }).waitFor();
  assert.match(await page.locator("ins").innerText(), /mul i32 %x, 12345/);
  assert.ok((await page.locator(".remarks li").count()) > 0);
});

pageTest("pointing at assembly lights its line in the editor and the graph", async (page) => {
  await typeSource(page, triple);
  await page.locator("#assembly").getByText("12345").first().hover();
  await page.locator(".monaco-editor .lit-line").waitFor();
  const litRows = await page
    .locator(".cfg .row")
    .evaluateAll((rows) =>
      rows
        .filter((row) => getComputedStyle(row.querySelector("rect")).fill.includes("240, 180"))
        .map((row) => row.textContent),
    );
  assert.deepEqual(litRows, ["%result = mul i32 %x, 12345"]);
});

pageTest("the graph pans and zooms, and the theme switches", async (page) => {
  const block = () => page.locator(".cfg .block").first().boundingBox();
  const start = await block();
  await page.mouse.move(start.x + 10, start.y + 10);
  await page.mouse.down();
  await page.mouse.move(start.x + 60, start.y + 40);
  await page.mouse.up();
  assert.equal(Math.round((await block()).x - start.x), 50);
  await page.getByRole("button", { name: "Zoom in" }).click();
  assert.ok((await block()).width > start.width * 1.2);

  await page.getByRole("button", { name: "Dark theme" }).click();
  await page.locator(".monaco-editor.vs-dark").first().waitFor();
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(23, 26, 33)");
});
