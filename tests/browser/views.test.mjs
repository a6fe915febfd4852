// The pipeline and the views of its steps.
import assert from "node:assert/strict";
import { load } from "passlens";
import { triple } from "../hosts/programs.mjs";
import { pageTests } from "./page-tests.mjs";
import {
  act,
  assembly,
  chooseStep,
  chooseView,
  clipboard,
  downloaded,
  downloadedGraph,
  editorLine,
  graph,
  openExample,
  press,
  setOption,
  unfolded,
} from "./site.mjs";

const { stateTest } = await pageTests();
const compiler = await load();
const passes = (...names) => ({ passes: names.map((name) => ({ name })) });
const row = (page, key) => page.locator(`[data-step="${key}"]`);
const chosen = (page) => page.locator("[data-step]:has([aria-current])").getAttribute("data-step");
const order = (page) => page.getByRole("list", { name: "Optimizer" }).locator(".step-name").allTextContents();
const blockNames = (page, mark = "") => graph(page).locator(`${mark} .name`).allTextContents();
const block = (page, name) =>
  graph(page).locator(".block", { has: page.locator(".name", { hasText: RegExp(`^${name}$`) }) });
const toggle = async (page, key) => act(page, (await unfolded(page, key)).getByRole("checkbox").click());
const key = (page, name) => act(page, page.keyboard.press(name));
const litTexts = (scope) => scope.locator(".lit").allTextContents();

stateTest(
  "presets and toggles change the code, and each step says what it did",
  { source: triple, settings: passes("dce", "mem2reg") },
  async (page) => {
    assert.match(await row(page, "mem2reg").textContent(), /mem2reg.−3<?\d/);
    assert.match(await row(page, "dce").getAttribute("class"), /idle/);
    assert.doesNotMatch(await assembly(page).innerText(), /\[r[sb]p/);
    await toggle(page, "mem2reg");
    assert.match(await row(page, "mem2reg").innerText(), /off/);
    assert.match(await graph(page).textContent(), /alloca/);
    assert.match(await assembly(page).innerText(), /\[r[sb]p/);
    await press(page, "-O1");
    assert.deepEqual(await order(page), ["input", ...compiler.presets()[1].replace(/<.*?>/g, "").split(",")]);
  },
);

stateTest("a machine pass can be turned off", "split-loops", async (page) => {
  await press(page, "Overview");
  const [before, remarks] = [await assembly(page).innerText(), page.getByRole("list", { name: "Remarks" })];
  assert.match(await remarks.innerText(), /around loop/);
  await toggle(page, "split-loops");
  assert.doesNotMatch(await remarks.innerText(), /around loop/);
  assert.notEqual(await assembly(page).innerText(), before);
});

stateTest("passes are reordered, added, removed and given parameters", "unroll", async (page) => {
  await row(page, "loop-unroll").getByRole("button").focus();
  await key(page, "Alt+ArrowDown");
  assert.deepEqual(await order(page), ["input", "instcombine", "loop-unroll", "simplifycfg"]);
  await key(page, "Alt+ArrowDown");
  await act(page, row(page, "instcombine").dragTo(row(page, "loop-unroll")));
  assert.deepEqual(await order(page), ["input", "simplifycfg", "loop-unroll", "instcombine"]);
  await press(page, "Remove this pass");
  await page.getByLabel("Add a pass").pressSequentially("dce");
  await key(page, "Enter");
  await press(page, "Run this pass earlier");
  assert.deepEqual(await order(page), ["input", "simplifycfg", "dce", "loop-unroll"]);

  await chooseStep(page, "loop-unroll");
  assert.equal(await graph(page).locator(".loop").count(), 0);
  await page.getByLabel("count").fill("2");
  await key(page, "Enter");
  assert.match(await row(page, "loop-unroll").innerText(), /count=2/);
  assert.equal(await graph(page).locator(".loop").count(), 1);
  assert.equal(await graph(page).locator(".row", { hasText: "mul" }).count(), 2);
});

stateTest(
  "arrow keys skip idle steps, and each step has its diff",
  { source: triple, settings: passes("dce", "mem2reg"), view: "changes" },
  async (page) => {
    await chooseStep(page, "input");
    await key(page, "ArrowDown");
    assert.equal(await chosen(page), "mem2reg");
    const changes = page.getByRole("group", { name: "Changes" });
    assert.equal(await changes.locator("del").count(), 4);
    assert.deepEqual(await changes.locator("ins").allInnerTexts(), ["  %result = mul i32 %x, 12345"]);
    await press(page, "After");
    assert.equal(await changes.locator("del").count(), 0);
    await press(page, "Both");
    await press(page, "Next change");
    assert.equal(await chosen(page), "select");
    await chooseStep(page, "mem2reg");
    await key(page, "Shift+ArrowUp");
    assert.equal(await chosen(page), "dce");
    await key(page, "Space");
    assert.match(await row(page, "dce").innerText(), /off/);
  },
);

stateTest("a pass says why it declined", "declined", async (page) => {
  assert.match(await row(page, "loop-unroll").innerText(), /declined/);
  assert.match(
    await page.getByRole("list", { name: "Remarks" }).innerText(),
    /Declined.*@barrier, which is convergent/s,
  );
});

stateTest(
  "the graph marks new, cloned and removed blocks in words, in IR and in machine code",
  "unswitch",
  async (page) => {
    assert.match(await graph(page).locator(".cloned .badge").first().textContent(), /copy of loop/);
    assert.equal(await graph(page).locator(".new .badge").first().textContent(), "new");
    assert.ok((await blockNames(page, ".removed")).includes("plus"));
    assert.equal(await graph(page).locator(".loop").count(), 2);
    assert.ok((await graph(page).locator(".edge text").allTextContents()).includes("false"));
    await chooseStep(page, "allocate");
    assert.match(await graph(page).textContent(), /imul e/);
    assert.ok((await graph(page).locator(".edge text").allTextContents()).includes("taken"));
  },
);

stateTest(
  "blocks keep their elements and their places from step to step, and glide when they move",
  "reg2mem",
  async (page) => {
    const top = async () => {
      const { x, y, width } = await block(page, "entry").locator(".frame").boundingBox();
      return [Math.round(x + width / 2), Math.round(y)];
    };
    await graph(page).press("+");
    await press(page, "Fit the whole graph");
    await graph(page).press("ArrowUp");
    const [place, element] = [await top(), await block(page, "test").elementHandle()];
    await chooseStep(page, "mem2reg");
    assert.deepEqual(await top(), place);
    assert.match(await element.evaluate((group) => group.isConnected && group.textContent), /phi/);
    await page.emulateMedia({ reducedMotion: "no-preference" });
    assert.equal(await element.evaluate((group) => getComputedStyle(group).transitionProperty), "transform");
    await page.emulateMedia({ reducedMotion: "reduce" });
  },
);

stateTest("the graph pans, zooms, searches, folds, shows dominators and exports", "interpreter", async (page) => {
  const box = () => block(page, "fetch").boundingBox();
  const [start, area] = [await box(), await graph(page).boundingBox()];
  await page.mouse.move(area.x + 5, area.y + 5);
  await page.mouse.down();
  await page.mouse.move(area.x + 45, area.y + 25, { steps: 2 });
  await page.mouse.up();
  assert.equal(Math.round((await box()).x - start.x), 40);
  await press(page, "Zoom in");
  assert.equal(((await box()).width / start.width).toFixed(2), "1.25");

  await page.getByLabel("Find in the graph").fill("@print");
  assert.deepEqual(await blockNames(page, ".cursor"), ["show"]);
  const found = await block(page, "show").boundingBox();
  assert.ok(found.x >= area.x && found.x + found.width <= area.x + area.width && found.y >= area.y);
  await page.getByLabel("Find in the graph").fill("");

  await press(page, "Fit the whole graph");
  await graph(page).locator(".fold").click();
  assert.deepEqual(await blockNames(page), ["entry", "fetch", "halt"]);
  assert.equal(await graph(page).locator(".folded .badge").textContent(), "loop of 6 blocks");
  await graph(page).press("n");
  await graph(page).press("n");
  await graph(page).press("f");
  assert.equal((await blockNames(page)).length, 8);

  const svg = await downloadedGraph(page, "Download as SVG");
  assert.equal(svg.name, "evaluate-input.svg");
  assert.equal(svg.text.match(/class="block"/g).length, 8);
  await press(page, "Dominators");
  const edges = (await downloadedGraph(page, "Download for Graphviz")).text.match(/b\d -> b\d/g);
  assert.deepEqual(edges, ["b0 -> b1", ...[2, 3, 4, 5, 6, 7].map((to) => `b1 -> b${to}`)]);
  await press(page, "Flow");
});

stateTest(
  "each target has its own processor, which outlasts a preset",
  { source: "define i32 @f(i32 %x) {\n  %n = call i32 @llvm.ctpop(i32 %x)\n  ret i32 %n\n}", targets: ["aarch64"] },
  async (page) => {
    assert.doesNotMatch(await assembly(page).innerText(), /popcnt/);
    await act(page, page.getByLabel("x86-64 processor").selectOption("x86-64-v2"));
    await press(page, "-O1");
    assert.match(await assembly(page).innerText(), /popcnt/);
    assert.match(await assembly(page, "aarch64").innerText(), /ret/);
    await act(page, page.getByLabel("x86-64 processor").selectOption(""));
    assert.doesNotMatch(await assembly(page).innerText(), /popcnt/);
  },
);

stateTest(
  "assembly has help, a filter, both syntaxes, copy and download",
  { source: triple, targets: ["armv7"] },
  async (page) => {
    await assembly(page).getByText("imul").hover();
    assert.match(await page.locator(".opcode-help:visible").innerText(), /^imul Multiplies/);
    assert.match(await assembly(page, "armv7").innerText(), /bx\s+lr/);
    assert.doesNotMatch(await assembly(page).innerText(), /\.globl/);
    await setOption(page, "Directives", true);
    assert.match(await assembly(page).innerText(), /\.globl/);
    await setOption(page, "AT&T syntax", true);
    const { output } = compiler.compile(triple, { function: "triple", syntax: "att" });
    await page.getByTitle("Copy the x86-64 assembly").click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    assert.equal(await clipboard(page), output);
    assert.deepEqual(await downloaded(page, "Download the x86-64 assembly"), { name: "triple-x86-64.s", text: output });
    await setOption(page, "x86-64", false);
    assert.equal(await page.locator("#traced-target").inputValue(), "armv7");
    assert.ok(await assembly(page).isHidden());
  },
);

stateTest("pointing lights ancestors and descendants everywhere, and not siblings", "unroll", async (page) => {
  await setOption(page, "aarch64", true);
  await setOption(page, "ptx", true);
  await editorLine(page, "%product = mul").hover({ position: { x: 40, y: 5 } });
  assert.equal((await litTexts(graph(page))).filter((text) => text.includes("mul")).length, 4);
  for (const target of ["x86-64", "aarch64", "ptx"]) {
    const lit = await litTexts(assembly(page, target));
    assert.ok(lit.some((text) => text.includes("mul")) && !lit.some((text) => text.includes("ret")), target);
  }
  await graph(page).locator(".row", { hasText: "%product.3 = mul" }).hover();
  assert.ok(!(await litTexts(graph(page))).some((text) => text.includes("%product.1 = mul")));
  assert.equal((await litTexts(assembly(page))).filter((text) => text.includes("mul")).length, 1);
  await page.locator(".lit-line").first().waitFor();
  await graph(page).locator(".kept .head").hover();
  assert.ok((await litTexts(assembly(page))).some((text) => text.includes("ret")));
  await assembly(page).press("End");
  assert.deepEqual(await litTexts(graph(page)), ["ret i32 %product.3"]);
});

const history = (page) => page.getByRole("region", { name: "History" });

stateTest("a history tells of cloning, expanding and spilling", "unroll", async (page) => {
  await act(page, graph(page).locator(".row", { hasText: "%product.3 = mul" }).click());
  assert.match(await history(page).innerText(), /input written.*loop-unroll cloned.*select lowered.*imul/s);
  await press(page, "select", history(page));
  assert.equal(await chosen(page), "select");
  await key(page, "Escape");
  assert.ok(await history(page).isHidden());

  await openExample(page, "expand-integer");
  await act(page, page.locator(".line-numbers", { hasText: /^3$/ }).click());
  assert.match(await history(page).innerText(), /add i128.*legalize expand integer.*add_pairs/s);
  await openExample(page, "split-loops");
  await editorLine(page, "%c = mul").click();
  await key(page, "ControlOrMeta+Enter");
  assert.match(await history(page).innerText(), /allocate spilled.*slot/s);
});

stateTest("the legalizer's value graph goes action by action", "split-vector", async (page) => {
  const values = () => page.getByRole("group", { name: "Value graph" });
  const count = (text) => values().locator(".row", { hasText: text }).count();
  assert.deepEqual([await count("<8 x float>"), await count("<4 x float>")], [3, 0]);
  await press(page, "Next action");
  assert.match(await page.locator(".caption").innerText(), /^split vector: load/);
  assert.deepEqual([await count("<8 x float>"), await count("load <4 x float>")], [2, 2]);
  assert.match(await values().locator(".next").textContent(), /fmul/);
  await page.getByLabel("Actions done").press("End");
  assert.deepEqual([await count("<8 x float>"), await count("fmul <4 x float>")], [0, 2]);
});

stateTest("live ranges show loops, splits, spills and reloads, and follow the budget", "split-loops", async (page) => {
  const ranges = page.getByRole("group", { name: "Live ranges" });
  const tags = async () => new Set(await ranges.locator("small").allInnerTexts());
  const tight = await tags();
  assert.ok(["spill", "reload", "loop"].every((tag) => tight.has(tag)));
  assert.match(await ranges.locator(".live.split.stacked title").first().textContent(), /in its stack slot/);
  await act(page, page.getByLabel("Register budget").press("End"));
  assert.deepEqual(await tags(), new Set(["loop"]));
  assert.equal(await ranges.locator(".stacked").count(), 0);
  assert.ok((await ranges.locator(".lane-names span").count()) > 6);
});

stateTest("a run shows its result, heat at any step, and check marks", "collatz", async (page) => {
  await press(page, "Run", page.locator("#views"));
  await page.getByLabel("i32 %start").fill("6");
  await key(page, "Enter");
  assert.equal(await page.locator(".run-result").innerText(), "Returned 8");
  assert.equal(await row(page, "sroa").getByRole("img", { name: "kept the result" }).count(), 1);
  assert.equal(await page.locator(".step.idle .check:visible").count(), 0);
  await chooseStep(page, "input");
  const counts = await Promise.all(
    ["test", "odd", "even"].map((name) => block(page, name).locator(".badge").textContent()),
  );
  assert.deepEqual(counts, ["ran 9×", "ran 2×", "ran 6×"]);
  await page.getByLabel("i32 %start").fill("six");
  await key(page, "Enter");
  assert.match(await page.locator(".failure").innerText(), /six/);
  assert.equal(await page.locator(".check:visible, .heat").count(), 0);
});

stateTest("a run takes a buffer and shows it afterwards", "sum", async (page) => {
  await press(page, "Run", page.locator("#views"));
  await page.getByLabel("i64 %count").fill("3");
  const runWith = async (text) => {
    await page.getByLabel("ptr %values").fill(text);
    await key(page, "Enter");
  };
  await runWith("i32[]=1,2,3");
  assert.equal(await page.locator(".run-result").innerText(), "Returned 6");
  assert.equal(await page.getByRole("group", { name: "Argument 1 afterwards" }).innerText(), "i32[3]=1, 2, 3");
  await runWith("int[]=1,2,3");
  assert.match(await page.locator(".failure").innerText(), /looks like a buffer/);
  await runWith("100,200,300");
  assert.match(await page.locator(".run-outcome .warning").innerText(), /passed as a string/);
});

stateTest("a run shows what was printed", "peel", async (page) => {
  await press(page, "Run", page.locator("#views"));
  await press(page, "Run", page.locator(".run-view"));
  assert.equal(await page.getByRole("group", { name: "Output" }).innerText(), "*,*,*,*,*");
});

stateTest(
  "a pinned configuration is compared with the present one",
  { source: triple, settings: passes("mem2reg"), view: "compare" },
  async (page) => {
    await press(page, "Pin this configuration");
    assert.ok(await page.getByText("The assembly is the same").isVisible());
    await toggle(page, "mem2reg");
    assert.ok(await page.getByText("Now: without mem2reg").isVisible());
    assert.match(await page.getByRole("row", { name: "IR instructions" }).innerText(), /2\s+5\s+\+3/);
    assert.match((await page.locator(".compare-view ins").allInnerTexts()).join(), /\[r[sb]p/);
  },
);

stateTest("a kernel is launched on the simulator, and its buffers are shown", "cuda", async (page) => {
  const firstRow = () =>
    page.getByRole("region", { name: "%y" }).locator("tbody tr").first().locator("td").allInnerTexts();
  assert.deepEqual((await firstRow()).slice(0, 3), ["100", "102", "104"]);
  assert.match(await page.locator(".run-outcome").innerText(), /split a warp 1 of 1 times/);
  await page.getByLabel("float %a").fill("0.1");
  await press(page, "Launch");
  assert.deepEqual((await firstRow()).slice(0, 3), ["100", "100.1", "100.2"]);
  await page.getByLabel("Grid").fill("2");
  await page.getByLabel("i32 %n").fill("64");
  await press(page, "Launch");
  assert.match(await page.locator(".failure").innerText(), /Stopped at line \d+/);
  await page.getByLabel("Block", { exact: true }).fill("many");
  await press(page, "Launch");
  assert.match(await page.locator(".failure").innerText(), /block/);
  await chooseView(page, "Registers");
  assert.ok(await page.getByText("every register is virtual").isVisible());
});
