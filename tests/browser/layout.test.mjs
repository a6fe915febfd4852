// The playground's panes and layouts, the pipeline's folding, remarks, the presentation, and the ways to start.
import assert from "node:assert/strict";
import { triple } from "../hosts/programs.mjs";
import { manyBlocks } from "./large-inputs.mjs";
import { pageTests } from "./page-tests.mjs";
import { cutOff, typeSize, visiblePanes } from "./sight.mjs";
import {
  act,
  assembly,
  chooseStep,
  chooseView,
  editorLine,
  graph,
  inMenu,
  linkTo,
  openExample,
  openLink,
  pasteSource,
  phone,
  press,
  settled,
  stateOfLink,
} from "./site.mjs";
import { deleteDraft } from "./stored-work.mjs";

const { pageTest, stateTest } = await pageTests();
const key = (page, name) => act(page, page.keyboard.press(name));
const remarks = (page) => page.getByRole("list", { name: "Remarks" });
const shownFunction = (page) => page.locator("#function").inputValue();
const everyPane = ["source", "pipeline", "inspector", "remarks", "output"];

const twentyLines = `int search(int *items, int n, int key) {
  int low = 0;
  int high = n - 1;
  while (low <= high) {
    int middle = (low + high) / 2;
    int item = items[middle];
    if (item == key) {
      return middle;
    }
    if (item < key) {
      low = middle + 1;
    } else {
      high = middle - 1;
    }
  }
  // It is not there, so this says
  // where it would go.
  int place = low;
  return -place - 1;
}`;

pageTest("a newcomer's first minute, at 1280 by 720", { viewport: { width: 1280, height: 720 } }, async (page) => {
  assert.deepEqual(await visiblePanes(page), everyPane);
  assert.deepEqual(await cutOff(graph(page).locator(".block")), []);
  assert.ok((await typeSize(graph(page).locator(".row text"))) >= 10.4);

  await page.getByLabel("Language").selectOption("c");
  await settled(page);
  await press(page, "New");
  assert.deepEqual(
    [await page.locator("#file-name").inputValue(), await page.locator("#problems").innerText()],
    ["untitled.c", ""],
  );
  assert.doesNotMatch(await page.locator("main").innerText(), /Rust/);
  await page.keyboard.type("int f(void) {\nreturn 7;\n}");
  await settled(page);
  assert.match(await assembly(page).innerText(), /eax, 7/);

  await pasteSource(page, twentyLines);
  await page.locator("#editor .line-numbers", { hasText: "20" }).waitFor();
  assert.deepEqual(await cutOff(page.locator("#editor .line-numbers", { hasText: /^(?:1|20)$/ })), []);
  assert.match(await assembly(page).innerText(), /^search:.*ret/s);
  assert.deepEqual(await cutOff(assembly(page).locator(".opcode")), []);
  assert.ok((await typeSize(graph(page).locator(".row text"))) >= 10.4);

  await page.getByLabel("Name of the text").fill("binary search");
  await key(page, "Enter");
  await press(page, "Examples");
  const card = page.getByRole("region", { name: "Your work" }).getByRole("button");
  assert.match(await card.innerText(), /^binary search\.c\s.*\ssearch, \d+ characters$/s);
  await page.getByLabel("Find an example").fill("bank conflict");
  assert.deepEqual(await page.locator("#topics button").allInnerTexts(), ["GPUs"]);
  await key(page, "Enter");
  assert.equal(await page.locator("#note-title").innerText(), "Three transposes");
  await pasteSource(page, "// mine");
  await deleteDraft(page);
  assert.equal(await page.locator(":focus").innerText(), "Examples");
});

stateTest("any pane fills the window or is put away, and a link keeps the layout", "collatz", async (page) => {
  const { width } = page.viewportSize();
  for (const [index, title] of ["Source", "Pipeline", "View", "Remarks", "Assembly"].entries()) {
    await press(page, `Fill the window with ${title}`);
    assert.deepEqual(await visiblePanes(page), [everyPane[index]]);
    assert.equal((await page.locator(`#${everyPane[index]}`).boundingBox()).width, width);
    await key(page, "Escape");
    await press(page, `Put ${title} away`);
    assert.deepEqual(await visiblePanes(page), everyPane.toSpliced(index, 1));
    await key(page, "Enter");
  }
  for (const [layout, panes, targetCount] of [
    ["All targets", ["source", "output"], 5],
    ["Source and assembly", ["source", "output"], 1],
    ["Passes", everyPane.slice(0, -1), 0],
  ]) {
    await press(page, layout);
    assert.deepEqual(
      [await visiblePanes(page), await page.locator(".assembly-view:visible").count()],
      [panes, targetCount],
    );
  }
  await press(page, "Share");
  const link = await page.locator("#share-link").inputValue();
  await key(page, "Escape");
  await openExample(page, "sum");
  await openLink(page, linkTo(stateOfLink(link)));
  assert.equal(await page.locator('#layouts [aria-pressed="true"]').innerText(), "Passes");
  await openLink(page, linkTo({ source: triple, hiddenPanes: everyPane, view: "to-come" }));
  assert.match(await graph(page).textContent(), /12345/);
});

stateTest("idle passes fold away, and their toggles are one click off", "collatz", async (page) => {
  const rows = page.getByRole("list", { name: "Optimizer" }).locator(".step:visible");
  const [folded, fold] = [await rows.count(), page.getByRole("button", { name: /\d\d idle/ })];
  const idleCount = Number.parseInt(await fold.innerText(), 10);
  assert.ok(idleCount > folded && !(await rows.locator(".outcome").allInnerTexts()).includes("·"));
  await fold.click();
  assert.equal(await rows.count(), folded + idleCount);
  const toggle = page.getByLabel("Run dse", { exact: true });
  await act(page, toggle.uncheck());
  await chooseStep(page, "input");
  await fold.click();
  await act(page, toggle.check());
  assert.ok(await toggle.isVisible());
});

const lateChange = manyBlocks(60).replace("  %w50 = mul i32 %v50, %x", "  %w50 = mul i32 %v50, 8");

stateTest(
  "a large graph opens readable, on what changed, and a history's step leads to its instruction",
  { source: lateChange, settings: { passes: [{ name: "instcombine" }] }, targets: [] },
  async (page) => {
    assert.deepEqual(await cutOff(graph(page).locator(".row", { hasText: "shl i32 %v50" })), []);
    assert.ok((await typeSize(graph(page).locator(".row text"))) >= 10.4);
    await act(page, graph(page).locator(".row", { hasText: "shl i32 %v50" }).click());
    await press(page, "select", page.getByRole("region", { name: "History" }));
    assert.ok((await cutOff(graph(page).locator(".row.lit"))).length < (await graph(page).locator(".row.lit").count()));
    await chooseView(page, "Changes");
    await press(page, "input", page.getByRole("region", { name: "History" }));
    assert.deepEqual(await cutOff(page.locator(".changes-view .lit code")), []);
  },
);

stateTest("remarks stand beside their lines, and the list is filtered", "sum", async (page) => {
  await editorLine(page, "%total = alloca").getByText("promoted").waitFor();
  assert.match(await page.getByRole("group", { name: "Changes" }).innerText(), /%total = phi.*\s+promoted %total/);
  await chooseView(page, "Graph");
  assert.match(
    await graph(page).locator(".row", { hasText: "%total = phi" }).locator("title").textContent(),
    /promoted/,
  );

  await page.getByLabel("Filter the remarks").fill("%TOTAL");
  assert.deepEqual(
    [await remarks(page).locator("li").count(), await page.locator("#remarks output").innerText()],
    [1, "1 of 2"],
  );
  await page.getByLabel("Filter the remarks").fill("");
  const setKinds = (isUsual) =>
    inMenu(page, "Kinds and steps of remarks", async (menu) => {
      await menu.getByLabel("Applied").setChecked(isUsual);
      await menu.getByLabel("Of all steps").setChecked(!isUsual);
    });
  await setKinds(false);
  assert.deepEqual(new Set(await remarks(page).locator("b").allInnerTexts()), new Set(["Declined"]));
  await press(page, "split-loops", remarks(page));
  assert.equal(await page.locator("#step-title").innerText(), "After split-loops");
  await setKinds(true);
});

const values = Array.from({ length: 30 }, (_, index) => `%v${index}`);
const crowded = `define void @f(ptr %p) {
${values.map((value) => `  ${value} = load volatile i32, ptr %p`).join("\n")}
${values.map((value) => `  store volatile i32 ${value}, ptr %p`).join("\n")}
  ret void
}`;

stateTest(
  "a spill leads to its reason",
  { source: crowded, view: "registers", settings: { registers: 6 } },
  async (page) => {
    await act(
      page,
      page
        .locator(".registers-view .line", { hasText: "spill" })
        .nth(15)
        .click({ position: { x: 40, y: 5 } }),
    );
    const reasons = remarks(page).locator(".lit");
    assert.match(await reasons.first().innerText(), /%v\d+/);
    assert.deepEqual(await cutOff(reasons.first()), []);
  },
);

stateTest("a presentation has large type, and the arrow keys step", "unroll", async (page) => {
  await press(page, "Present");
  for (const text of [assembly(page).locator("code"), editorLine(page, "define")]) {
    assert.ok((await typeSize(text)) >= 15.9);
  }
  assert.ok((await typeSize(graph(page).locator(".row text"))) >= 13.9);
  const titles = [];
  for (const name of ["ArrowLeft", "ArrowRight", "PageDown"]) {
    await key(page, name);
    titles.push(await page.locator("#step-title").innerText());
  }
  assert.deepEqual(titles, ["Input", "After loop-unroll", "After select"]);
  await openExample(page, "split-vector");
  await key(page, "ArrowRight");
  assert.match(await page.locator(".caption").innerText(), /^split vector: load/);
  await key(page, "Escape");
  assert.deepEqual(await visiblePanes(page), everyPane);
});

stateTest("text that replaces an example leaves its name and its passes behind", "unswitch", async (page) => {
  await pasteSource(page, triple);
  assert.equal(await page.locator("#file-name").inputValue(), "untitled.ll");
  assert.equal(await page.locator('#presets [aria-pressed="true"]').innerText(), "-O2");
  await key(page, "ControlOrMeta+a");
  // Monaco indents a line only once it has drawn those above.
  for (const line of ["define void @f() {", "start:", "ret void"]) {
    await page.keyboard.type(line);
    await editorLine(page, line).waitFor();
    await key(page, "Enter");
  }
  await key(page, "}");
  await press(page, "Share");
  const { source } = stateOfLink(await page.locator("#share-link").inputValue());
  await key(page, "Escape");
  assert.equal(source, "define void @f() {\nstart:\n  ret void\n}");
});

const program = `int tiny(int x) { return x * x; }
int scaled(int n, int factor) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    sum += tiny(factor);
  return sum;
}
int other(int limit, int n) { return limit - n; }
`;

stateTest(
  "the page opens on a function of substance and follows the caret, and arguments stay with their names",
  { source: program, language: "c", view: "run", targets: [] },
  async (page) => {
    assert.equal(await shownFunction(page), "scaled");
    await page.getByLabel("i32 %n").fill(" 7 ");
    await page.getByLabel("i32 %factor").fill("3");
    await key(page, "Enter");
    assert.equal(await page.locator(".run-result").innerText(), "Returned 63");
    await act(page, editorLine(page, "int other").click());
    assert.deepEqual(
      [await shownFunction(page), await page.locator(".run-result").innerText()],
      ["other", "Returned -2"],
    );
    await act(page, editorLine(page, "return sum").click());
    assert.equal(await page.locator(".run-result").innerText(), "Returned 63");
    await act(page, editorLine(page, "int tiny").click());
    assert.equal(await shownFunction(page), "scaled");
    await press(page, "Show it alone");
    assert.equal(await shownFunction(page), "tiny");
  },
);

const namesakes = ["sort_all", "_ZN3lib4sortEv", "sort"].map((name) => triple.replace("@triple", `@${name}`)).join("");

stateTest("an exact name with Enter opens that function", { source: namesakes }, async (page) => {
  for (const [typed, opened] of [
    ["sort", "sort"],
    ["lib::sort", "lib::sort()"],
  ]) {
    await page.locator("#function").fill(typed);
    await key(page, "Enter");
    assert.equal(await shownFunction(page), opened);
  }
});

const long = { source: manyBlocks(30), settings: { level: 0 }, targets: [] };

pageTest(
  "on a phone, hidden panes follow the selection, and nothing covers an error",
  { ...phone, fragment: linkTo(long) },
  async (page) => {
    await press(page, "Assembly");
    await assembly(page).press("End");
    await act(page, assembly(page).locator(".line", { hasText: "imul" }).last().tap());
    await press(page, "IR");
    assert.deepEqual(await cutOff(page.locator(".plain-editor .lit-line")), []);
    await press(page, "View");
    assert.match(await graph(page).locator(".row.lit").first().textContent(), /%w29/);

    await press(page, "IR");
    await act(page, page.getByRole("textbox", { name: "LLVM IR" }).fill(triple.replace("12345", "%missing")));
    assert.equal(await page.locator(".plain-editor u").innerText(), "%missing");
    assert.match(await page.locator(".plain-editor .numbers").innerText(), /^1\s+2\s+3/);
    const [text, mark] = await Promise.all(["#editor", "#stale-mark"].map((id) => page.locator(id).boundingBox()));
    assert.ok(mark.y >= text.y + text.height);

    await openExample(page, "transpose");
    await press(page, "View");
    await page.setViewportSize({ width: 390, height: 520 });
    await page.getByLabel("Grid").press("Enter");
    await settled(page);
    assert.deepEqual(await cutOff(page.locator(".run-result")), []);
  },
);

pageTest(
  "without its wasm file the page says so, has Help, and tries again",
  { ...phone, beforeOpening: (page) => page.context().route("**/*.wasm", (route) => route.fulfill({ body: "" })) },
  async (page) => {
    assert.match(await page.getByRole("alert").innerText(), /The compiler did not load/);
    await press(page, "Help");
    await press(page, "Close", page.getByRole("dialog"));
    await page.context().unrouteAll();
    await press(page, "Try again");
    assert.match(await graph(page).textContent(), /phi/);
  },
);
