// C in the page, and IR beside the source that it was made from.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { divide, fill, weigh } from "../hosts/c-programs.mjs";
import { triple } from "../hosts/programs.mjs";
import { clang } from "../support/index.mjs";
import { pageTests } from "./page-tests.mjs";
import {
  act,
  assembly,
  chooseStep,
  editorLine,
  graph,
  pasteSource,
  press,
  setOption,
  settled,
  stateOfLink,
  waitForFrames,
} from "./site.mjs";

const { pageTest, stateTest } = await pageTests();
const sample = JSON.parse(readFileSync(new URL("link-v1-c.json", import.meta.url), "utf8"));
const language = (page) => page.getByLabel("Language");
const problems = (page) => page.locator("#problems").innerText();
const lineText = async (page, text) => (await editorLine(page, text).innerText()).replaceAll("\u00a0", " ");
const litOpcodes = (view) => view.locator(".lit .opcode").allTextContents();

function openFiles(page, files) {
  const all = Object.entries(files).map(([name, text]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(text),
  }));
  return act(page, page.locator("#file").setInputFiles(all));
}

/** Runs in a page: the box of each character of a line of the editor. */
function boxesOf(line) {
  const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  const boxes = [];
  while (walker.nextNode()) {
    for (const [index, character] of walker.currentNode.data.split("").entries()) {
      const range = new Range();
      range.setStart(walker.currentNode, index);
      range.setEnd(walker.currentNode, index + 1);
      boxes.push({ character: character.replace("\u00a0", " "), ...range.getBoundingClientRect().toJSON() });
    }
  }
  return boxes;
}

/** Points at the far side of the first character of `part`, which Monaco itself takes for the next. */
async function pointAt(page, line, part) {
  const boxes = await editorLine(page, line).evaluate(boxesOf);
  const { right, top } =
    boxes[
      boxes
        .map(({ character }) => character)
        .join("")
        .indexOf(part)
    ];
  await page.mouse.move(right - 1.5, top + 6);
}

/** The characters of a line that lie under a decoration. */
async function marked(page, line, selector = ".lit-span") {
  await waitForFrames(page, 2);
  const marks = await page.$$eval(`#editor ${selector}`, (all) =>
    all.map((mark) => mark.getBoundingClientRect().toJSON()),
  );
  const isMarked = ({ x, y }) =>
    marks.some(({ left, right, top, bottom }) => left < x + 3 && x + 3 < right && top < y + 6 && y + 6 < bottom);
  const boxes = await editorLine(page, line).evaluate(boxesOf);
  return boxes
    .filter(isMarked)
    .map(({ character }) => character)
    .join("");
}

const requested = [];

pageTest(
  "the page opens on IR without the front end, offers pasted C as such, and keeps the language in the draft",
  { beforeOpening: (page) => page.context().on("request", (request) => requested.push(request.url())) },
  async (page) => {
    await pasteSource(page, weigh);
    assert.equal(await language(page).inputValue(), "ir");
    assert.ok(!requested.some((url) => url.includes("passlens-c")));
    await press(page, "Compile it as C");
    assert.equal(requested.filter((url) => url.includes("passlens-c")).length, 1);
    await act(page, page.reload());
    assert.deepEqual([await language(page).inputValue(), await problems(page)], ["c", ""]);
    assert.match(await page.locator("#file-name").inputValue(), /\.c$/);
    assert.match(await assembly(page).innerText(), /weigh:/);
    await pasteSource(page, triple);
    await press(page, "Compile it as LLVM IR");
    assert.match(await assembly(page).innerText(), /12345/);
  },
);

stateTest(
  "the menu takes an example to the first of a language, and CUDA C shows only ptx",
  "collatz",
  async (page) => {
    await act(page, language(page).selectOption("cuda"));
    assert.equal(await page.locator("#file-name").inputValue(), "saxpy.cu");
    await press(page, "All targets");
    assert.deepEqual(await page.locator(".assembly-view h3").allInnerTexts(), ["ptx"]);
    assert.ok(await page.getByLabel("aarch64", { exact: true }).isDisabled());
  },
);

stateTest(
  "an expression and its code light each other, at every step and on every target",
  { source: weigh, language: "c", targets: ["x86-64", "aarch64", "armv7", "ptx"] },
  async (page) => {
    for (const step of ["input", "sroa", "legalize"]) {
      await chooseStep(page, step);
      await pointAt(page, "int product", "* scale");
      const opcodes = await litOpcodes(graph(page));
      assert.ok(opcodes.includes("mul") && opcodes.includes("load") && !opcodes.includes("ret"), `${step}: ${opcodes}`);
    }
    assert.equal(await marked(page, "int product"), "items[index + 1] * scale");
    const lit = async (target) => (await litOpcodes(assembly(page, target))).join();
    for (const target of ["x86-64", "aarch64", "armv7", "ptx"]) {
      assert.match(await lit(target), /^(?!.*(?:sar|asr|shr)).*mul/, target);
    }
    await pointAt(page, "int product", "[index");
    assert.equal(await marked(page, "int product"), "items[index + 1]");
    assert.match(await lit("aarch64"), /^(?!.*mul).*ldr/);
    for (const [target, opcode] of [
      ["x86-64", /^sar$/],
      ["aarch64", /^asr$/],
      ["ptx", /^mul\.wide/],
    ]) {
      await assembly(page, target).locator(".opcode", { hasText: opcode }).first().hover();
      assert.deepEqual(
        [await marked(page, "int product"), await marked(page, "return")],
        ["", "product / 12345"],
        target,
      );
    }
  },
);

stateTest(
  "an error is underlined over its span as one types, and the last good code stays",
  { source: divide, language: "c" },
  async (page) => {
    await pasteSource(page, divide.replace("twice /", "twise /"));
    assert.match(await problems(page), /line 3 .*'twise'.*'twice'/);
    await page.locator("#editor .squiggly-error").waitFor();
    assert.equal(await marked(page, "return", ".squiggly-error"), "twise");
    assert.match(await page.locator("#stale-mark").innerText(), /last valid source/);
    assert.match(await assembly(page).innerText(), /idiv/);
  },
);

stateTest("counts, remarks and undefined behaviour stand on the source's lines", "off-by-one", async (page) => {
  await editorLine(page, "undefined").waitFor();
  assert.match(await lineText(page, "i * i"), /×9\s*undefined/);
  assert.match(await lineText(page, "total +="), /×0/);
  await chooseStep(page, "sroa");
  await editorLine(page, "promoted %total").waitFor();
  assert.match(await lineText(page, "promoted %total"), /int total = 0;/);
});

stateTest("files open in their language, and C takes headers with it or later", "collatz", async (page) => {
  await openFiles(page, {
    "value.h": "#define VALUE 4242",
    "main.c": '#include "value.h"\nint f(void) { return VALUE; }',
  });
  assert.match(await assembly(page).innerText(), /4242/);
  await openFiles(page, { "value.h": "#define VALUE 5151" });
  assert.match(await assembly(page).innerText(), /5151/);
  await press(page, "Drop what stands beside the text");
  assert.match(await problems(page), /value\.h/);
  await openFiles(page, { "fill.cu": fill });
  assert.match(await assembly(page, "ptx").innerText(), /\.entry fill/);
  await openFiles(page, { "a.cpp": "int x;" });
  assert.match(await page.locator("#warning-file").innerText(), /passlens serve a\.cpp/);
});

pageTest(
  "a stored link with C opens with every field, and gives its command",
  { fragment: sample.fragment },
  async (page) => {
    assert.match(await assembly(page).innerText(), /12345/);
    await press(page, "Share");
    const state = stateOfLink(await page.locator("#share-link").inputValue());
    assert.deepEqual({ ...state, ...sample.state }, state);
    assert.equal(
      await page.locator("#share-command").inputValue(),
      "passlens sample.c -O2 -Ilib '-DSUM(a,b)=(a+b)' --target x86-64 --function scale",
    );
  },
);

stateTest(
  "a launch shows what each access costs, on the source and the PTX too, and draws a chosen warp",
  "transpose",
  async (page) => {
    const traffic = page.getByRole("region", { name: "Memory and branches" });
    assert.match(
      await traffic.locator(".wasteful").innerText(),
      /^6\s+global store, 4 B\s+32\s+32 sectors, where 4 would do/,
    );
    await traffic.getByRole("img", { name: "32 lanes on 32 sectors" }).waitFor();
    await page.locator("#editor .warning-note", { hasText: "store:" }).waitFor();
    assert.deepEqual(await assembly(page, "ptx").locator("small").allInnerTexts(), ["4 sectors", "32 sectors"]);
    await press(page, "global load, 4 B", traffic);
    await traffic.getByLabel("Warp").fill("7");
    await act(page, page.keyboard.press("Enter"));
    await traffic.getByRole("img", { name: "32 lanes on 4 sectors" }).waitFor();
    assert.match(await traffic.locator("figcaption").innerText(), /^Warp 7:/);
  },
);

const debugFlags = ["-O2", "-Xclang", "-disable-llvm-passes", "-g", "-S", "-emit-llvm", "-xc", "-", "-o", "-"];
const named = `#line 1 "divide.c"\n${divide}`;

stateTest("IR gets its source from the file beside it, and each lights the other", "collatz", async (page) => {
  await openFiles(page, { "divide.ll": clang("x86-64", debugFlags, { input: named }) });
  await setOption(page, "aarch64", true);
  const source = page.getByRole("group", { name: "Source", exact: true });
  assert.match(await page.locator("#beside").innerText(), /Made from divide\.c\s*Open it beside the IR/);
  await page
    .getByLabel("Source file")
    .setInputFiles({ name: "divide.c", mimeType: "text/plain", buffer: Buffer.from(divide) });
  await source.waitFor();
  await settled(page);
  await source.getByText("/", { exact: true }).hover();
  assert.ok((await litOpcodes(assembly(page))).includes("idiv"));
  assert.deepEqual(await litOpcodes(assembly(page, "aarch64")), ["sdiv"]);
  await assembly(page, "aarch64").getByText("sub", { exact: true }).hover();
  assert.deepEqual(await source.locator(".line .lit").allTextContents(), ["-"]);
});

stateTest(
  "IR that embeds its source shows it at once",
  { source: clang("x86-64", ["-gembed-source", ...debugFlags], { input: divide }) },
  async (page) => {
    assert.match(await page.getByRole("group", { name: "Source", exact: true }).innerText(), /3\s*return twice/);
  },
);
