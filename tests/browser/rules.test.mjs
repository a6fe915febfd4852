// The levels' presets, and rules in the playground: one's own, and the built-in ones.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "passlens";
import { cliPath, runTool, scratchPath } from "../support/index.mjs";
import { pageTests } from "./page-tests.mjs";
import {
  act,
  assembly,
  chooseView,
  downloaded,
  openExample,
  openLink,
  phone,
  press,
  settled,
  stateOfLink,
} from "./site.mjs";
import { draftIds } from "./stored-work.mjs";

const { pageTest, stateTest } = await pageTests();
const source = "define i32 @f(i32 %x) {\n  %y = mul i32 %x, 8\n  %z = xor i32 %y, 12345\n  ret i32 %z\n}\n";
const state = { source, targets: ["x86-64"], step: "instcombine" };
const spelledOut = "spelled-out: xor %x, 12345 => sub (or %x, 12345), (and %x, 12345)\n";
const grows = "grows: icmp sgt (add %x, 1), %x => true";

const box = (page) => page.getByRole("textbox", { name: "Your rules" });
const verdicts = (page) => page.getByRole("list", { name: "Verdicts" }).innerText();
const remarks = (page) => page.getByRole("list", { name: "Remarks" }).innerText();
const type = (page, rules) => act(page, box(page).fill(rules));

async function openRules(page) {
  if (!(await page.locator("#rules").isVisible())) {
    await press(page, "Rules");
  }
}

/** Share's link, and what its command gives beside its downloads. */
async function share(page, ...downloads) {
  const folder = scratchPath("shared");
  mkdirSync(folder);
  await press(page, "Share");
  for (const label of ["Download the IR", ...downloads]) {
    const { name, text } = await downloaded(page, label);
    writeFileSync(join(folder, name), text);
  }
  const [link, command] = await Promise.all(["link", "command"].map((id) => page.inputValue(`#share-${id}`)));
  await page.keyboard.press("Escape");
  const env = { NODE: process.execPath, CLI: cliPath, PATH: process.env.PATH };
  const output = runTool("sh", ["-c", `passlens() { "$NODE" "$CLI" "$@"; }\n${command}`], { cwd: folder, env });
  assert.equal(output, (await downloaded(page, "Download the x86-64 assembly")).text);
  return { link, command };
}

stateTest("-O3 and -Os list their own passes, and go into the link and the command", "collatz", async (page) => {
  const presets = (await load()).presets();
  for (const [index, level] of [3, "s"].entries()) {
    await press(page, `-O${level}`);
    const { link, command } = await share(page);
    assert.match(command, RegExp(`^passlens collatz.ll -O${level} --target x86-64 --function \\w+$`));
    await openLink(page, new URL(link).hash);
    assert.equal(await page.locator('#presets [aria-pressed="true"]').innerText(), `-O${level}`);
    const rows = page.getByRole("list", { name: "Optimizer" }).locator(".step-name");
    assert.equal((await rows.allTextContents()).join(), `input,${presets[3 + index].replace(/<.*?>/g, "")}`);
    assert.ok(!(await page.locator(".step .outcome").allTextContents()).includes(""));
  }
});

stateTest("a right rule is checked and applied, and a wrong one is shown at its line", state, async (page) => {
  await openRules(page);
  await type(page, spelledOut);
  assert.match(await verdicts(page), /^checked\s*line 1\s*spelled-out$/m);
  assert.doesNotMatch(await page.locator("#rules").innerText(), /prove/i);
  assert.match(await remarks(page), / \^ 12345 became [^`]* \(spelled-out\)/);
  const applied = await assembly(page).innerText();
  assert.match(applied, /\bor\b/);

  await type(page, `${spelledOut}\n${grows}`);
  assert.match(await verdicts(page), /^error\s*line 3\s*the rule 'grows' is wrong: with %x = i4 7, the pattern gives/);
  assert.deepEqual(await page.locator(".lines .wrong").allTextContents(), [grows]);
  await page.getByLabel("Your rules").blur();
  assert.match(await page.locator(".lines .wrong").getAttribute("data-fault"), /%x = i4 7/);
  assert.equal(await page.locator("#stale-mark").innerText(), "Stale: your rules have an error");
  assert.equal(await assembly(page).innerText(), applied);
  await press(page, "line 3", page.locator("#rules"));
  assert.equal(await box(page).evaluate(({ selectionStart }) => selectionStart), spelledOut.length + 1);

  await type(page, "<img src=x>: add %x, 0 => %x\n");
  assert.match(await verdicts(page), /^error\s*line 1/);
  assert.equal(await page.locator('img[src="x"]').count(), 0);

  await type(page, "");
  assert.ok(!(await page.locator("#stale-mark").isVisible()));
  assert.match(await assembly(page).innerText(), /xor/);
  await press(page, "Insert an example");
  assert.match(await verdicts(page), /^checked.*so instcombine applies/s);
  await press(page, "-O0");
  assert.match(await verdicts(page), /^checked.*needs instcombine/s);
});

stateTest("rules go into the link and the command, and Compare shows what they do", state, async (page) => {
  await chooseView(page, "Compare");
  await press(page, "Pin this configuration");
  await openRules(page);
  await type(page, spelledOut);
  assert.equal(await page.locator(".compare-view .difference").innerText(), "Now: with your rules");
  assert.doesNotMatch(await page.locator(".compare-view").innerText(), /The assembly is the same/);
  const { link, command } = await share(page, "Download the rules");
  assert.match(command, / --rules own-\w{6}\.rules /);
  assert.equal(stateOfLink(link).rules, spelledOut);
  await press(page, "Close the rules");
  await openExample(page, "sum");
  await openLink(page, new URL(link).hash);
  assert.ok(await box(page).isVisible());
  assert.equal(await box(page).inputValue(), spelledOut);
});

pageTest("rules that are typed over an example outlast a preset, another example and the tab", {}, async (page) => {
  const halfWritten = `${spelledOut}next: add %x,`;
  await openRules(page);
  await type(page, halfWritten);
  await press(page, "-O1");
  const [draft] = await draftIds(page);
  assert.match(draft, /^draft-/);
  await openExample(page, "sum");
  assert.equal(await box(page).inputValue(), "");
  const [other, address] = [await page.context().newPage(), page.url()];
  await page.close();
  await other.goto(address);
  await settled(other);
  await openExample(other, draft);
  assert.equal(await box(other).inputValue(), halfWritten);
  assert.match(await verdicts(other), /^error\s*line 2/);
});

stateTest("a built-in rule is turned off from its remark, and found and turned on in the list", state, async (page) => {
  const rule = (await load()).rules().find(({ name }) => name === "mul-power");
  await press(page, "Turn off mul-power");
  assert.doesNotMatch(await remarks(page), /mul-power/);
  assert.match(await page.locator("#rules-row").innerText(), /mul-power off/);
  assert.match((await share(page)).command, / --disable mul-power /);

  await openRules(page);
  await press(page, "Built in");
  const list = page.getByRole("list", { name: "Built-in rules" });
  await page.getByLabel("Find a rule").fill(rule.reason.toUpperCase());
  assert.ok((await list.innerText()).includes(rule.reason));
  assert.doesNotMatch(await list.innerText(), /or-minus-and/);
  await page.getByLabel("Only those off").check();
  assert.equal(await list.getByRole("checkbox").count(), 1);
  await act(page, list.getByLabel("mul-power", { exact: true }).check());
  assert.match(await remarks(page), /\(mul-power\)/);
});

stateTest(
  "a link opens that turns off a rule which there no longer is",
  { ...state, settings: { disabledRules: ["gone-long-ago", "mul-power"] } },
  async (page) => assert.match((await share(page)).command, / --disable mul-power /),
);

stateTest("a stored link with rules and -Os opens whole", "sum", async (page) => {
  const sample = JSON.parse(readFileSync(new URL("link-v1-rules.json", import.meta.url), "utf8"));
  await openLink(page, sample.fragment);
  const { link, command } = await share(page, "Download the rules");
  assert.match(command, / -Os .* --disable mul-power --rules own-/);
  const { rules, pinned } = stateOfLink(link);
  assert.deepEqual([rules, pinned.rules, pinned.level], [sample.state.rules, sample.state.pinned.rules, 3]);
});

pageTest("on a phone, the pipeline's button leads to the rules", phone, async (page) => {
  await press(page, "Pipeline");
  await press(page, "Rules");
  await type(page, grows);
  assert.match(await verdicts(page), /%x = i4 7/);
});
