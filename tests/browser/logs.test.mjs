// Logs of LLVM's passes in the playground.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { clangLog, irOf, optLog, smallC } from "../logs/logs.mjs";
import { cliPath } from "../support/compiler.mjs";
import { startServing } from "../support/serve.mjs";
import { scratchFile, scratchPath } from "../support/tools.mjs";
import { pageTests } from "./page-tests.mjs";
import { act, assembly, chooseStep, chooseView, graph, linkTo, openFile, openLink, press, settled } from "./site.mjs";

const { site, pageTest } = await pageTests();
const recordsPath = scratchPath("small.opt.yaml");
const log = clangLog(22, "-print-after-all", `-foptimization-record-file=${recordsPath}`, smallC);
const withModules = optLog(22, irOf(22, smallC), "-passes=sroa,instcombine", "-print-changed", "-print-module-scope");

const dump = (page) => page.getByRole("group", { name: "Dump", exact: true });
const history = (page) => page.getByRole("region", { name: "History" });

async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((texts) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(texts)) {
      transfer.items.add(new File([text], name));
    }
    return transfer;
  }, files);
  await act(page, page.locator("#workspace").dispatchEvent("drop", { dataTransfer }));
}

pageTest("from a dropped log to the pass that removed an instruction, and on to Passlens", {}, async (page) => {
  await drop(page, { "small.log": log });
  assert.equal(await page.locator("#function").inputValue(), "sum");
  await chooseStep(page, "SROAPass");
  await act(page, dump(page).getByText("7777").click());
  assert.match(await history(page).innerText(), /inferred/);
  const last = history(page).getByRole("listitem").last();
  assert.equal(await last.innerText(), "EarlyCSEPass removed");
  await chooseView(page, "Changes");
  await press(page, "EarlyCSEPass", last);
  assert.equal(await page.locator("#step-title").innerText(), "After EarlyCSEPass");
  assert.match((await page.locator(".changes-view del").allInnerTexts()).join(), /7777/);
  assert.ok(await page.getByRole("button", { name: "Continue here" }).isDisabled());

  await chooseView(page, "Graph");
  await drop(page, { "small.opt.yaml": readFileSync(recordsPath, "utf8") });
  await chooseStep(page, "LICMPass#2");
  assert.match(await page.getByRole("list", { name: "Remarks" }).innerText(), /small\.c:15:\d+: hoisting mul/);
  assert.match(await graph(page).textContent(), /not in this dump/);
  await chooseStep(page, "Greedy Register Allocator (greedy)");
  assert.match(await graph(page).textContent(), /bb\.0 \(%ir-block\.2\)/);

  await chooseView(page, "Compare");
  const sides = await page.locator(".log-side h3").allInnerTexts();
  assert.match(sides.join(), /^LLVM: \d+ instructions, \d+ blocks,Passlens: \d+ instructions, \d+ blocks$/);
  await press(page, "Machine code");
  assert.match(await page.getByRole("group", { name: "Passlens's result" }).innerText(), /^sum:/);

  await chooseStep(page, "GlobalOptPass");
  await press(page, "Continue here");
  assert.match(await assembly(page).innerText(), /3333/);
  await press(page, "Back to the log");
  assert.match(await dump(page).innerText(), /define dso_local i32 @sum/);
});

pageTest("a large log stays out of the editor, drafts and links, and a cut dump is text", {}, async (page) => {
  const cut = withModules.slice(0, withModules.indexOf("mul nsw", withModules.indexOf("InstCombinePass on sum")));
  await openFile(page, "large.log", cut.replace("*** IR Dump After", `${"other output\n".repeat(400_000)}$&`));
  assert.match(await page.locator("#note").innerText(), /too large for the editor, a draft or a link/);
  assert.match(await page.locator("#editor").innerText(), /large\.log\shas\s4\.9\d\sMB/);
  await chooseStep(page, "InstCombinePass");
  assert.match(await page.locator("#inspector").innerText(), /no code to show: the dump breaks off/);
  assert.match(await dump(page).innerText(), /define dso_local i32 @sum/);
  await press(page, "Share");
  assert.equal(await page.locator("#share-link").inputValue(), "");
  assert.match(await page.locator("#share-command").inputValue(), /^passlens large\.log --function sum --emit html/);
  await act(page, page.reload());
  assert.match(await page.locator("#problems").innerText(), /no longer holds the log/);
  await press(page, "Examples");
  assert.doesNotMatch(await page.locator("#gallery").innerText(), /large\.log/);
  await page.keyboard.press("Escape");

  // A small log is a text like any other.
  await openLink(page, linkTo({ source: withModules, function: "twins", step: "SROAPass" }));
  assert.match(await dump(page).innerText(), /@twins/);
});

test("serve --llvm shows what the user's clang does to a file", async (context) => {
  const path = scratchFile("code.c", "int scale(int x) { return x * 4096; }\n");
  const env = { ...process.env, PASSLENS_CLANG: "clang++-22" };
  const stdio = ["ignore", "pipe", "ignore"];
  const address = await startServing(context, process.execPath, [cliPath, "serve", path, "--llvm", "--port=0"], {
    env,
    stdio,
  });
  const { page } = await site.open();
  await page.goto(address);
  await settled(page);
  await chooseStep(page, "InstCombinePass");
  assert.match(await dump(page).innerText(), /shl nsw i32 %x, 12/);
  assert.ok(await page.getByRole("button", { name: "Continue here" }).isEnabled());
});
